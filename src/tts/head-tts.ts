import type { Line } from '../live/speak/line-types.js';
import { type HeadTtsTimes, headTtsTimings } from '../phonemes/vendors/head-tts.js';
import { addTimings, attempt, providerError, type Speaker } from './shared.js';

interface Message {
  type: string;
  data: HeadTtsTimes & { audio: ArrayBuffer };
}

/** The `HeadTTS` client class, on any of its endpoints. */
export interface HeadTtsClient {
  setup(settings: { audioEncoding: 'pcm' }): Promise<unknown>;
  synthesize(request: { input: string | unknown[] }, onmessage: (message: Message) => void): Promise<unknown>;
}

const PROVIDER = 'HeadTTS';
const SAMPLE_RATE = 24000;

/** Speaks `input` with HeadTTS's own visemes and word times. It switches the client to `pcm` audio. */
export function speakHeadTts(lips: Speaker, client: HeadTtsClient, input: string | unknown[]): Line {
  const line = lips.speak({ encoding: 'pcm16', sampleRate: SAMPLE_RATE });
  let offset = 0;

  function receive({ type, data }: Message): void {
    if (type === 'error') throw providerError(PROVIDER, data);
    if (type !== 'audio') return;
    if (!(data.audio instanceof ArrayBuffer)) {
      throw providerError(PROVIDER, "it sent no PCM. Call setup({ audioEncoding: 'pcm' }) and leave it so.");
    }
    addTimings(line, headTtsTimings(data, offset));
    offset += data.audio.byteLength / 2 / SAMPLE_RATE;
    line.write(data.audio);
  }

  async function run(): Promise<void> {
    await client.setup({ audioEncoding: 'pcm' });
    await client.synthesize({ input }, (message) => attempt(PROVIDER, line, () => receive(message)));
    line.end();
  }

  run().catch((error) => line.fail(providerError(PROVIDER, error)));
  return line;
}
