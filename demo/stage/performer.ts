import type { LipSync, Pose } from 'lipstream';
import { createFace, type FacePose } from 'lipstream/face';
import { createCartoon } from './faces/cartoon.js';
import { REST, type View } from './faces/view.js';
import { MOODS, type Mood, type Settings, tuningOf } from './setup/settings.js';

/** Carries moods from the Stage to overlays in the same browser. */
export const MOOD_CHANNEL = 'lipstream.mood';

const MAX_PIXEL_RATIO = 2;

export function onMoodKey(listener: (mood: Mood) => void): void {
  addEventListener('keydown', ({ code, target, repeat, ctrlKey, metaKey, altKey }) => {
    const typing = (target as Element).matches?.(
      'textarea, select, input:not([type=range], [type=radio], [type=checkbox], [type=file])',
    );
    // By position, since some layouts need Shift for digits.
    const mood = MOODS[Number(/^(?:Digit|Numpad)(\d)$/.exec(code)?.[1])];
    if (mood && !typing && !repeat && !ctrlKey && !metaKey && !altKey) listener(mood);
  });
}

/** Draws a face in `frame`, moved by a voice. The Stage and the overlay both show one. */
export class Performer {
  /** Takes the mouth from the voice while it is set. */
  routine: (() => Pose) | undefined;
  onFrame: ((pose: FacePose, deltaSeconds: number) => void) | undefined;
  readonly #face = createFace();
  readonly #frame: HTMLElement;
  readonly #overrules: { line?: Mood | undefined; passing?: Mood | undefined } = {};
  #mood: Mood = 'neutral';
  #settings: Settings;
  #lips: LipSync | undefined;
  #view: View | undefined;
  #drawnAt = 0;

  constructor(frame: HTMLElement, settings: Settings) {
    this.#frame = frame;
    this.#settings = settings;
    this.configure(settings);
    new ResizeObserver(() => {
      this.#layOut();
      // Resizing wipes a canvas, and comes after this frame was drawn.
      this.#view?.draw(this.pose(), 0);
    }).observe(frame);
    requestAnimationFrame(this.#draw);
  }

  /** The mouth alone. Links call this and `pose` on their own timers, which go on in a hidden tab. */
  readonly speech = (): Pose => this.routine?.() ?? this.#lips?.sample() ?? REST;
  readonly pose = (): FacePose => this.#face.update(this.speech());

  get view(): View | undefined {
    return this.#view;
  }

  follow(lips: LipSync): void {
    this.#lips = lips;
    this.configure(this.#settings);
  }

  show(view: View = createCartoon()): void {
    this.#view?.dispose();
    this.#view = view;
    this.#frame.replaceChildren(view.element);
    this.#frame.dataset.kind = view.kind;
    this.#layOut();
  }

  configure(settings: Settings): void {
    this.#settings = settings;
    const { gate, intensity, smoothness, motion } = settings;
    const { style, lips, jaw, tongue } = tuningOf(settings);
    this.#lips?.configure({ style, gate, intensity, smoothness, gains: { lips, jaw, tongue } });
    this.#face.configure({ idle: motion, emphasis: motion });
    this.#emote();
    this.#layOut();
  }

  /** Shows another emotion than the saved one, until it is called with none. A line's wins over a passing one. */
  overrule(by: 'line' | 'passing', mood: Mood | undefined): void {
    this.#overrules[by] = mood;
    this.#emote();
  }

  #emote(): void {
    const mood = this.#overrules.line ?? this.#overrules.passing ?? this.#settings.emotion;
    if (mood !== this.#mood) this.#face.emote(mood);
    this.#mood = mood;
  }

  #layOut(): void {
    const view = this.#view;
    if (!view) return;
    // A model has a camera to move. A flat face is moved as a whole.
    const { zoom, side, height } = view.kind === 'model' ? { zoom: 1, side: 0, height: 0 } : tuningOf(this.#settings);
    const transform = `translate(${50 * side}%, ${-50 * height}%) scale(${zoom})`;
    Object.assign(view.element.style, { transform, transformOrigin: 'bottom' });
    const density = Math.min(devicePixelRatio * Math.max(1, zoom), MAX_PIXEL_RATIO);
    const pixels = (size: number) => Math.max(1, Math.round(size * density));
    view.configure(this.#settings, pixels(this.#frame.clientWidth), pixels(this.#frame.clientHeight));
  }

  readonly #draw = (now: number): void => {
    requestAnimationFrame(this.#draw);
    const deltaSeconds = (now - this.#drawnAt) / 1000;
    this.#drawnAt = now;
    const pose = this.pose();
    this.#view?.draw(pose, deltaSeconds);
    this.onFrame?.(pose, deltaSeconds);
  };
}
