import { createRangeOfMotion } from 'lipstream/rigs';
import { byId } from '../shared/dom.js';
import type { Stage } from './stage.js';

const STEP_SECONDS = 0.6;

let timer: ReturnType<typeof setInterval> | undefined;

/** Starts or stops the range-of-motion routine: every shape once, named in the status line. */
export function toggleMouthTest(stage: Stage): void {
  const { performer, report } = stage;
  const button = byId('mouth-test');
  if (performer.routine) {
    clearInterval(timer);
    performer.routine = undefined;
    button.ariaPressed = 'false';
    report({ routine: undefined });
    return;
  }
  const { sample, steps } = createRangeOfMotion({ stepSeconds: STEP_SECONDS });
  const startedAt = performance.now();
  const seconds = () => (performance.now() - startedAt) / 1000;
  performer.routine = () => sample(seconds());
  button.ariaPressed = 'true';
  timer = setInterval(() => {
    const step = Math.floor(seconds() / STEP_SECONDS);
    if (step >= steps.length) toggleMouthTest(stage);
    else report({ routine: `Testing mouth shape ${step + 1} of ${steps.length}: ${steps[step].label}` });
  }, 50);
}
