import { type LipSync, type Pose, VISEMES } from 'lipstream';
import { createFace, EMOTIONS, type Emotion, type FacePose } from 'lipstream/face';
import { createCartoon } from './faces/cartoon.js';
import type { View } from './faces/view.js';
import type { Settings } from './setup/settings.js';

/** In the order of their hotkeys, from 0. */
export const MOODS = ['neutral', ...EMOTIONS] as const;
export type Mood = Emotion | 'neutral';

/** Carries moods from the Stage to overlays in the same browser. */
export const MOOD_CHANNEL = 'lipstream.mood';

const REST: Pose = { visemes: Float32Array.from(VISEMES, (name) => Number(name === 'sil')), level: 0, speaking: false };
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
  readonly face = createFace();
  /** Takes the mouth from the voice while it is set. */
  routine: (() => Pose) | undefined;
  onFrame: ((pose: FacePose, deltaSeconds: number) => void) | undefined;
  readonly #frame: HTMLElement;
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
  readonly pose = (): FacePose => this.face.update(this.speech());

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
    const { style, lips, jaw, tongue } = settings.tuning[settings.face];
    this.#lips?.configure({ style, gate, intensity, smoothness, gains: { lips, jaw, tongue } });
    this.face.configure({ idle: motion, emphasis: motion });
    this.#layOut();
  }

  #layOut(): void {
    const pixels = (size: number) => Math.max(1, Math.round(size * Math.min(devicePixelRatio, MAX_PIXEL_RATIO)));
    this.#view?.configure(this.#settings, pixels(this.#frame.clientWidth), pixels(this.#frame.clientHeight));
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
