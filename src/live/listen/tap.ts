import { LipSyncError } from '../../core/errors.js';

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
  /** Looks for the changes that fire no event, such as a track that a script swapped. */
  refresh?(): void;
  close(): void;
}

export function refuse(message: string, cause?: unknown): never {
  throw new LipSyncError('invalid-source', message, { cause });
}

/** The caller may have disconnected their node already, which makes a second attempt throw. */
export function unplug(from: AudioNode, to: AudioNode, input = 0): void {
  try {
    from.disconnect(to, 0, input);
  } catch {}
}

/** Follows the audio tracks of `stream`, for as long as it `flows`. */
export function tapStream(context: AudioContext, stream: MediaStream, audible = false, flows = () => true): Tap {
  const node = context.createGain();
  // Chromium sends Web Audio nothing from a remote track unless a media element pulls it too.
  const puller = new Audio();
  puller.muted = true;
  let plugged: MediaStreamTrack[] = [];
  let inputs: MediaStreamAudioSourceNode[] = [];
  const plug = (tracks: MediaStreamTrack[]) => {
    if (tracks.length === plugged.length && tracks.every((track) => plugged.includes(track))) return;
    plugged = [...tracks];
    for (const input of inputs) input.disconnect();
    inputs = tracks.map((track) => context.createMediaStreamSource(new MediaStream([track])));
    for (const input of inputs) input.connect(node);
    puller.srcObject = tracks.length > 0 ? new MediaStream(tracks) : null;
  };
  const refresh = () => plug(flows() ? stream.getAudioTracks() : []);
  refresh();
  // A remote stream's audio track may come later than its video.
  stream.addEventListener('addtrack', refresh);
  return {
    node,
    audible,
    isStream: true,
    ended: () => stream.getAudioTracks().every((track) => track.readyState === 'ended'),
    refresh,
    close() {
      stream.removeEventListener('addtrack', refresh);
      plug([]);
    },
  };
}

export function tapNode(context: AudioContext, node: AudioNode): Tap {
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
