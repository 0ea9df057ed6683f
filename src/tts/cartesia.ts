import { checkOneOf, checkSampleRate } from '../core/checks.js';
import type { Line } from '../live/speak/line-types.js';
import { type CartesiaTimestamps, cartesiaTimings } from '../phonemes/vendors/cartesia.js';
import { addTimings, attempt, providerError, type Speaker, unknownShape } from './shared.js';
import { carriesAudio, createInbox, type SocketAdapter, type SocketOptions } from './socket.js';
import { SocketContexts } from './socket-contexts.js';

const ENCODINGS = { pcm_f32le: 'float32', pcm_s16le: 'pcm16', pcm_mulaw: 'mulaw', pcm_alaw: 'alaw' } as const;
type CartesiaEncoding = keyof typeof ENCODINGS;

export interface CartesiaSocketOptions extends SocketOptions {
  /** The `output_format` of your requests. */
  outputFormat: { readonly encoding: CartesiaEncoding; readonly sample_rate: number };
  /** Sends a message to the service, to cancel a context that was cut short. */
  send(message: { context_id: string; cancel: true }): void;
}

export interface CartesiaSocket extends SocketAdapter {
  /** Opens the line for a context, before you send its text. */
  speak(contextId: string): Line;
}

interface Message extends CartesiaTimestamps {
  type: string;
  context_id?: string;
  data: string;
}

const PROVIDER = 'Cartesia';

/** Plays what comes over a Cartesia text-to-speech WebSocket. */
export function cartesiaSocket(lips: Speaker, options: CartesiaSocketOptions): CartesiaSocket {
  const names = Object.keys(ENCODINGS) as CartesiaEncoding[];
  const format = {
    encoding: ENCODINGS[checkOneOf('outputFormat.encoding', options.outputFormat?.encoding, names)],
    sampleRate: checkSampleRate(options.outputFormat.sample_rate),
  };
  const contexts = new SocketContexts(PROVIDER, lips, format, options, (id) =>
    options.send({ context_id: id, cancel: true }),
  );

  function handle(message: Message): void {
    const { type, context_id: id } = message;
    if (id == null) {
      // With no id, any open line may be the one that will never get its audio.
      if (type === 'error') throw providerError(PROVIDER, message);
      if (carriesAudio(message)) throw providerError(PROVIDER, unknownShape(message));
      return;
    }
    const line = contexts.get(id)?.line;
    if (!line) return;
    if (type === 'error') contexts.finish(id, message);
    else if (type === 'done') contexts.finish(id);
    else if (type === 'chunk' && typeof message.data === 'string')
      attempt(PROVIDER, line, () => line.write(message.data));
    else if (type === 'chunk' || carriesAudio(message)) line.fail(providerError(PROVIDER, unknownShape(message)));
    else attempt(PROVIDER, line, () => addTimings(line, cartesiaTimings(message)));
  }

  return {
    ...createInbox(PROVIDER, options, handle, contexts),
    speak: (contextId) => contexts.open(contextId),
    interrupt: () => contexts.interrupt(),
  };
}
