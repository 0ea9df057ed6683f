import { MOMENT, WINDOW } from './evidence.js';

/**
 * What the analysis hands the blender every 10 ms: one Float64Array, reused, with these fields.
 * Listening, speaking, stalls and interrupts differ only in the packets they send.
 */
export const Packet = {
  /** Audio time, in seconds, from which the present moment may be shown. */
  time: 0,
  /** How many moments of the window are known; at least 1. */
  known: 1,
  /** A `PacketKind`. */
  kind: 2,
  /** The playing line's id, or 0, and the present moment's index within it. */
  line: 3,
  moment: 4,
  /** For tracing; 0 when it is off. */
  sentAt: 5,
  busyMs: 6,
  /** The chance, now that more has been heard, that the lips were shut `HINDSIGHT` hops before the present. */
  hindsight: 7,
  /** The chance of speech `FORESIGHT` hops after the present, or 0. */
  foresight: 8,
  /** 1 if the window is the last packet's, a moment on. Then only its last moment is sent, in the place of the first. */
  slid: 9,
  window: 10,
} as const;

export const PacketKind = {
  speech: 0,
  /** The evidence is loudness alone. */
  jaw: 1,
  /** The voice was cut off: rest at once. */
  halt: 2,
} as const;

export type PacketSink = (packet: Float64Array) => void;

export const PACKET_SIZE = Packet.window + WINDOW * MOMENT;

export const createPacket = (): Float64Array => new Float64Array(PACKET_SIZE);

/** Where the moments that are sent end. */
export const usedLength = (packet: Float64Array): number =>
  Packet.window + (packet[Packet.slid] ? 1 : packet[Packet.known] | 0) * MOMENT;

/** Makes a packet that has `slid` whole. `last` must be shown every packet of a line, and keeps what the next needs. */
export function restoreWindow(packet: Float64Array, last: Float64Array): void {
  if (packet[Packet.slid]) {
    last.copyWithin(Packet.window, Packet.window + MOMENT);
    for (let i = 0; i < MOMENT; i++) last[PACKET_SIZE - MOMENT + i] = packet[Packet.window + i];
    for (let i = 0; i < Packet.window; i++) last[i] = packet[i];
    packet.set(last);
  } else last.set(packet);
}
