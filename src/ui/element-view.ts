import type { FacePose } from '../core/face-pose.js';
import { createFace2D, type Face2D } from './face-2d.js';

const STYLE = `
:host { display: inline-block; position: relative; width: 240px; max-width: 100%; aspect-ratio: 1; vertical-align: bottom; }
:host([hidden]), [hidden] { display: none; }
canvas { position: absolute; inset: 0; width: 100%; height: 100%; }
button, p { position: absolute; font: 600 14px/1.3 system-ui, sans-serif; color: #fff; background: #35203f; }
button { right: 4px; bottom: 4px; min-width: 64px; min-height: 40px; border: 2px solid #fff; border-radius: 20px; cursor: pointer; }
p { inset: 0 0 auto; max-height: 60%; overflow: auto; margin: 0; padding: 8px; border-radius: 8px; font-weight: 400; overflow-wrap: anywhere; }
`;
/** Pixels a side. Past this a larger canvas costs memory and looks no sharper. */
const MAX_SIZE = 2048;

function part<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, name: string): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.part.add(name);
  return element;
}

/** The inside of `<lip-stream>`: a canvas that draws while it is in sight, a button and a message. */
export class ElementView {
  readonly button = part('button', 'button');
  readonly portrait: Face2D;
  readonly #canvas = part('canvas', 'face');
  readonly #message = part('p', 'error');
  readonly #nextPose: () => FacePose;
  readonly #sizes = new ResizeObserver(() => this.#resize());
  readonly #sight = new IntersectionObserver((entries) => this.#setAnimated(entries.at(-1)?.isIntersecting));
  #request = 0;
  #playing = false;

  constructor(host: HTMLElement, nextPose: () => FacePose) {
    this.#nextPose = nextPose;
    this.portrait = createFace2D(this.#canvas);
    this.#canvas.setAttribute('role', 'img');
    this.setLabel(null);
    this.setPlaying(false);
    this.#message.setAttribute('role', 'alert');
    this.button.hidden = this.#message.hidden = true;
    // A constructed sheet needs no 'unsafe-inline' in a Content Security Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    const root = host.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#canvas, this.button, this.#message);
  }

  setPlaying(playing: boolean): void {
    this.#playing = playing;
    this.button.textContent = playing ? 'Stop' : 'Play';
  }

  /** The press itself may unblock a waiting clip, so it means what the button said when it went down. */
  onPress(listener: (stop: boolean) => void): void {
    let wasPlaying: boolean | undefined;
    this.button.onpointerdown = this.button.onkeydown = () => {
      wasPlaying = this.#playing;
    };
    this.button.onclick = () => {
      listener(wasPlaying ?? this.#playing);
      wasPlaying = undefined;
    };
  }

  setLabel(label: string | null): void {
    this.#canvas.setAttribute('aria-label', label ?? 'A talking face');
  }

  showMessage(text: string): void {
    this.#message.textContent = text;
    this.#message.hidden = text === '';
  }

  start(): void {
    this.#sizes.observe(this.#canvas);
    this.#sight.observe(this.#canvas);
  }

  stop(): void {
    this.#sizes.disconnect();
    this.#sight.disconnect();
    this.#setAnimated(false);
  }

  #setAnimated(animated = false): void {
    cancelAnimationFrame(this.#request);
    if (animated) this.#request = requestAnimationFrame(this.#frame);
  }

  readonly #frame = (): void => {
    this.#request = requestAnimationFrame(this.#frame);
    this.portrait.draw(this.#nextPose());
  };

  #resize(): void {
    const canvas = this.#canvas;
    const scale = Math.min(devicePixelRatio, MAX_SIZE / Math.max(canvas.clientWidth, canvas.clientHeight));
    canvas.width = Math.round(canvas.clientWidth * scale);
    canvas.height = Math.round(canvas.clientHeight * scale);
    // Sizing clears a canvas, which would flash.
    this.portrait.draw(this.#nextPose());
  }
}
