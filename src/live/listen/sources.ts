import { LipSyncError } from '../../core/errors.js';
import { playsElements } from '../context/contexts.js';
import type { Source } from '../types.js';

/** A source, as a node of our context. Its playback is left as it was. */
export interface Tap {
  readonly node: AudioNode;
  /** Whether the user hears it, unless the caller knows better. */
  readonly audible: boolean;
  /** A stream is there even when it brings no channels, which is how Firefox mutes a track. */
  readonly isStream?: boolean;
  ended(): boolean;
  /** Takes the sound of a media element off the speakers, until `close`, because we will play it. */
  takeOver?(): void;
  close(): void;
}

/** An element can be given a source node only once. */
const elementNodes = new WeakMap<HTMLMediaElement, MediaElementAudioSourceNode>();

function refuse(message: string, cause?: unknown): never {
  throw new LipSyncError('invalid-source', message, { cause });
}

/** The caller may have disconnected their node already, which makes a second attempt throw. */
export function unplug(from: AudioNode, to: AudioNode): void {
  try {
    from.disconnect(to);
  } catch {}
}

function tapStream(context: AudioContext, stream: MediaStream, audible = false): Tap {
  const node = context.createGain();
  // Chromium sends Web Audio nothing from a remote track unless a media element pulls it too.
  const puller = new Audio();
  puller.muted = true;
  let inputs: MediaStreamAudioSourceNode[] = [];
  const plug = (tracks: MediaStreamTrack[]) => {
    for (const input of inputs) input.disconnect();
    inputs = tracks.map((track) => context.createMediaStreamSource(new MediaStream([track])));
    for (const input of inputs) input.connect(node);
    puller.srcObject = tracks.length > 0 ? new MediaStream(tracks) : null;
  };
  const refresh = () => plug(stream.getAudioTracks());
  refresh();
  // A remote stream's audio track may come later than its video.
  stream.addEventListener('addtrack', refresh);
  return {
    node,
    audible,
    isStream: true,
    ended: () => stream.getAudioTracks().every((track) => track.readyState === 'ended'),
    close() {
      stream.removeEventListener('addtrack', refresh);
      plug([]);
    },
  };
}

function tapNode(context: AudioContext, node: AudioNode): Tap {
  if (node.numberOfOutputs === 0) refuse('This node has no output. Pass the node that feeds it.');
  if (node.context === context) return { node, audible: true, ended: () => false, close() {} };
  // Nodes of two contexts cannot be joined, but a stream can carry sound between them.
  const theirs = node.context as AudioContext;
  if (!theirs.createMediaStreamDestination) refuse('This node renders offline. Use lipstream/bake on the result.');
  const bridge = theirs.createMediaStreamDestination();
  node.connect(bridge);
  const tap = tapStream(context, bridge.stream, true);
  return {
    ...tap,
    close() {
      unplug(node, bridge);
      for (const track of bridge.stream.getTracks()) track.stop();
      tap.close();
    },
  };
}

function checkOrigin(element: HTMLMediaElement): void {
  const address = element.src || element.currentSrc || element.querySelector('source')?.src;
  if (!address || element.crossOrigin !== null) return;
  const { origin, protocol } = new URL(address);
  if (!protocol.startsWith('http') || origin === location.origin) return;
  const message = `The element loads from ${origin} without CORS, so connecting it would silence it. Set crossorigin="anonymous" before src, and have that server send Access-Control-Allow-Origin.`;
  throw new LipSyncError('cross-origin-media', message);
}

function tapElement(context: AudioContext, element: HTMLMediaElement): Tap {
  if (element.srcObject && 'getAudioTracks' in element.srcObject) return tapStream(context, element.srcObject, true);
  checkOrigin(element);
  let node = elementNodes.get(element);
  if (node?.context.state === 'closed')
    refuse('This element is bound to a context that was closed. Make a new element.');
  if (!node) {
    try {
      node = context.createMediaElementSource(element);
    } catch (cause) {
      refuse('This element already has a MediaElementAudioSourceNode. Pass that node instead.', cause);
    }
    node.connect(context.destination);
    elementNodes.set(element, node);
    playsElements.add(context);
  }
  const source = node;
  const { destination } = source.context;
  const tap = tapNode(context, source);
  let takenOver = false;
  return {
    ...tap,
    ended: () => element.ended,
    takeOver() {
      takenOver = true;
      unplug(source, destination);
    },
    close() {
      if (takenOver) source.connect(destination);
      tap.close();
    },
  };
}

/** Sources are told apart by shape, since they may come from another frame or library. */
export function tapSource(context: AudioContext, source: Source): Tap {
  if (typeof source === 'object' && source !== null) {
    if ('getAudioTracks' in source) {
      if (source.getAudioTracks().length === 0)
        refuse('This stream has no audio track. Ask for audio, or connect the track when it comes.');
      return tapStream(context, source);
    }
    if ('kind' in source && 'readyState' in source) {
      if (source.kind !== 'audio') refuse(`This is a ${source.kind} track. Pass an audio track.`);
      return tapStream(context, new MediaStream([source]));
    }
    if ('canPlayType' in source) return tapElement(context, source);
    if ('numberOfOutputs' in source) return tapNode(context, source as AudioNode);
  }
  return refuse(`Pass a MediaStream, an audio track, a media element or an AudioNode, not ${String(source)}.`);
}
