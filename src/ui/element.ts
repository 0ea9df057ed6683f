import { asOurs, LipSyncError } from '../core/errors.js';
import type { Emotion } from '../core/face-pose.js';
import { createRestPose } from '../core/pose.js';
import type { ConversationState } from '../face/conversation.js';
import { createFace, type Face } from '../face/face.js';
import { createLipSync } from '../live/create-lip-sync.js';
import type { Line } from '../live/speak/line-types.js';
import type { LipSync } from '../live/types.js';
import { COLOR_NAMES } from './colors.js';
import { ElementView } from './element-view.js';

// A server has no HTMLElement, and may still import this module.
const Base = globalThis.HTMLElement ?? (class {} as typeof HTMLElement);

const REST = createRestPose();

function parsed(): Promise<unknown> | undefined {
  if (document.readyState !== 'loading') return undefined;
  return new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));
}

/** `<lip-stream>`: a talking 2D face. */
export class LipStreamElement extends Base {
  static readonly observedAttributes = ['for', 'microphone', 'src', 'emotion', 'state', 'label', ...COLOR_NAMES];

  /** For emotions with a strength or a linger time, and for masks. */
  readonly face: Face = createFace();
  readonly #view = new ElementView(this, () => this.face.update(this.#lips?.sample() ?? REST));
  /** What is wrong at present, by the attribute or step that caused it. */
  readonly #problems = new Map<string, LipSyncError>();
  #starting: Promise<LipSync> | undefined;
  #lips: LipSync | undefined;
  #line: Line | undefined;
  #inputTurn = 0;
  #listening = false;

  constructor() {
    super();
    this.#view.onPress((stop) => (stop ? this.#line?.cancel() : this.#play()));
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) this.face.configure({ idle: 0, emphasis: 0 });
  }

  /** The element's voice, for `speak()` and the rest. It lasts while the element is in a document. */
  get ready(): Promise<LipSync> {
    return (
      this.#starting ??
      Promise.reject(new LipSyncError('disposed', 'This <lip-stream> has no voice. Put it in the document first.'))
    );
  }

  connectedCallback(): void {
    this.#view.start();
    if (this.#starting) return;
    const starting = this.#start();
    this.#starting = starting;
    this.#attempt('start', async () => {
      const lips = await starting;
      if (this.#starting !== starting) return;
      this.#lips = lips;
      lips.on('error', (error) => this.#setProblem('start', error));
      lips.on('status', (status) => status === 'active' && this.#setProblem('start', undefined));
      this.#listen();
      if (this.hasAttribute('autoplay')) this.#play();
    });
  }

  disconnectedCallback(): void {
    this.#view.stop();
    // An element that is only being moved is back before this runs, and keeps its voice.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#starting?.then(
        (lips) => lips.dispose(),
        () => {},
      );
      this.#starting = this.#lips = undefined;
      this.#listening = false;
      this.#inputTurn++;
    });
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (value === before) return;
    if (name === 'for' || name === 'microphone') this.#listen();
    else if (name === 'src') this.#changeClip(value);
    else if (name === 'label') this.#view.setLabel(value);
    else if (name === 'emotion') this.#attempt(name, () => this.face.emote((value || 'neutral') as Emotion));
    else if (name === 'state') this.#attempt(name, () => (this.face.state = (value || 'idle') as ConversationState));
    else this.#attempt(name, () => this.#view.portrait.setColors({ [name]: value || undefined }));
  }

  async #start(): Promise<LipSync> {
    // The element that `for` names may come later in the page.
    await parsed();
    return createLipSync({
      model: this.getAttribute('model') ?? undefined,
      workletUrl: this.getAttribute('worklet-url') ?? undefined,
      workerUrl: this.getAttribute('worker-url') ?? undefined,
    });
  }

  #listen(): void {
    const lips = this.#lips;
    if (!lips) return;
    const turn = ++this.#inputTurn;
    const id = this.getAttribute('for');
    const deviceId = this.getAttribute('microphone');
    // A source that a script connected through `ready` is not ours to drop.
    if (this.#listening) lips.disconnect();
    this.#listening = deviceId !== null || Boolean(id);
    this.#attempt('input', async () => {
      if (deviceId === null) return id && lips.connect(this.#findMedia(id));
      // Frameworks write a flag as "true".
      const chosen = ['', 'true', 'microphone'].includes(deviceId) ? undefined : deviceId;
      await lips.useMicrophone({ deviceId: chosen }).catch((error) => {
        if (turn === this.#inputTurn) throw error;
      });
    });
  }

  #findMedia(id: string): HTMLMediaElement {
    const media = (this.getRootNode() as Document | ShadowRoot).getElementById(id);
    if (media instanceof HTMLMediaElement) return media;
    throw new LipSyncError('invalid-source', `for="${id}" must be the id of an <audio> or <video> element.`);
  }

  #changeClip(src: string | null): void {
    this.#view.button.hidden = !src;
    this.#line?.cancel();
    this.#setProblem('src', undefined);
    if (this.#lips && this.hasAttribute('autoplay')) this.#play();
  }

  #play(): void {
    this.#attempt('src', async () => {
      const lips = await this.ready;
      const src = this.getAttribute('src');
      if (!src) return;
      this.#line?.cancel();
      const line = lips.play(src);
      this.#line = line;
      this.#view.setPlaying(false);
      line.on('start', () => this.#line === line && this.#view.setPlaying(true));
      const { error } = await line.done;
      if (this.#line === line) this.#view.setPlaying(false);
      if (error) throw error;
    });
  }

  /** Markup has no caller to throw to, so a failure is shown on the face and sent as an event. */
  async #attempt(cause: string, action: () => unknown): Promise<void> {
    this.#setProblem(cause, undefined);
    try {
      await action();
    } catch (error) {
      this.#setProblem(cause, asOurs(error, 'engine-failed'));
    }
  }

  #setProblem(cause: string, error: LipSyncError | undefined): void {
    if (error) this.#problems.set(cause, error);
    else this.#problems.delete(cause);
    this.#view.showMessage([...new Set([...this.#problems.values()].map(({ message }) => message))].join(' '));
    // Later, so that a listener added straight after the markup hears it.
    if (error) queueMicrotask(() => this.dispatchEvent(new ErrorEvent('error', { error, message: error.message })));
  }
}

if (globalThis.customElements && !customElements.get('lip-stream'))
  customElements.define('lip-stream', LipStreamElement);

declare global {
  interface HTMLElementTagNameMap {
    'lip-stream': LipStreamElement;
  }
}
