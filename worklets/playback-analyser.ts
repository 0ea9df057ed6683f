import { HOP_RATE, writeSilence } from '../src/analysis/evidence.js';
import { createPacket, Packet, PacketKind, type PacketSink } from '../src/analysis/packet.js';
import { ANY_FRACTION } from '../src/core/units.js';
import type { PlaybackQueue } from './playback-queue.js';

/** Hops analysed in one quantum at most: about seven times the pace of playback. */
const BUDGET = 2;
/** Packets go on this long after the last sound, to bring the mouth to rest. */
const WIND_DOWN_HOPS = 60;

/** Analyses the queue's queue ahead of playback, and every 10 ms sends the evidence that is about to be heard. */
export class PlaybackAnalyser {
  jawOnly = false;
  /** Hops by which the evidence runs ahead of playback. */
  lead = 2;
  readonly #queue: PlaybackQueue;
  readonly #send: PacketSink;
  readonly #packet = createPacket();
  /** The audio clock's sample for the next packet. */
  #due = ANY_FRACTION;
  #hopsLeft = 0;

  constructor(queue: PlaybackQueue, send: PacketSink) {
    this.#queue = queue;
    this.#send = send;
  }

  /** Call before the queue renders a quantum of `length` samples. */
  advance(length: number): void {
    const queue = this.#queue;
    const line = queue.lines.length > 0 ? queue.lines[0] : undefined;
    const audible = line?.analyser !== undefined && !queue.paused && line.readyAt < Number.POSITIVE_INFINITY;
    if (!audible && this.#hopsLeft === 0) return;
    if (this.#hopsLeft === 0 || this.#due < queue.clock) this.#due = queue.clock;
    if (audible) {
      this.#hopsLeft = WIND_DOWN_HOPS;
      this.#analyse();
    }
    for (; this.#due < queue.clock + length && this.#hopsLeft > 0; this.#hopsLeft--) {
      const packet = this.#packet;
      packet[Packet.time] = this.#due / queue.sampleRate;
      packet[Packet.kind] =
        queue.interrupted && !audible ? PacketKind.halt : this.jawOnly ? PacketKind.jaw : PacketKind.speech;
      packet[Packet.line] = packet[Packet.foresight] = 0;
      packet[Packet.known] = audible ? this.#readWindow() : 0;
      if (packet[Packet.known] === 0) {
        packet[Packet.known] = 1;
        writeSilence(packet, Packet.window);
      }
      this.#send(packet);
      this.#due += queue.sampleRate / HOP_RATE;
    }
  }

  #analyse(): void {
    const { lines, sampleRate } = this.#queue;
    let moment = Math.floor((lines[0].played * HOP_RATE) / sampleRate) + this.lead + 1;
    for (let i = 0, budget = BUDGET; i < lines.length && budget > 0 && moment > -HOP_RATE; i++) {
      const line = lines[i];
      if (line.analyser) line.analyser.jawOnly = this.jawOnly;
      budget = line.analyse(moment, budget);
      moment -= line.moments;
    }
  }

  /** Fills the packet's window, and returns how many of its moments are known. */
  #readWindow(): number {
    const { lines, sampleRate, clock } = this.#queue;
    const packet = this.#packet;
    let line = lines[0];
    // While the cushion runs, this is negative, and the lips get ready for the first sound.
    const position = line.played + this.#due - Math.max(clock, line.readyAt);
    let moment = Math.round((position * HOP_RATE) / sampleRate) + this.lead;
    for (let i = 1; moment >= line.moments && i < lines.length && lines[i].analyser; i++) {
      moment -= line.moments;
      line = lines[i];
    }
    const tape = line.analyser?.tape;
    if (!tape || moment >= line.moments) return 0;
    if (line.state === 'stalled') moment = Math.max(moment, Math.floor((line.played * HOP_RATE) / sampleRate));
    // When chunks come just in time, the newest evidence has to do.
    moment = Math.min(moment, tape.length - 1);
    packet[Packet.line] = line.id;
    packet[Packet.moment] = moment;
    tape.readForesight(moment, packet, Packet.foresight);
    return tape.readWindow(moment, packet, Packet.window);
  }
}
