import { FULL_LOOK_AHEAD, HOP_RATE, QUANTUM, WINDOW, writeSilence } from '../src/analysis/evidence.js';
import { createPacket, Packet, PacketKind, type PacketSink } from '../src/analysis/packet.js';
import { ANY_FRACTION } from '../src/core/units.js';
import type { PlaybackQueue } from './playback-queue.js';

/** Hops analysed in one quantum at most: about seven times the pace of playback. */
const BUDGET = 2;
/** Packets go on this long after the last sound, to bring the mouth to rest. */
const WIND_DOWN_HOPS = 60;

/** Hops from one batch of packets to the next. Batches fall on the audio clock, so all voices share each message. */
const BATCH = 8;
/** A batch is analysed in a burst, which finds the weights in the cache. It starts at least this many samples before. */
const HEAD_START = (BATCH / BUDGET + 3) * QUANTUM;
const NO_MOMENT = 1e9;

/** Analyses the queue ahead of playback. Evidence that is final is sent in batches, and the rest just in time. */
export class PlaybackAnalyser {
  jawOnly = false;
  /** Hops by which the evidence runs ahead of playback. */
  lead = 2;
  readonly #queue: PlaybackQueue;
  readonly #send: PacketSink;
  readonly #packet = createPacket();
  /** In samples. */
  readonly #batch: number;
  readonly #headStart: number;
  /** The audio clock's sample for the next packet. */
  #due = ANY_FRACTION;
  #hopsLeft = 0;
  /** Whether the packet in hand can no longer change, unless playback is cut off. */
  #final = false;

  /** Voices with different `turn`s have their bursts at different times, so that a crowd overruns no quantum. */
  constructor(queue: PlaybackQueue, turn: number, send: PacketSink) {
    const hop = queue.sampleRate / HOP_RATE;
    this.#batch = Math.round(BATCH * hop);
    this.#headStart = HEAD_START + Math.round((turn % BATCH) * hop);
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
    const soon = queue.clock + length;
    if (this.#due >= soon && Math.floor(soon / this.#batch) === Math.floor(queue.clock / this.#batch)) return;
    const nextBatch = (Math.floor(soon / this.#batch) + 1) * this.#batch;
    // A batch starts with a whole window, as the message before it may have been dropped.
    this.#final = false;
    for (; this.#due < nextBatch && this.#hopsLeft > 0; this.#hopsLeft--) {
      const packet = this.#packet;
      packet[Packet.time] = this.#due / queue.sampleRate;
      packet[Packet.kind] =
        queue.interrupted && !audible ? PacketKind.halt : this.jawOnly ? PacketKind.jaw : PacketKind.speech;
      const follower = this.#final ? (packet[Packet.moment] | 0) + 1 : NO_MOMENT;
      packet[Packet.line] = packet[Packet.foresight] = packet[Packet.slid] = 0;
      this.#final = false;
      packet[Packet.known] = audible ? this.#readWindow(follower) : 0;
      if (this.#due >= soon && !this.#final) return;
      if (packet[Packet.known] === 0) {
        packet[Packet.known] = 1;
        writeSilence(packet, Packet.window);
      }
      this.#send(packet);
      this.#due += queue.sampleRate / HOP_RATE;
    }
  }

  /** Call when playback is cut off: the next packets replace those that were sent ahead. */
  takeBack(): void {
    const hop = this.#queue.sampleRate / HOP_RATE;
    this.#due -= hop * Math.max(0, Math.floor((this.#due - this.#queue.clock) / hop));
  }

  #analyse(): void {
    const { lines, sampleRate, clock } = this.#queue;
    const ahead = (Math.floor((clock + this.#headStart) / this.#batch) + 1) * this.#batch - clock;
    let moment = Math.floor(((lines[0].played + ahead) * HOP_RATE) / sampleRate) + this.lead + 1;
    for (let i = 0, budget = BUDGET; i < lines.length && budget > 0 && moment > -HOP_RATE; i++) {
      const line = lines[i];
      if (line.analyser) line.analyser.jawOnly = this.jawOnly;
      budget = line.analyse(moment, budget);
      moment -= line.moments;
    }
  }

  /** Fills the packet's window, and returns how many of its moments are known. It slides if it starts at `follower`. */
  #readWindow(follower: number): number {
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
    this.#final = line === lines[0] && moment + FULL_LOOK_AHEAD < tape.length;
    // When chunks come just in time, the newest evidence has to do.
    moment = Math.min(moment, tape.length - 1);
    packet[Packet.line] = line.id;
    packet[Packet.moment] = moment;
    tape.readForesight(moment, packet, Packet.foresight);
    if (!this.#final || moment !== follower) return tape.readWindow(moment, packet, Packet.window);
    packet[Packet.slid] = 1;
    tape.readWindow(moment + WINDOW - 1, packet, Packet.window, 1);
    return WINDOW;
  }
}
