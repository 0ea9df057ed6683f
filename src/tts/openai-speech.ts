import type { AudioFormat } from '../audio/types.js';
import { checkOneOf } from '../core/checks.js';
import { rowsOf } from '../io/streams.js';
import type { Line } from '../live/speak/line-types.js';
import { pipeReply, type Reply } from './replies.js';
import { openLine, providerError, readMessage, type Speaker, type TimeoutOptions } from './shared.js';

export interface OpenAiSpeechOptions extends TimeoutOptions {
  /** The request's `response_format`. Only `pcm` has to be stated; the others are told apart by content. */
  responseFormat?: 'pcm' | 'wav' | 'mp3' | 'opus' | 'flac' | undefined;
  /** The rate of `pcm`, for a compatible server that does not use 24000. */
  sampleRate?: number | undefined;
}

const PROVIDER = 'OpenAI speech';

async function* fromEvents(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const { createParser } = await import('eventsource-parser');
  const arrived: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => arrived.push(data.trim()) });
  for await (const row of rowsOf(bytes)) {
    // Data is one line of JSON, so a last event needs no blank line after it.
    parser.feed(row.trimEnd().endsWith('}') ? `${row}\n\n` : `${row}\n`);
    for (const data of arrived.splice(0)) {
      if (data === '' || data === '[DONE]') continue;
      const event = readMessage<{ type?: string; audio: string; error?: unknown }>(PROVIDER, data);
      if (event.error) throw providerError(PROVIDER, event.error);
      if (event.type === 'speech.audio.delta') yield event.audio;
    }
  }
}

/** Plays the reply of `/v1/audio/speech`, from OpenAI or a compatible server, as bytes or server-sent events. */
export function speakOpenAi(lips: Speaker, reply: Reply, options: OpenAiSpeechOptions = {}): Line {
  const { responseFormat = 'mp3', sampleRate = 24000 } = options;
  const isRaw = checkOneOf('responseFormat', responseFormat, ['pcm', 'wav', 'mp3', 'opus', 'flac']) === 'pcm';
  const format: AudioFormat = isRaw ? { encoding: 'pcm16', sampleRate } : { encoding: 'auto' };
  return pipeReply(PROVIDER, openLine(lips, format, options), reply, (bytes, contentType) =>
    contentType.includes('text/event-stream') ? fromEvents(bytes) : bytes,
  );
}
