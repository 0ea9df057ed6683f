import { Engine } from '../src/analysis/engine.js';
import { FULL_LOOK_AHEAD, LIVE_LOOK_AHEAD } from '../src/analysis/evidence.js';
import { Listener } from '../src/analysis/listener.js';
import { loadModel } from '../src/analysis/load-model.js';
import { Packet } from '../src/analysis/packet.js';
import { Blender } from '../src/blend/blender.js';
import { type ModeName, resolveBlend } from '../src/blend/options.js';
import type { BlenderTuning } from '../src/blend/tuning.js';
import { FRAME, RATE } from './contenders/contender.js';

const engine = Engine.for(await loadModel());

/** For each mode, the hops that it waits, and the hops after its moment at which a packet's blend is on screen. */
export const TIMES: Record<ModeName, { lookAhead: number; shownAfter: number }> = {
  listening: { lookAhead: LIVE_LOOK_AHEAD, shownAfter: LIVE_LOOK_AHEAD + 2 },
  lookingAhead: { lookAhead: FULL_LOOK_AHEAD, shownAfter: -1 },
};

/** What the analysis sends with this look-ahead: a packet about each 10 ms of the audio. */
export function packetsOf(audio: Float32Array, lookAhead: number): Float64Array[] {
  const packets: Float64Array[] = [];
  const listener: Listener = new Listener(engine, RATE, (packet) => {
    const { tape } = listener.analyser;
    tape.readForesight(tape.length - 1 - lookAhead, packet, Packet.foresight);
    packets.push(packet.slice());
  });
  listener.lookAhead = lookAhead;
  listener.push([audio], audio.length);
  listener.push([], lookAhead * FRAME);
  return packets.slice(lookAhead);
}

export function blend(
  packets: readonly Float64Array[],
  tuning: BlenderTuning,
): { weights: Float64Array; reach: number }[] {
  const blender = new Blender(resolveBlend({}), tuning);
  return packets.map((packet) => {
    blender.step(packet);
    return { weights: blender.weights.slice(), reach: blender.reach };
  });
}
