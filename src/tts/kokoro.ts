import type { Line } from '../live/speak/line-types.js';
import { pipeReply, type Reply } from './replies.js';
import { LOCAL_TIMEOUT_MS, openLine, type Speaker, type TimeoutOptions } from './shared.js';

/** A `KokoroTTS` of kokoro-js, or a stand-in for one that lives in a worker. */
export interface KokoroModel {
  generate(text: string, options: object): Promise<{ audio: Float32Array }>;
}

export interface KokoroOptions extends TimeoutOptions {
  voice?: string | undefined;
  speed?: number | undefined;
}

type Stream = Reply<{ audio: { audio: Float32Array } }>;

/** The model's own `stream(text)` never says its last sentence, and never ends. */
async function* sentencesOf(model: KokoroModel, text: string, { timeoutMs, ...voice }: KokoroOptions) {
  for (const { segment } of new Intl.Segmenter('en', { granularity: 'sentence' }).segment(text)) {
    if (segment.trim()) yield { audio: await model.generate(segment.trim(), voice) };
  }
}

async function* samplesOf(parts: AsyncIterable<{ audio: { audio: Float32Array } }>) {
  for await (const { audio } of parts) yield audio.audio;
}

/** Speaks `text` a sentence at a time. */
export function speakKokoro(lips: Speaker, model: KokoroModel, text: string, options?: KokoroOptions): Line;
/** Plays `KokoroTTS.stream(splitter)` of kokoro-js, which has no times. Cancelling the line stops the generator. */
export function speakKokoro(
  lips: Speaker,
  stream: Reply<{ audio: { audio: Float32Array } }>,
  options?: TimeoutOptions,
): Line;
export function speakKokoro(
  lips: Speaker,
  source: Stream | KokoroModel,
  text: string | TimeoutOptions = {},
  options: KokoroOptions = {},
): Line {
  const isText = typeof text === 'string';
  const line = openLine(lips, { encoding: 'float32', sampleRate: 24000 }, isText ? options : text, LOCAL_TIMEOUT_MS);
  const stream = isText ? sentencesOf(source as KokoroModel, text, options) : (source as Stream);
  return pipeReply('Kokoro', line, stream, samplesOf, { mayBeEmpty: true });
}
