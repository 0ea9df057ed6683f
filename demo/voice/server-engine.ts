import { LipSyncError } from 'lipstream';
import { decodeAudioStream } from 'lipstream/bake';
import { type Engine, later } from './engine.js';
import { timeWords } from './word-times.js';

export interface ServerSettings {
  /** Such as `https://api.openai.com/v1` or `http://localhost:8880/v1`. */
  readonly baseUrl: string;
  readonly model: string;
  readonly voice: string;
  readonly apiKey?: string | undefined;
}

/** Samples below this are the silence around a sentence. */
const QUIET = 0.02;
const MAX_QUOTE = 300;
const PATIENCE_SECONDS = 30;

function endpointOf(baseUrl: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new LipSyncError('invalid-option', 'The server address must be a URL, such as http://localhost:8880/v1.');
  }
  url.pathname = `${url.pathname.replace(/(\/audio\/speech)?\/*$/, '') || '/v1'}/audio/speech`;
  return url;
}

/** The header of mono float WAV of unknown length. It lets a line open before its sample rate is known. */
function wavHeader(sampleRate: number): Uint8Array {
  const bytes = new TextEncoder().encode('RIFF----WAVEfmt \x10\0\0\0\x03\0\x01\0--------\x04\0\x20\0data----');
  const view = new DataView(bytes.buffer);
  view.setUint32(4, 0xffffffff, true);
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, sampleRate * 4, true);
  view.setUint32(40, 0xffffffff, true);
  return bytes;
}

/** Any server with OpenAI's speech endpoint. It gives no times, so words are spread over each sentence's sound. */
export function createServerEngine({ baseUrl, model, voice, apiKey }: ServerSettings): Engine {
  const endpoint = endpointOf(baseUrl.trim());
  const key = apiKey?.trim();

  async function request(input: string, signal: AbortSignal): Promise<ReadableStream<Uint8Array>> {
    const response = await fetch(endpoint, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key ? { authorization: `Bearer ${key}` } : {}) },
      body: JSON.stringify({ model, voice, input, response_format: 'wav' }),
      signal,
    }).catch((cause) => {
      const message = `${endpoint.origin} did not answer. Check that it is running and allows this page (CORS).`;
      throw new LipSyncError('fetch-failed', message, { cause });
    });
    if (!response.ok) {
      const reason = (await response.text()).slice(0, MAX_QUOTE);
      throw new LipSyncError('provider-error', `The speech server failed: HTTP ${response.status}. ${reason}`);
    }
    if (response.body) return response.body;
    throw new LipSyncError('provider-error', 'The speech server sent no audio. Check the model and voice.');
  }

  /** Only the wait for the server is timed, not that for playback. */
  async function patiently<T>(step: Promise<T>): Promise<T> {
    const message = `${endpoint.origin} sent nothing for ${PATIENCE_SECONDS} s. Check the speech server, and try again.`;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new LipSyncError('provider-error', message)), 1000 * PATIENCE_SECONDS);
    });
    return Promise.race([step, late]).finally(() => clearTimeout(timer));
  }

  async function* bytesOf(text: string, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    const reader = (await patiently(request(text, signal))).getReader();
    for (let part = await patiently(reader.read()); !part.done; part = await patiently(reader.read())) yield part.value;
  }

  return {
    format: { encoding: 'wav' },
    async *stream(sentences, line, signal) {
      let rate = 0;
      let written = 0;
      for (const text of sentences) {
        const offset = written;
        let [firstLoud, lastLoud] = [-1, -1];
        for await (const { channels, sampleRate } of decodeAudioStream(bytesOf(text, signal))) {
          const [samples] = channels;
          if (rate === 0) yield wavHeader(sampleRate);
          rate ||= sampleRate;
          if (rate !== sampleRate) throw new LipSyncError('invalid-audio', 'The server changed its sample rate.');
          samples.forEach((sample, i) => {
            if (Math.abs(sample) < QUIET) return;
            lastLoud = written - offset + i;
            if (firstLoud < 0) firstLoud = lastLoud;
          });
          written += samples.length;
          yield new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
        }
        if (firstLoud < 0) continue;
        const words = timeWords(text, [{ index: 0, start: firstLoud / rate, end: lastLoud / rate }]);
        line.addWords(later(words, offset / rate));
      }
    },
    dispose() {},
  };
}
