import { byId, element } from '../../shared/dom.js';
import { guarded } from '../../shared/notice.js';
import { MOOD_CHANNEL, onMoodKey } from '../performer.js';
import { MOODS, type Mood } from '../setup/settings.js';
import type { Stage } from '../stage.js';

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

export function mountMouthTest(stage: Stage): void {
  const load = () => import('../mouth-test.js');
  const stop = guarded(async () => (await load()).stopMouthTest(stage));
  byId('mouth-test').onclick = guarded(async () => (await load()).toggleMouthTest(stage));
  addEventListener('keydown', ({ key }) => key === 'Escape' && stage.performer.routine && stop());
}
