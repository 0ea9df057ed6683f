import { LipSyncError } from '../../core/errors.js';
import { CHANNEL, EMOTIONS, type FaceLayer, type FacePose, isFacePose } from '../../core/face-pose.js';
import { checkPose } from '../../core/pose.js';
import { VISEMES } from '../../core/visemes.js';
import type { Binding, RigChoice } from '../../rigs/binding.js';
import { resolveMapping } from '../../rigs/files/parse-mapping.js';
import { type HoldOptions, pickAmong } from '../../rigs/shape-picker.js';
import { reportOn } from '../detection/detect.js';
import { Stopwatch } from '../driving/presence.js';
import { findSpriteSet } from './sprite-set.js';

export type { Binding, RigReport } from '../../rigs/binding.js';

export interface SpriteOptions extends HoldOptions, Pick<RigChoice, 'mapping'> {
  /** Another name for `mapping`. */
  rig?: RigChoice['rig'];
  /** For an `<img>`: the URL of each shape. Several shapes may share one. */
  images?: Readonly<Record<string, string>> | undefined;
  /** The same with the eyes shut, shown during a face pose's blinks. */
  blinkImages?: Readonly<Record<string, string>> | undefined;
  /** The shapes that you can draw. Default: those in `images` or in `data-shape` children, else all. */
  shapes?: readonly string[] | undefined;
}

/** Called when the picture should change. */
export type Draw = (shape: string, blinking: boolean, emotion: string) => void;

function invalid(message: string): never {
  throw new LipSyncError('invalid-avatar', message);
}

function drawOnElement(element: Element, layers: readonly Element[], { images, blinkImages }: SpriteOptions): Draw {
  // Held for as long as the binding, so that no swap waits for the network.
  const loaded = new Map(
    Object.values({ ...images })
      .concat(Object.values({ ...blinkImages }))
      .map((src) => [src, Object.assign(element.ownerDocument.createElement('img'), { src })]),
  );
  const eyesShut = new Map(Object.entries({ ...blinkImages }).map(([shape, src]) => [images?.[shape], src]));
  let wasBlinking = false;
  let lastEmotion = 'neutral';
  return (shape, blinking, emotion) => {
    element.setAttribute('data-mouth', shape);
    if (blinking !== wasBlinking) element.toggleAttribute('data-blink', blinking);
    if (emotion !== lastEmotion) element.setAttribute('data-emotion', emotion);
    wasBlinking = blinking;
    lastEmotion = emotion;
    const image = loaded.get((blinking && eyesShut.get(images?.[shape])) || (images?.[shape] ?? ''));
    if (image && element.getAttribute('src') !== image.src) element.setAttribute('src', image.src);
    for (const layer of layers) {
      (layer as HTMLElement).style.visibility = shapesOf(layer).includes(shape) ? 'visible' : 'hidden';
    }
  };
}

const shapesOf = (layer: Element) => layer.getAttribute('data-shape')?.match(/\S+/g) ?? ([] as string[]);

function leadingEmotion(pose: FacePose | undefined): string {
  if (!pose || pose.masked.emotion) return 'neutral';
  let lead = 0;
  for (let e = 1; e < EMOTIONS.length; e++) if (pose.emotions[e] > pose.emotions[lead]) lead = e;
  return pose.emotions[lead] > 0.3 ? EMOTIONS[lead] : 'neutral';
}

/**
 * Shows one drawing at a time: as the `src` of an `<img>`, as the visible one of an element's `data-shape`
 * children, as a `data-mouth` attribute for CSS, or through a function of yours.
 */
export function bindSprites(target: Element | Draw, options: SpriteOptions = {}): Binding {
  const { images, blinkImages, mapping = options.rig } = options;
  const element = typeof target === 'function' ? undefined : target;
  if (typeof target !== 'function' && typeof target?.querySelectorAll !== 'function') {
    invalid('bindSprites needs an element or a function. Check that the element exists by the time you bind it.');
  }
  if (images && element?.localName !== 'img') invalid('`images` needs an <img>. For other targets, pass `shapes`.');
  const layers = [...(element?.querySelectorAll('[data-shape]') ?? [])];
  if (!images && element?.localName === 'img') invalid('An <img> needs `images`, such as { closed: url, open: url }.');

  // Shapes that share a picture are one shape to the picker, named as the first of them.
  const pictures = new Map<string, unknown>(Object.entries(images ?? {}));
  for (const layer of layers) for (const shape of shapesOf(layer)) pictures.set(shape, layer);
  const all = () => resolveMapping(mapping ?? 'rhubarb').channels.map(({ name }) => name);
  const names = options.shapes ?? (images || layers.length > 0 ? [...pictures.keys()] : all());
  const { mouth, shapes, strays } = findSpriteSet(names, mapping);
  for (const viseme of VISEMES) {
    const picture = pictures.get(shapes[viseme]);
    if (picture) shapes[viseme] = names.find((shape) => pictures.get(shape) === picture) as string;
  }

  const picker = pickAmong(shapes, options);
  const draw = element ? drawOnElement(element, layers, options) : (target as Draw);
  const watch = new Stopwatch();
  const shown = { shape: shapes.sil, blinking: false, emotion: 'neutral' };
  const faceLayers: FaceLayer[] = images ? (blinkImages ? ['blink'] : []) : ['blink', 'emotion'];
  const notes = strays.map((name) => `The drawing "${name}" is not in the ${mouth.rig.name} set, and never shows.`);
  let disposed = false;

  function show(shape: string, blinking: boolean, emotion: string): void {
    if (shape === shown.shape && blinking === shown.blinking && emotion === shown.emotion) return;
    shown.shape = shape;
    shown.blinking = blinking;
    shown.emotion = emotion;
    draw(shape, blinking, emotion);
  }

  draw(shown.shape, false, 'neutral');
  return {
    report: reportOn(mouth, faceLayers, notes),
    update(pose, deltaSeconds) {
      if (disposed) return;
      checkPose(pose);
      watch.tick(deltaSeconds);
      const face = isFacePose(pose) ? pose : undefined;
      const blinking = face !== undefined && !face.masked.blink && face.channels[CHANNEL.eyeBlinkLeft] > 0.6;
      show(picker.pick(pose, watch.time), blinking, leadingEmotion(face));
    },
    dispose() {
      disposed = true;
      show(shapes.sil, false, 'neutral');
    },
  };
}
