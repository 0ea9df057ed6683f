import { PP } from '../core/visemes.js';
import { Analyser } from './analyser.js';
import type { Engine } from './engine.js';
import { HINDSIGHT, HOP_RATE, LAST_DELAY, LIVE_LOOK_AHEAD } from './evidence.js';
import { createPacket, Packet, PacketKind, type PacketSink } from './packet.js';
import { gcd } from './resampler.js';

/** Analyses sound as it comes, and sends a packet for each hop. */
export class Listener {
  readonly analyser: Analyser;
  readonly packet = createPacket();
  /** Hops to wait before a moment is shown. */
  lookAhead = LIVE_LOOK_AHEAD;
  /** Samples on the audio clock before the next one pushed. A field, as a large argument would be boxed. */
  clock = 0;
  readonly #rate: number;
  readonly #send: PacketSink;

  constructor(engine: Engine, sampleRate: number, send: PacketSink) {
    this.analyser = new Analyser(engine, sampleRate);
    this.#rate = sampleRate;
    this.#send = send;
  }

  /** Moves the clock on, with just enough silence that hops still end on its hundredths of a second. */
  skipTo(clock: number): void {
    const gap = (clock - this.clock) % (this.#rate / gcd(this.#rate, HOP_RATE));
    this.clock = clock - gap;
    this.push([], gap);
  }

  /** No channels means `length` samples of silence. */
  push(channels: readonly Float32Array[], length: number): void {
    const { analyser, packet } = this;
    const { tape } = analyser;
    analyser.refineUpTo = this.lookAhead + HINDSIGHT;
    for (let at = 0; at < length; ) {
      const before = tape.length;
      at = analyser.push(channels, at, length);
      if (tape.length === before) break;
      packet[Packet.time] = (this.clock + at) / this.#rate;
      packet[Packet.known] = tape.readWindow(before - this.lookAhead, packet, Packet.window);
      const shown = before - this.lookAhead - HINDSIGHT;
      packet[Packet.hindsight] = shown >= 0 && this.lookAhead < LAST_DELAY ? tape.values[tape.offsetOf(shown) + PP] : 0;
      packet[Packet.kind] = analyser.jawOnly ? PacketKind.jaw : PacketKind.speech;
      this.#send(packet);
    }
    this.clock += length;
  }
}
