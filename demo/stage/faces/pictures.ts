import type { FacePose } from 'lipstream/face';
import { bindSprites } from 'lipstream/sprites';
import { element } from '../../shared/dom.js';
import { MOODS, type Mood, tuningOf } from '../setup/settings.js';
import { bodyPlaceOf, type Layout, MAX_PICTURES, placeOf, shapeFor, shapesOf } from './picture-layout.js';
import { guessLayout } from './picture-names.js';
import type { View } from './view.js';

/** The height of a full bounce, in percent of the picture's. */
const BOUNCE_PERCENT = 8;
const BOUNCE_MS = 320;
const FULL_DIM = 0.7;

/** One emotion's mouths. */
interface Mouths {
  readonly mood: Mood;
  /** The shape for the last pose. */
  shape: string;
  update?(pose: FacePose, deltaSeconds: number): void;
}

/** `present` is how many the face has already. */
export async function loadPictures(files: readonly File[], present = 0): Promise<Map<string, HTMLImageElement>> {
  const count = present + files.length;
  if (count > MAX_PICTURES) throw new Error(`A face has ${MAX_PICTURES} pictures at most, not ${count}.`);
  const images = new Map(files.map((file) => [file.name, element('img', { alt: '', src: URL.createObjectURL(file) })]));
  const loads = [...images].map(
    ([name, image]) =>
      new Promise((resolve, reject) => {
        image.onload = resolve;
        image.onerror = () => reject(new Error(`“${name}” is not a picture, or is damaged. Save it again as a PNG.`));
      }),
  );
  await Promise.all(loads).catch((error) => {
    releasePictures(images);
    throw error;
  });
  return images;
}

export function releasePictures(images: Map<string, HTMLImageElement>): void {
  for (const { src } of images.values()) URL.revokeObjectURL(src);
}

function mouthsOf({ mouthSet, pictures }: Layout, mood: Mood): Mouths | undefined {
  const shapes = shapesOf(mouthSet).filter((shape) => placeOf(mouthSet, mood, shape) in pictures);
  if (shapes.length === 0) return undefined;
  const mouths: Mouths = { mood, shape: shapes[0] };
  try {
    const draw = (shape: string) => Object.assign(mouths, { shape });
    mouths.update = bindSprites(draw, { shapes, mapping: mouthSet }).update;
  } catch {
    // Without both a closed and an open mouth it is a still picture, which the notes say.
  }
  return mouths;
}

/** A face made of pictures. Each is an element of its own, since changing a `src` would restart an animated one. */
export async function createPictures(files: readonly File[], saved: Layout | undefined): Promise<View> {
  const images = await loadPictures(files);
  const layout = saved ?? guessLayout([...images.keys()]);
  const { mouthSet, pictures } = layout;
  const own = new Map(MOODS.map((mood) => [mood, mouthsOf(layout, mood)]));
  const talking = [...own.values()].filter((mouths) => mouths?.update) as Mouths[];
  const rest = shapeFor(mouthSet, 'sil');
  const stack = element('div', {}, ...images.values());
  for (const image of images.values()) image.style.visibility = 'hidden';
  stack.style.transition = 'filter 0.2s';

  const cue = { blinking: false, mood: 'neutral' as Mood };
  const cues = bindSprites((_, blinking, mood) => Object.assign(cue, { blinking, mood }), { mapping: 'open-closed' });
  const shown = { shape: '', blinking: false, mood: cue.mood, speaking: false, layers: [] as HTMLImageElement[] };
  let [bounce, dim] = [0, 0];
  let hop: Animation | undefined;

  function showLayers(mouths: Mouths | undefined): void {
    const find = (place: (blinking: boolean) => string) =>
      images.get(pictures[place(cue.blinking)] ?? pictures[place(false)]);
    const body = find((shut) => bodyPlaceOf(cue.mood, shut)) ?? find((shut) => bodyPlaceOf('neutral', shut));
    const mouth = mouths && find((shut) => placeOf(mouthSet, mouths.mood, mouths.shape, shut));
    for (const image of shown.layers) image.style.visibility = 'hidden';
    shown.layers = [body, mouth].filter((image) => image !== undefined);
    shown.layers.forEach(({ style }, zIndex) => void Object.assign(style, { visibility: 'visible', zIndex }));
    stack.dataset.mouth = mouths?.shape ?? rest;
  }

  // It stands lower by the height of a bounce, so that no gap opens under it.
  const sunk = () => `translateY(${bounce * BOUNCE_PERCENT}%)`;
  function jump(): void {
    if (bounce === 0 || hop?.playState === 'running') return;
    const up = { transform: 'none', easing: 'ease-in' };
    hop = stack.animate([{ transform: sunk(), easing: 'ease-out' }, up, { transform: sunk() }], BOUNCE_MS);
  }
  function shade(): void {
    stack.style.filter = `brightness(${shown.speaking ? 1 : 1 - FULL_DIM * dim})`;
  }

  const has = (mood: Mood) => own.get(mood) !== undefined || bodyPlaceOf(mood) in pictures;
  const still = MOODS.filter((mood) => !own.get(mood)?.update && (mood === 'neutral' || own.get(mood)));
  const cure = 'Give it a closed mouth and an open one under Pictures.';
  return {
    kind: 'pictures',
    element: element('div', {}, stack),
    notes: still.length > 0 ? [`The mouth stays still when the face is ${still.join(' or ')}. ${cure}`] : [],
    moods: MOODS.filter((mood) => mood === 'neutral' || has(mood)),
    configure(settings) {
      ({ bounce, dim } = tuningOf(settings));
      stack.style.transform = sunk();
      shade();
    },
    draw(pose, deltaSeconds) {
      cues.update(pose, deltaSeconds);
      for (const mouths of talking) mouths.update?.(pose, deltaSeconds);
      const mouths = own.get(cue.mood) ?? own.get('neutral');
      const shape = mouths?.shape ?? rest;
      if (pose.speaking !== shown.speaking) {
        shown.speaking = pose.speaking;
        if (pose.speaking) jump();
        shade();
      }
      if (shape === shown.shape && cue.blinking === shown.blinking && cue.mood === shown.mood) return;
      if (shown.shape === rest && shape !== rest) jump();
      Object.assign(shown, cue, { shape });
      showLayers(mouths);
    },
    dispose: () => releasePictures(images),
  };
}
