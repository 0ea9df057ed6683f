import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import { fromRoot } from '../../scripts/entries.js';
import { VISEME_COUNT, VISEMES } from '../../src/core/visemes.js';
import { byteSpectra, FFT_SIZE } from './analyser-node.js';
import { type Contender, QUANTUM, RATE, watch } from './contender.js';

interface Lipsync {
  readonly viseme: string;
  processAudio(): void;
}

const SAMPLES_PER_DRAW = RATE / 60;
const NAMES = VISEMES.map((name) => `viseme_${name}`);

/** Its published build, called once a frame at 60 fps. The one viseme that it names is shown in full. */
export async function wawa(): Promise<Contender> {
  let nowMs = 0;
  let spectrum: Uint8ClampedArray;
  const analyser = { frequencyBinCount: FFT_SIZE / 2, getByteFrequencyData: (into: Uint8Array) => into.set(spectrum) };
  class AudioContext {
    readonly sampleRate = RATE;
    createAnalyser = () => analyser;
  }
  const exported = {} as { Lipsync: new () => Lipsync };
  const source = readFileSync(fromRoot('node_modules/wawa-lipsync/dist/wawa-lipsync.umd.js'), 'utf8');
  const load = compileFunction(source, ['exports', 'module', 'window', 'performance']);
  load(exported, {}, { AudioContext }, { now: () => nowMs });

  function start(audio: Float32Array) {
    // Each frame is drawn after the quantum in which its time falls.
    const ends = Array.from(
      { length: Math.max(0, Math.floor((audio.length - QUANTUM) / SAMPLES_PER_DRAW)) },
      (_, draw) => Math.ceil(((draw + 1) * SAMPLES_PER_DRAW) / QUANTUM) * QUANTUM,
    );
    const spectra = byteSpectra(audio, ends);
    const lipsync = new exported.Lipsync();
    const weights = new Float32Array(VISEME_COUNT);
    let draw = 0;
    function process(index: number): void {
      if ((index + 1) * QUANTUM !== ends[draw]) return;
      nowMs = (1000 * ends[draw]) / RATE;
      spectrum = spectra[draw++];
      lipsync.processAudio();
      weights.fill(0)[NAMES.indexOf(lipsync.viseme)] = 1;
    }
    return { weights, process };
  }

  return {
    costCovers: "its main-thread script, without the browser's FFT",
    prepare: async (audio) => start(audio),
    async show(audio) {
      const workload = start(audio);
      return watch(audio, workload, () => workload.weights);
    },
  };
}
