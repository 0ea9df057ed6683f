import type { AudioFormat } from '../audio/types.js';
import type { Line } from '../live/speak/line-types.js';
import type { TimedPhoneme } from '../phonemes/types.js';
import { azureTimings } from '../phonemes/vendors/azure.js';
import { addTimings, attempt, openLine, providerError, type Speaker, type TimeoutOptions } from './shared.js';

type Speak = (text: string, done: (result: { errorDetails?: string }) => void, failed: (error: string) => void) => void;

/** The Speech SDK's `SpeechSynthesizer`. The adapter replaces these three handlers. */
export interface AzureSynthesizer {
  synthesizing?(sender: unknown, event: { result: { audioData: ArrayBuffer } }): void;
  visemeReceived?(sender: unknown, event: object): void;
  wordBoundary?(sender: unknown, event: object): void;
  speakTextAsync: Speak;
  speakSsmlAsync: Speak;
}

const PROVIDER = 'Azure Speech';
const VISEME_OF_H = 12;
const RIFF = 0x52494646;
const WAV_HEADER_BYTES = 44;

// Events do not say which request they belong to, so each synthesizer gets one request at a time.
const queues = new WeakMap<AzureSynthesizer, Promise<void>>();

/** For a Riff format, the SDK puts a header on every chunk. */
function withoutHeader(audio: ArrayBuffer): Uint8Array {
  const hasHeader = audio.byteLength >= WAV_HEADER_BYTES && new DataView(audio).getUint32(0) === RIFF;
  return new Uint8Array(audio, hasHeader ? WAV_HEADER_BYTES : 0);
}

function synthesize(synthesizer: AzureSynthesizer, text: string, line: Line): Promise<void> {
  // Visemes come singly, and wait here until the next one gives them an end. An H also needs the sound after it.
  let held: TimedPhoneme[] = [];
  synthesizer.visemeReceived = (_, event) =>
    attempt(PROVIDER, line, () => {
      const [next] = azureTimings([event]).phonemes ?? [];
      const last = held.at(-1);
      if (last && last.symbol !== VISEME_OF_H) {
        line.addPhonemes([...held.slice(0, -1), { ...last, end: Math.max(last.start, next.start) }], 'azure');
        held = [];
      }
      held.push(next);
    });
  synthesizer.wordBoundary = (_, event) => attempt(PROVIDER, line, () => addTimings(line, azureTimings([event])));
  synthesizer.synthesizing = (_, { result }) =>
    attempt(PROVIDER, line, () => line.write(withoutHeader(result.audioData)));

  return new Promise<void>((resolve, reject) => {
    const speak = /^\s*<(speak|\?xml)/.test(text) ? synthesizer.speakSsmlAsync : synthesizer.speakTextAsync;
    // The SDK reports a refused request as a result, not as a failure.
    speak.call(synthesizer, text, ({ errorDetails }) => (errorDetails ? reject(errorDetails) : resolve()), reject);
  }).then(() => {
    addTimings(line, { alphabet: 'azure', phonemes: held });
    line.end();
  });
}

/**
 * Speaks text or SSML with a synthesizer whose audio config is `null`.
 * `format` describes its output format; the default is the SDK's own in a browser.
 */
export function speakAzure(
  lips: Speaker,
  synthesizer: AzureSynthesizer,
  text: string,
  format: AudioFormat & TimeoutOptions = { encoding: 'mp3' },
): Line {
  const line = openLine(lips, format, format);
  let isOver = false;
  void line.done.then(() => {
    isOver = true;
  });
  // A request that timed out may never settle, and must not hold up the ones behind it.
  const failed = line.done.then(({ reason }) => (reason === 'failed' ? undefined : new Promise<void>(() => {})));
  const turn = (queues.get(synthesizer) ?? Promise.resolve())
    .then(() => (isOver ? undefined : Promise.race([synthesize(synthesizer, text, line), failed])))
    .catch((error) => line.fail(providerError(PROVIDER, error)));
  queues.set(synthesizer, turn);
  return line;
}
