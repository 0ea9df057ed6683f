import { createRangeOfMotion } from 'lipstream/rigs';
import { byId } from '../shared/dom.js';
import type { Stage } from './stage.js';

const STEP_SECONDS = 0.6;

let timer: ReturnType<typeof setInterval> | undefined;

export function stopMouthTest({ performer, report }: Stage): void {
  clearInterval(timer);
  performer.routine = undefined;
  byId('mouth-test').ariaPressed = 'false';
  report({ routine: undefined });
}

/** Starts or stops the range-of-motion routine: every shape once, named in the status line. */
export function toggleMouthTest(stage: Stage): void {
  const { performer, report } = stage;
  if (performer.routine) {
    stopMouthTest(stage);
    return;
  }
  const { sample, steps } = createRangeOfMotion({ stepSeconds: STEP_SECONDS });
  const startedAt = performance.now();
  const seconds = () => (performance.now() - startedAt) / 1000;
  performer.routine = () => sample(seconds());
  byId('mouth-test').ariaPressed = 'true';
  timer = setInterval(() => {
    const step = Math.floor(seconds() / STEP_SECONDS);
    if (step >= steps.length) stopMouthTest(stage);
    else report({ routine: `Testing mouth shape ${step + 1} of ${steps.length}: ${steps[step].label}` });
  }, 50);
}
