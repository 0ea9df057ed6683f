import type { AudioChunk, AudioFormat, Encoding } from '../audio/types.js';
import { checkOneOf, checkSampleRate } from '../core/checks.js';
import type { Line } from '../live/speak/line-types.js';
import { type ElevenLabsAlignments, elevenLabsTimings } from '../phonemes/vendors/eleven-labs.js';
import { jsonRowsOf, pipeReply, type Reply } from './replies.js';
import {
  addTimings,
  attempt,
  openLine,
  providerError,
  type Speaker,
  type TimeoutOptions,
  unknownShape,
} from './shared.js';
import { carriesAudio, createInbox, type SocketAdapter, type SocketOptions } from './socket.js';
import { SocketContexts } from './socket-contexts.js';

export interface ElevenLabsOptions extends TimeoutOptions {
  /** The request's `output_format`, such as `pcm_24000`. Default: MP3, as the service's is. */
  outputFormat?: string | undefined;
}

export interface ElevenLabsSocketOptions extends ElevenLabsOptions, SocketOptions {
  /** Sends a message on a multi-context socket, to close a context that was cut short. */
  send?: ((message: { context_id: string; close_context: true }) => void) | undefined;
}

export interface ElevenLabsSocket extends SocketAdapter {
  /** Opens the line for a context, before you send its text. A single-context socket has no id. */
  speak(contextId?: string): Line;
}

interface Message extends ElevenLabsAlignments {
  audio?: string | null;
  audio_base64?: string;
  audioBase64?: string;
  isFinal?: boolean | null;
  is_final?: boolean | null;
  contextId?: string | null;
  context_id?: string | null;
  audio_event?: unknown;
  error?: unknown;
  detail?: unknown;
}

/** What the SDK's `convertWithTimestamps()` gives. */
type Timestamped = { audioBase64: string };

const PROVIDER = 'ElevenLabs';
const FOR_AGENTS = 'this is the socket of an agent. Pass its conversation to elevenLabsAgent(), from lipstream/agents.';
const RAW: Record<string, Encoding> = { pcm: 'pcm16', ulaw: 'mulaw', alaw: 'alaw' };

function formatOf({ outputFormat = 'mp3' }: ElevenLabsOptions): AudioFormat {
  const [codec, rate] = String(outputFormat).split('_');
  const encoding = RAW[checkOneOf('The start of outputFormat', codec, [...Object.keys(RAW), 'mp3', 'opus', 'wav'])];
  return encoding ? { encoding, sampleRate: checkSampleRate(Number(rate)) } : { encoding: 'auto' };
}

/** Plays an HTTP reply or an SDK stream of ElevenLabs, with or without timestamps. */
export function speakElevenLabs(
  lips: Speaker,
  reply: Reply<object> | Timestamped | PromiseLike<Timestamped>,
  options: ElevenLabsOptions = {},
): Line {
  const line = openLine(lips, formatOf(options), options);
  async function* toAudio(items: AsyncIterable<object>, contentType: string): AsyncGenerator<AudioChunk> {
    for await (const item of contentType.includes('json') ? jsonRowsOf<Message>(PROVIDER, items) : items) {
      if (item instanceof ArrayBuffer || ArrayBuffer.isView(item)) {
        yield item;
        continue;
      }
      const message: Message = item;
      if (message.error ?? message.detail) throw providerError(PROVIDER, message);
      addTimings(line, elevenLabsTimings(message));
      const audio = message.audio_base64 ?? message.audioBase64;
      if (audio) yield audio;
      else if (carriesAudio(message)) throw providerError(PROVIDER, unknownShape(message));
    }
  }
  // The SDK's `convertWithTimestamps()` gives one message, and no stream.
  const stream = Promise.resolve(reply).then((given) => ('audioBase64' in Object(given) ? [given] : given));
  return pipeReply(PROVIDER, line, stream as Reply<object>, toAudio);
}

/** Plays what comes over an ElevenLabs `stream-input` or `multi-stream-input` WebSocket, of speech or of dialogue. */
export function elevenLabsSocket(lips: Speaker, options: ElevenLabsSocketOptions = {}): ElevenLabsSocket {
  const contexts = new SocketContexts(PROVIDER, lips, formatOf(options), options, (id) => {
    if (id) options.send?.({ context_id: id, close_context: true });
  });

  function handle(message: Message): void {
    // The text-to-dialogue socket spells its keys in snake case.
    const id = message.contextId ?? message.context_id ?? '';
    if (message.audio_event) throw providerError(PROVIDER, FOR_AGENTS);
    const fault = message.error
      ? message
      : typeof message.audio !== 'string' && carriesAudio(message) && unknownShape(message);
    if (fault && !id) throw providerError(PROVIDER, fault);
    if (fault) return void contexts.finish(id, fault);
    const context = contexts.get(id);
    if (!context) return;
    attempt(PROVIDER, context.line, () => {
      const timings = elevenLabsTimings(message, context.offset);
      context.offset = timings.characters?.at(-1)?.end ?? context.offset;
      addTimings(context.line, timings);
      if (message.audio) context.line.write(message.audio);
    });
    if (message.isFinal ?? message.is_final) contexts.finish(id);
  }

  return {
    ...createInbox(PROVIDER, options, handle, contexts),
    speak: (contextId = '') => contexts.open(contextId),
    interrupt: () => contexts.interrupt(),
  };
}
