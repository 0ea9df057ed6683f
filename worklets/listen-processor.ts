import { Engine } from '../src/analysis/engine.js';
import { LEVEL } from '../src/analysis/evidence.js';
import { Listener } from '../src/analysis/listener.js';
import type { InputState, ProcessorOptions, ProcessorSettings } from '../src/threads/protocol.js';
import { LinkedProcessor } from './linked-processor.js';

const QUANTUM = 128;
/** After this many hops of dead input the mouth has long been at rest, and nothing more is sent. */
const SLEEP_AFTER = 100;
/** An input counts as silent after this many hops below this level. */
const SILENT_AFTER = 80;
const SILENT_DB = -85;

function hasSound(channels: Float32Array[]): boolean {
  for (let channel = 0; channel < channels.length; channel++) {
    const samples = channels[channel];
    for (let i = 0; i < samples.length; i++) if (Math.abs(samples[i]) > 1e-5) return true;
  }
  return false;
}

export class ListenProcessor extends LinkedProcessor {
  readonly #listener: Listener;
  #quietHops = SILENT_AFTER;
  #state: InputState | undefined;

  constructor({ processorOptions }: { processorOptions: ProcessorOptions }) {
    super();
    this.#listener = new Listener(Engine.for(processorOptions.model), sampleRate, (packet) => {
      const { tape } = this.#listener.analyser;
      const quiet = tape.values[tape.offsetOf(tape.length - 1) + LEVEL] < SILENT_DB;
      this.#quietHops = quiet ? Math.min(SILENT_AFTER, this.#quietHops + 1) : 0;
      this.send(packet);
    });
  }

  protected configure({ jawOnly, hops }: ProcessorSettings): void {
    this.#listener.analyser.jawOnly = jawOnly;
    this.#listener.lookAhead = hops;
  }

  protected render(input: Float32Array[]): void {
    const listener = this.#listener;
    if (listener.analyser.deadHops < SLEEP_AFTER || hasSound(input)) {
      listener.clock = currentFrame;
      listener.push(input, input.length > 0 ? input[0].length : QUANTUM);
    }
    const state = this.#quietHops < SILENT_AFTER ? 'sound' : input.length > 0 ? 'silent' : 'none';
    if (state !== this.#state) this.report({ type: 'input', state });
    this.#state = state;
  }
}
