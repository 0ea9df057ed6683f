import type { Engine } from '../src/analysis/engine.js';
import { Packet, usedLength } from '../src/analysis/packet.js';
import type { PlaybackCommand, ProcessorSettings, Report } from '../src/threads/protocol.js';
import type { Post } from './post.js';

/** What a processor offers the voices that share it. */
export interface SlotHost {
  readonly engine: Engine;
  readonly post: Post;
  /** The audio clock's sample at the start of the quantum. */
  readonly clock: number;
  report(pipeline: number, report: Report): void;
}

/** One pipeline's place in a processor: the input or the output of that number. */
export abstract class Slot {
  readonly pipeline: number;
  readonly index: number;
  tracing = false;
  busyMs = 0;
  protected readonly host: SlotHost;

  constructor(host: SlotHost, pipeline: number, index: number) {
    this.host = host;
    this.pipeline = pipeline;
    this.index = index;
  }

  abstract configure(settings: ProcessorSettings): void;
  abstract render(inputs: Float32Array[][], outputs: Float32Array[][]): void;
  command?(command: PlaybackCommand): void;

  protected write(packet: Float64Array): void {
    packet[Packet.sentAt] = this.tracing ? Date.now() : 0;
    packet[Packet.busyMs] = this.busyMs;
    this.host.post.write(this.pipeline, packet, usedLength(packet));
  }
}
