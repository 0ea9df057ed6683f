import { LEVEL, MOMENT, QUANTUM, SURE_SILENCE } from '../src/analysis/evidence.js';
import { Listener } from '../src/analysis/listener.js';
import { Packet, usedLength } from '../src/analysis/packet.js';
import { Cadence } from '../src/blend/cadence.js';
import { SIL } from '../src/core/visemes.js';
import type { InputState, ProcessorSettings } from '../src/threads/protocol.js';
import { Slot } from './slot.js';

/** After this many hops of dead input the mouth has long been at rest, and nothing more is sent. */
const SLEEP_AFTER = 100;
/** An input counts as silent after this many hops below this level. */
const SILENT_AFTER = 80;
const SILENT_DB = -85;
/** After this many hops of sure silence the mouth is at rest, and only `pose.level` needs news, this often. */
const RESTING_AFTER = 50;
const RESTING_RATE = 10;

/** A sound that starts in a quantum is still there at its end. */
function hasSound(channels: Float32Array[]): boolean {
  for (let channel = 0; channel < channels.length; channel++) {
    const samples = channels[channel];
    for (let i = QUANTUM - 1; i > QUANTUM - 16; i -= 7) if (Math.abs(samples[i]) > 1e-5) return true;
  }
  return false;
}

function isSilence(packet: Float64Array): boolean {
  for (let at = Packet.window, end = usedLength(packet); at < end; at += MOMENT) {
    if (packet[at + SIL] < SURE_SILENCE) return false;
  }
  return true;
}

/** Listens to one input. Every packet is sent, but the worker is woken only when a frame is due. */
export class ListenSlot extends Slot {
  readonly #listener = new Listener(this.host.engine, sampleRate, (packet) => this.#send(packet));
  readonly #frames = new Cadence();
  readonly #restingFrames = new Cadence(RESTING_RATE);
  #quietHops = SILENT_AFTER;
  #calmHops = 0;
  #state: InputState | undefined;

  configure({ jawOnly, hops, updateRate }: ProcessorSettings): void {
    this.#listener.analyser.jawOnly = jawOnly;
    this.#listener.lookAhead = hops;
    this.#frames.rate = updateRate;
  }

  render(inputs: Float32Array[][]): void {
    const input = inputs[this.index];
    const listener = this.#listener;
    if (listener.analyser.deadHops < SLEEP_AFTER || hasSound(input)) {
      if (listener.clock !== this.host.clock) listener.skipTo(this.host.clock);
      listener.push(input, QUANTUM);
    }
    const state = this.#quietHops < SILENT_AFTER ? 'sound' : input.length > 0 ? 'silent' : 'none';
    if (state !== this.#state) this.host.report(this.pipeline, { type: 'input', state });
    this.#state = state;
  }

  #send(packet: Float64Array): void {
    const { tape, deadHops } = this.#listener.analyser;
    const quiet = tape.values[tape.offsetOf(tape.length - 1) + LEVEL] < SILENT_DB;
    this.#quietHops = quiet ? Math.min(SILENT_AFTER, this.#quietHops + 1) : 0;
    this.#calmHops = isSilence(packet) && !this.tracing ? Math.min(RESTING_AFTER, this.#calmHops + 1) : 0;
    this.write(packet);
    const cadence = this.#calmHops < RESTING_AFTER ? this.#frames : this.#restingFrames;
    if (cadence.fallsOn(packet) || deadHops >= SLEEP_AFTER) this.host.post.mustFlush = true;
  }
}
