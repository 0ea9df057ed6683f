import { element } from '../../shared/dom.js';
import { showError } from '../../shared/notice.js';
import type { Drag, Scope } from './scope.js';
import { clamp } from './view.js';

const FRAME_RATE = 60;
const FRAMES_PER_LEAP = 30;
const SPEEDS = [1, 0.5, 0.25, 0.125];
const ZOOM = 2;

/** Whether a key press belongs to the field that it was typed in. */
export function isTyping({ target }: KeyboardEvent): boolean {
  return (target as Element).matches('textarea, select, input:not(.position, [type="checkbox"], [type="file"])');
}

const button = (text: string, ariaLabel: string, onclick: () => void) =>
  element('button', { type: 'button', ariaLabel, title: ariaLabel, onclick }, text);

/** Plays a clip at any speed and steps through it. It owns the time, and tells `onTime` of every change. */
export class Transport {
  time = 0;
  readonly #host: HTMLFieldSetElement;
  readonly #scope: Scope;
  readonly #onTime: (time: number) => void;
  readonly #audio = new Audio();
  readonly #play = element('button', { type: 'button', className: 'play', onclick: () => this.#toggle() }, 'Play');
  readonly #position = element('input', { type: 'range', className: 'position', ariaLabel: 'Position', step: 'any' });
  readonly #clock = element('span', { className: 'clock' }, '0.000 s');
  #frame = 0;
  /** Whether the focus is where a click left it, and not where Tab took it. */
  #isClickFocus = false;

  constructor(host: HTMLFieldSetElement, scope: Scope, onTime: (time: number) => void) {
    this.#host = host;
    this.#scope = scope;
    this.#onTime = onTime;
    const audio = this.#audio;
    const speeds = SPEEDS.map((speed) => new Option(speed === 1 ? 'Full speed' : `1/${1 / speed} speed`, `${speed}`));
    const speed = element('select', { ariaLabel: 'Speed' }, ...speeds);
    speed.onchange = () => {
      audio.playbackRate = audio.defaultPlaybackRate = Number(speed.value);
    };
    host.append(
      this.#play,
      button('‹', 'Previous frame', () => this.#step(-1)),
      button('›', 'Next frame', () => this.#step(1)),
      speed,
      element('span', { className: 'seek' }, this.#position, this.#clock),
      button('−', 'Zoom out', () => scope.zoom(1 / ZOOM)),
      button('+', 'Zoom in', () => scope.zoom(ZOOM)),
    );
    this.#position.value = '0';
    this.#position.oninput = () => this.seek(this.#position.valueAsNumber);
    // Media keys and headsets play and pause the element too.
    audio.onplay = audio.onpause = audio.onemptied = () => this.#follow();
    addEventListener('keydown', (event) => this.#onKey(event));
    addEventListener('pointerdown', () => {
      this.#isClickFocus = true;
    });
  }

  load(wav: Blob, duration: number): void {
    URL.revokeObjectURL(this.#audio.src);
    this.#audio.src = URL.createObjectURL(wav);
    this.#position.max = `${duration}`;
    this.show(0);
  }

  pause(): void {
    this.#audio.pause();
    this.#follow();
  }

  seek(time: number): void {
    this.show(time);
    if (!this.#audio.paused) this.#audio.currentTime = this.time;
  }

  /** Moves the playhead and leaves the sound alone. */
  show(time: number): void {
    this.time = clamp(time, 0, this.#scope.view.duration);
    this.#position.valueAsNumber = this.time;
    this.#position.ariaValueText = this.#clock.textContent = `${this.time.toFixed(3)} s`;
    this.#scope.setTime(this.time);
    this.#onTime(this.time);
  }

  /** Starts dragging the playhead at `time`. */
  scrub(time: number): Drag {
    const move = (to: number) => this.#host.disabled || this.seek(to);
    this.pause();
    move(time);
    return { move };
  }

  #toggle(): void {
    const audio = this.#audio;
    if (!audio.paused) {
      this.pause();
      return;
    }
    audio.currentTime = this.time < this.#scope.view.duration - 1 / FRAME_RATE ? this.time : 0;
    // A pause that overtakes the play is no fault.
    audio.play().catch((error) => error.name === 'AbortError' || showError(error));
    this.#follow();
  }

  #follow(): void {
    const { paused, ended } = this.#audio;
    this.#play.textContent = paused ? 'Play' : 'Pause';
    cancelAnimationFrame(this.#frame);
    if (!paused) this.#tick();
    else if (ended && this.#frame) this.show(Number.POSITIVE_INFINITY);
    if (paused) this.#frame = 0;
  }

  readonly #tick = (): void => {
    this.show(this.#audio.currentTime);
    this.#frame = requestAnimationFrame(this.#tick);
  };

  #step(frames: number): void {
    this.pause();
    this.seek((Math.round(this.time * FRAME_RATE) + frames) / FRAME_RATE);
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === 'Tab') this.#isClickFocus = false;
    if (this.#host.disabled || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const frames = event.shiftKey ? FRAMES_PER_LEAP : 1;
    const control = (event.target as Element).closest<HTMLElement>('button, summary, input:not(.position)');
    if (event.key === 'ArrowLeft') this.#step(-frames);
    else if (event.key === 'ArrowRight') this.#step(frames);
    else if (event.key === ' ' && (!control || this.#isClickFocus)) {
      // A button is pressed when the key comes up, if it still has the focus.
      control?.blur();
      this.#toggle();
    } else return;
    event.preventDefault();
  }
}
