import { HOP_RATE } from '../analysis/evidence.js';
import { Packet } from '../analysis/packet.js';
import type { Hertz } from '../core/units.js';

/** A hop ends on a whole sample, so its time may be a little off the grid. */
export const SLACK = 0.001;

/**
 * A listening voice's frames fall on whole intervals of the audio clock. So the worklet knows which packets the worker
 * needs at once, and all voices need theirs together.
 */
export class Cadence {
  rate: Hertz;

  constructor(rate: Hertz = HOP_RATE) {
    this.rate = rate;
  }

  /** Whether `packet` is the last at or before some frame's time. */
  fallsOn(packet: Float64Array): boolean {
    const from = packet[Packet.time] - SLACK;
    return Math.ceil(from * this.rate) <= (from + 1 / HOP_RATE) * this.rate;
  }
}
