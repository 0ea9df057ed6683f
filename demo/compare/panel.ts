import { createFace2D, type Face2D } from 'lipstream/face';
import { byId, element } from '../shared/dom.js';
import { fitCanvas } from '../timeline/scope/canvas.js';
import type { Curve } from './curve.js';
import { createRow, distanceBetween, heaviestOf, poseOfRow } from './mouth.js';

/** A change of weights that moves the mouth by less than a pixel. */
const UNSEEN = 0.005;

/** One face of the comparison, in the page's figure of the same id. */
export class Panel {
  readonly name: string;
  readonly figure: HTMLElement;
  curve: Curve | undefined;
  /** When it was given a new target, where that is known. */
  updates: readonly number[] = [];
  /** Seconds by which the sound is held back for this face. */
  soundDelay = 0;
  /** Shown in its lane while it has no curve. */
  note = '';
  readonly #row = createRow();
  readonly #pose = poseOfRow(this.#row);
  readonly #next = createRow();
  readonly #face: Face2D;
  readonly #shape = element('span', { className: 'shape' }, 'sil');

  constructor(id: string) {
    this.figure = byId(id);
    this.name = this.figure.querySelector('b')?.textContent ?? id;
    const canvas = element('canvas', { role: 'img', ariaLabel: `The face of ${this.name}` });
    this.figure.prepend(element('div', { className: 'portrait' }, canvas, this.#shape));
    this.#face = createFace2D(canvas);
    fitCanvas(canvas, () => this.#face.draw(this.#pose));
  }

  /** The clip time up to which its curve is known. */
  get knownUntil(): number {
    return this.curve?.length ? this.curve.times[this.curve.length - 1] - this.soundDelay : 0;
  }

  read(time: number, into: Float32Array): Float32Array {
    return this.curve?.read(time + this.soundDelay, into) ?? into.fill(0);
  }

  show(time: number): void {
    const row = this.read(time, this.#next);
    // Seven faces are a lot for a slow machine, and frames that it drops are lost to the live ones.
    if (distanceBetween(row, this.#row) < UNSEEN) return;
    this.#row.set(row);
    const shape = heaviestOf(row);
    if (this.#shape.textContent !== shape) this.#shape.textContent = shape;
    this.#face.draw(this.#pose);
  }
}
