import { AA, VISEME_COUNT } from '../../src/core/visemes.js';
import { type Contender, QUANTUM, RATE, watch } from './contender.js';

/** The jaw is shut at the first level and wide open at the second, in dBFS. */
const [SHUT_DB, OPEN_DB] = [-45, -15];
const followIn = (seconds: number) => 1 - Math.exp(-QUANTUM / RATE / seconds);
const [ATTACK, RELEASE] = [followIn(0.02), followIn(0.06)];

function start(audio: Float32Array) {
  const weights = new Float32Array(VISEME_COUNT);
  function process(index: number): void {
    let energy = 0;
    for (let i = index * QUANTUM; i < (index + 1) * QUANTUM; i++) energy += audio[i] * audio[i];
    const target = Math.max(0, Math.min(1, (10 * Math.log10(energy / QUANTUM) - SHUT_DB) / (OPEN_DB - SHUT_DB)));
    weights[AA] += (target - weights[AA]) * (target > weights[AA] ? ATTACK : RELEASE);
  }
  return { weights, process };
}

/** What most apps do: open the jaw with the level. */
export async function loudness(): Promise<Contender> {
  return {
    costCovers: 'the level follower',
    prepare: async (audio) => start(audio),
    async show(audio) {
      const workload = start(audio);
      return watch(audio, workload, () => workload.weights);
    },
  };
}
