import { createLipSync } from 'lipstream';

export { element, inside, mouthIsOpen } from '../browser/pages/element.js';
export * from '../browser/pages/engine.js';

document.body.innerHTML = '<button>Start</button>';

export const lips = await createLipSync();

/** The shapes that led the mouth while `line` played, with its result. */
export async function shapesOf(line) {
  const shapes = new Set();
  const timer = setInterval(() => {
    const { visemes } = lips.sample();
    shapes.add(visemes.indexOf(Math.max(...visemes)));
  }, 10);
  const { reason, playedMs } = await line.done;
  clearInterval(timer);
  return { reason, playedMs, shapes: shapes.size };
}
