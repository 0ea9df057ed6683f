import { wrap } from 'comlink';
import { LipSyncError } from 'lipstream';
import { type Engine, later } from './engine.js';
import type { Sentence, Synthesize } from './espeak-worker.js';
import { EMBEDDED_VOICES, type EmbeddedVoice } from './names.js';

const SAMPLE_RATE = 22050;
const PAUSE_SAMPLES = Math.round(0.25 * SAMPLE_RATE);

function startWorker() {
  const worker = new Worker(new URL('./espeak-worker.ts', import.meta.url), { type: 'module' });
  // A worker that fails to load never answers a call.
  const died = new Promise<never>((_, reject) => {
    worker.onerror = (event) => reject(new Error(event.message ?? 'its worker did not load'));
  });
  died.catch(() => {});
  return { worker, died, synthesize: wrap<Synthesize>(worker) };
}

/** eSpeak NG in a worker, which is downloaded for the first sentence. */
export function createEmbeddedEngine(voice: EmbeddedVoice): Engine {
  let running: ReturnType<typeof startWorker> | undefined;

  function dispose(): void {
    running?.worker.dispatchEvent(new ErrorEvent('error', { message: 'it was stopped' }));
    running?.worker.terminate();
    running = undefined;
  }

  async function synthesize(text: string): Promise<Sentence> {
    running ??= startWorker();
    const used = running;
    try {
      return await Promise.race([used.synthesize(text, EMBEDDED_VOICES[voice]), used.died]);
    } catch (cause) {
      if (running === used) dispose();
      const message = `The built-in voice failed: ${(cause as Error).message}. Try again.`;
      throw new LipSyncError('provider-error', message, { cause });
    }
  }

  return {
    format: { encoding: 'pcm16', sampleRate: SAMPLE_RATE },
    async *stream(sentences, line, signal) {
      let written = 0;
      for (const text of sentences) {
        if (signal.aborted) return;
        const { samples, words, phonemes } = await synthesize(text);
        if (written > 0) {
          written += PAUSE_SAMPLES;
          yield new Int16Array(PAUSE_SAMPLES);
        }
        line.addPhonemes(later(phonemes, written / SAMPLE_RATE), 'ipa');
        line.addWords(later(words, written / SAMPLE_RATE));
        written += samples.length;
        yield samples;
      }
    },
    dispose,
  };
}
