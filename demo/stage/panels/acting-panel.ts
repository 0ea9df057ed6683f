import { byId, element } from '../../shared/dom.js';
import { guarded } from '../../shared/notice.js';
import { MOOD_CHANNEL, onMoodKey } from '../performer.js';
import { MOODS, type Mood } from '../setup/settings.js';
import type { Stage } from '../stage.js';

const STEP_SECONDS = 0.6;

export const capitalized = (word: string): string => word[0].toUpperCase() + word.slice(1);

export function mountEmotions({ store }: Stage): void {
  const overlays = new BroadcastChannel(MOOD_CHANNEL);
  const buttons = MOODS.map((mood, key) =>
    element(
      'button',
      { type: 'button', ariaKeyShortcuts: `${key}`, onclick: () => emote(mood) },
      element('span', { className: 'mood' }, capitalized(mood)),
      element('kbd', { ariaHidden: 'true' }, `${key}`),
    ),
  );
  function emote(emotion: Mood): void {
    store.change((settings) => Object.assign(settings, { emotion }));
    overlays.postMessage(emotion);
  }
  byId('emotions').append(...buttons);
  onMoodKey(emote);
  store.watch(({ emotion }) => {
    for (const [key, button] of buttons.entries()) button.ariaPressed = `${MOODS[key] === emotion}`;
  });
}

/** Marks the emotions that the face cannot show. They can still be chosen, as a linked app may show them. */
export function markEmotions(shown: readonly Mood[]): void {
  for (const [key, button] of [...byId('emotions').querySelectorAll('button')].entries()) {
    const isShown = shown.includes(MOODS[key]);
    button.classList.toggle('unshown', !isShown);
    button.title = isShown ? '' : 'This face cannot show it';
  }
  byId('unshown').hidden = shown.length === MOODS.length;
}

/** The range-of-motion routine: every shape once, named in the status line. */
export function mountMouthTest({ performer, report }: Stage): void {
  const button = byId('mouth-test');
  let timer: ReturnType<typeof setInterval> | undefined;

  function stop(): void {
    clearInterval(timer);
    performer.routine = undefined;
    button.ariaPressed = 'false';
    report({ routine: undefined });
  }

  button.onclick = guarded(async () => {
    const { createRangeOfMotion } = await import('lipstream/rigs');
    if (performer.routine) return stop();
    const { sample, steps } = createRangeOfMotion({ stepSeconds: STEP_SECONDS });
    const startedAt = performance.now();
    const seconds = () => (performance.now() - startedAt) / 1000;
    performer.routine = () => sample(seconds());
    button.ariaPressed = 'true';
    timer = setInterval(() => {
      const step = Math.floor(seconds() / STEP_SECONDS);
      if (step >= steps.length) stop();
      else report({ routine: `Testing mouth shape ${step + 1} of ${steps.length}: ${steps[step].label}` });
    }, 50);
  });
  addEventListener('keydown', ({ key }) => key === 'Escape' && stop());
}
