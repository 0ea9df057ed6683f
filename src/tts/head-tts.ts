import { isBytes, viewOf } from '../io/bytes.js';
import type { Line } from '../live/speak/line-types.js';
import { type HeadTtsTimes, headTtsTimings } from '../phonemes/vendors/head-tts.js';
import {
  addTimings,
  attempt,
  LOCAL_TIMEOUT_MS,
  openLine,
  providerError,
  type Speaker,
  type TimeoutOptions,
  unknownShape,
} from './shared.js';

interface Message {
  type: string;
  data: HeadTtsTimes & { audio: ArrayBuffer | AudioBuffer };
}

/** The `HeadTTS` client class, on any of its endpoints. */
export interface HeadTtsClient {
  setup(settings: { audioEncoding: 'pcm' | 'wav' }): Promise<unknown>;
  synthesize(
    request: { input: string | unknown[] },
    onmessage: (message: Message) => void,
    onerror?: (error: unknown) => void,
  ): Promise<unknown>;
}

const PROVIDER = 'HeadTTS';
const PCM_RATE = 24000;

/** The start of a mono WAV stream of unknown length, which tells a line the rate that only the first part reveals. */
function wavHeader(sampleRate: number, isFloat: boolean): Uint8Array {
  const layout = 'RIFF\xff\xff\xff\xffWAVEfmt \x10\0\0\0.\0\x01\0.........\0.\0data\xff\xff\xff\xff';
  const header = Uint8Array.from(layout, (letter) => letter.charCodeAt(0));
  const sampleBytes = isFloat ? 4 : 2;
  header[20] = isFloat ? 3 : 1;
  viewOf(header).setUint32(24, sampleRate, true);
  viewOf(header).setUint32(28, sampleRate * sampleBytes, true);
  header[32] = sampleBytes;
  header[34] = 8 * sampleBytes;
  return header;
}

/** Speaks `input` with HeadTTS's own visemes and word times. It sets the client to `wav` audio, which is its default. */
export function speakHeadTts(
  lips: Speaker,
  client: HeadTtsClient,
  input: string | unknown[],
  options: TimeoutOptions = {},
): Line {
  const line = openLine(lips, { encoding: 'wav' }, options, LOCAL_TIMEOUT_MS);
  const fail = (error: unknown) => line.fail(providerError(PROVIDER, error));
  let offset = 0;

  function receive({ type, data }: Message): void {
    if (type === 'error') throw providerError(PROVIDER, data);
    if (type !== 'audio') return;
    const { audio } = data;
    if (!isBytes(audio) && !audio?.getChannelData) throw providerError(PROVIDER, unknownShape(data));
    const [samples, rate] = isBytes(audio)
      ? [new Int16Array(audio), PCM_RATE]
      : [audio.getChannelData(0), audio.sampleRate];
    if (samples.length === 0) return;
    if (offset === 0) line.write(wavHeader(rate, !isBytes(audio)));
    addTimings(line, headTtsTimings(data, offset));
    offset += samples.length / rate;
    line.write(new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength));
  }

  async function run(): Promise<void> {
    // Over a WebSocket, the client throws away audio in any other encoding.
    await client.setup({ audioEncoding: 'wav' });
    await client.synthesize({ input }, (message) => attempt(PROVIDER, line, () => receive(message)), fail);
    line.end();
  }

  run().catch(fail);
  return line;
}
