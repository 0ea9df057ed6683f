import { HINDSIGHT, WINDOW } from '../../src/analysis/evidence.js';
import { createPacket, Packet } from '../../src/analysis/packet.js';
import { Frame } from '../../src/blend/frame.js';
import { FrameMaker } from '../../src/blend/frame-maker.js';
import { MODES } from '../../src/blend/modes.js';
import { resolveBlend } from '../../src/blend/options.js';
import { ARTICULATORS } from '../../src/core/articulators.js';
import { VISEMES } from '../../src/core/visemes.js';

/** Each mode, and how many moments of the window it knows. */
export const LISTENING = { ...MODES.listening, known: 3 };
export const SPEAKING = { ...MODES.lookingAhead, known: WINDOW };
export const BOTH_MODES = [
  ['listening', LISTENING],
  ['looking ahead', SPEAKING],
];

/**
 * "aa:10 PP:3" is ten moments of aa and three of PP. A level in dB may follow, as in "aa:10:-35".
 * "PP*0.7+DD*0.3:4" is doubt, and "schwa" and "L" are those phones.
 */
export const momentsOf = (text) =>
  text.split(' ').flatMap((item) => {
    const [mix, count, level = mix === 'sil' ? -60 : -20] = item.split(':');
    const chances = Object.fromEntries(mix.split('+').map((term) => [term.split('*')[0], +(term.split('*')[1] ?? 1)]));
    const { schwa = 0, L = 0, aa = 0, DD = 0 } = chances;
    const visemes = VISEMES.map((name) => ({ ...chances, aa: aa + schwa, DD: DD + L })[name] ?? 0);
    return Array(Number(count)).fill([...visemes, schwa, L, Number(level)]);
  });

/** `hindsight` gives the chance of PP that a moment turns out to have. */
export function* packetsOf(moments, known, hindsight = () => 0) {
  const packet = createPacket();
  for (let now = 0; now < moments.length; now++) {
    packet[Packet.time] = now / 100;
    packet[Packet.known] = Math.min(known, moments.length - now);
    packet[Packet.hindsight] = hindsight(now - HINDSIGHT);
    packet.set(moments.slice(now, now + known).flat(), Packet.window);
    yield packet;
  }
}

/** `edit(packet, hop)` may change each packet before it is blended. */
export function framesOf(text, mode, { hindsight, edit, ...options } = {}) {
  const frames = [];
  const maker = new FrameMaker(resolveBlend(options), mode, (frame) => frames.push(frame.slice()));
  let hop = 0;
  for (const packet of packetsOf(momentsOf(text), mode.known, hindsight)) {
    edit?.(packet, hop++);
    maker.push(packet);
  }
  return frames;
}

/** The curve of each viseme and articulator, by name. */
export function curvesOf(...args) {
  const frames = framesOf(...args);
  const columns = [...VISEMES.entries(), ...ARTICULATORS.map((name, a) => [Frame.mouth + a, name])];
  return Object.fromEntries(columns.map(([at, name]) => [name, frames.map((frame) => frame[at])]));
}

export const peak = (curve, from = 0, to = curve.length) => Math.max(...curve.slice(from, to));
export const largestStep = (curve) => peak(curve.slice(1).map((value, i) => Math.abs(value - curve[i])));
