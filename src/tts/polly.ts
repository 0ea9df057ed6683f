import type { AudioFormat } from '../audio/types.js';
import type { Line } from '../live/speak/line-types.js';
import { type PollyMark, pollyTimings } from '../phonemes/vendors/polly.js';
import { checkReply, pipeReply, type Reply } from './replies.js';
import { addTimings, openLine, providerError, type Speaker, type TimeoutOptions } from './shared.js';

/** What the AWS SDK's `send()` gives for a `SynthesizeSpeechCommand`. */
type Output = { AudioStream?: object | undefined };

/** Speech marks: their text, a response that carries it, parsed marks, or the SDK's output or its `AudioStream`. */
type Marks = string | Response | readonly PollyMark[] | Output | { transformToString(): Promise<string> };

export interface PollyOptions extends AudioFormat, TimeoutOptions {
  /** The reply to a second request, with `OutputFormat: 'json'`. */
  marks?: Marks | PromiseLike<Marks> | undefined;
}

const PROVIDER = 'Amazon Polly';

const streamOf = <Given>(given: Given) => (Object(given).AudioStream ?? given) as Exclude<Given, Output>;

async function read(marks: Exclude<Marks, Output>): Promise<string | readonly PollyMark[]> {
  if (typeof marks === 'string') return marks;
  if ('transformToString' in marks) return marks.transformToString();
  if (!('ok' in marks)) return marks;
  await checkReply(PROVIDER, marks);
  return marks.text();
}

/** Plays Polly's audio, 16 kHz `pcm` unless told otherwise, and adds its marks whenever they come. */
export function speakPolly(
  lips: Speaker,
  audio: Reply | Output | PromiseLike<Output>,
  options: PollyOptions = {},
): Line {
  const { marks, encoding = 'pcm16', sampleRate = encoding === 'pcm16' ? 16000 : undefined } = options;
  const line = openLine(lips, { encoding, sampleRate }, options);
  if (marks !== undefined) {
    Promise.resolve(marks)
      .then((given) => read(streamOf(given)))
      .then((source) => addTimings(line, pollyTimings(source)))
      .catch((error) => line.fail(providerError(PROVIDER, error)));
  }
  return pipeReply(PROVIDER, line, Promise.resolve(audio).then(streamOf) as Reply, (chunks) => chunks);
}
