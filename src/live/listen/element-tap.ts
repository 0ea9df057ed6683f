import { LipSyncError } from '../../core/errors.js';
import { playsElements } from '../context/contexts.js';
import { refuse, type Tap, tapNode, tapStream, unplug } from './tap.js';

export interface ElementUse {
  /** Whether the user is meant to hear it. If not, its stream counts even while it is muted or paused. */
  readonly audible: boolean;
  /** Hears why a source that the element is given later cannot be used. */
  onError(error: LipSyncError): void;
}

const CHANGES = ['loadstart', 'emptied', 'play', 'pause', 'volumechange'];

/** An element can be given a source node only once. */
const elementNodes = new WeakMap<HTMLMediaElement, MediaElementAudioSourceNode>();

const addressOf = (element: HTMLMediaElement) =>
  element.src || element.querySelector('source')?.src || (element.networkState ? element.currentSrc : '');

function checkOrigin(element: HTMLMediaElement): void {
  const address = addressOf(element);
  if (!address || element.crossOrigin !== null) return;
  const { origin, protocol } = new URL(address);
  if (!protocol.startsWith('http') || origin === location.origin) return;
  const message = `The element loads from ${origin} without CORS, so connecting it would silence it. Set crossorigin="anonymous" before src, and have that server send Access-Control-Allow-Origin.`;
  throw new LipSyncError('cross-origin-media', message);
}

function nodeOf(context: AudioContext, element: HTMLMediaElement): MediaElementAudioSourceNode {
  checkOrigin(element);
  let node = elementNodes.get(element);
  if (node?.context.state === 'closed')
    refuse('This element is bound to a context that was closed. Make a new element.');
  if (node) return node;
  try {
    node = context.createMediaElementSource(element);
  } catch (cause) {
    refuse('This element already has a MediaElementAudioSourceNode. Pass that node instead.', cause);
  }
  node.connect(context.destination);
  elementNodes.set(element, node);
  playsElements.add(context);
  return node;
}

function unplugFromSpeakers(node: AudioNode): () => void {
  unplug(node, node.context.destination);
  return () => void node.connect(node.context.destination);
}

/** Mutes an element while its owner goes on reading and setting `muted`, as call SDKs do on every new track. */
function muteUnseen(element: HTMLMediaElement, onChange: () => void): () => void {
  let wanted = element.muted;
  const mute = () => Reflect.set(Object.getPrototypeOf(element), 'muted', true, element);
  element.muted = true;
  Object.defineProperty(element, 'muted', {
    configurable: true,
    get: () => wanted,
    set(value) {
      wanted = Boolean(value);
      onChange();
    },
  });
  // The element's own controls go round the property.
  element.addEventListener('volumechange', mute);
  return () => {
    element.removeEventListener('volumechange', mute);
    Reflect.deleteProperty(element, 'muted');
    element.muted = wanted;
  };
}

/** Follows whatever a media element plays: a file, a stream, or one after the other. */
export class ElementTap implements Tap {
  readonly node: GainNode;
  readonly audible = true;
  readonly #context: AudioContext;
  readonly #element: HTMLMediaElement;
  readonly #use: ElementUse;
  /** The stream, or the file's address or object. */
  #playing: unknown;
  #inner: Tap | undefined;
  #fileNode: AudioNode | undefined;
  #takenOver = false;
  #giveBack: (() => void) | undefined;

  constructor(context: AudioContext, element: HTMLMediaElement, use: ElementUse) {
    this.node = context.createGain();
    this.#context = context;
    this.#element = element;
    this.#use = use;
    this.#follow();
    for (const name of CHANGES) element.addEventListener(name, this.refresh);
  }

  get isStream(): boolean {
    return Boolean(this.#inner?.isStream);
  }

  ended(): boolean {
    return this.#fileNode ? this.#element.ended : Boolean(this.#inner?.ended());
  }

  takeOver(): void {
    this.#takenOver = true;
    this.refresh();
  }

  readonly refresh = (): void => {
    try {
      this.#follow();
    } catch (error) {
      this.#use.onError(error as LipSyncError);
    }
    this.#inner?.refresh?.();
    if (!this.#takenOver || !this.#inner) return;
    this.#giveBack ??= this.#fileNode ? unplugFromSpeakers(this.#fileNode) : muteUnseen(this.#element, this.refresh);
    this.node.gain.value = this.#fileNode ? 1 : this.#element.volume;
  };

  close(): void {
    for (const name of CHANGES) this.#element.removeEventListener(name, this.refresh);
    this.#letGo();
  }

  #follow(): void {
    const element = this.#element;
    const playing = element.srcObject ?? addressOf(element);
    if (playing === this.#playing) return;
    this.#playing = playing;
    this.#letGo();
    // An empty element is not bound to our context, as that is for life and it may be about to get a stream.
    if (!playing) return;
    if (typeof playing === 'object' && 'getAudioTracks' in playing) {
      const flows = () => !this.#use.audible || !(element.paused || element.muted || element.volume === 0);
      this.#inner = tapStream(this.#context, playing, true, flows);
    } else {
      this.#fileNode = nodeOf(this.#context, element);
      this.#inner = tapNode(this.#context, this.#fileNode);
    }
    this.#inner.node.connect(this.node);
  }

  #letGo(): void {
    this.#giveBack?.();
    if (this.#inner) unplug(this.#inner.node, this.node);
    this.#inner?.close();
    this.#inner = this.#fileNode = this.#giveBack = undefined;
  }
}
