import type { GlbWriter } from '../../avatars/gltf/glb-writer.js';
import { layersOf } from '../actor.js';
import { type CurveOptions, toChannelCurves } from '../frames.js';
import type { Curve, Track } from '../track.js';
import { turnPuppet } from './puppet.js';

/** Several values at each of some times. */
export interface Keys {
  readonly times: Float32Array;
  readonly values: Float32Array;
}

/** Times must rise strictly even as 32-bit floats. */
function keyTimes(curves: readonly Curve[]): Float32Array {
  const all = Float32Array.from(curves.flatMap(({ times }) => times)).sort();
  return all.filter((time, i) => time !== all[i - 1]);
}

/** Writes the curve's value at each time to every `stride`th place of `out`. */
function resample({ times, values }: Curve, at: Float32Array, out: Float32Array, stride: number): void {
  let key = 0;
  at.forEach((time, i) => {
    while (key < times.length - 2 && Math.fround(times[key + 1]) <= time) key++;
    const from = Math.fround(times[key]);
    const length = Math.fround(times[key + 1]) - from;
    const share = length > 0 ? (time - from) / length : 1;
    out[i * stride] = values[key] * (1 - share) + values[key + 1] * share;
  });
}

/** The curves side by side, with a key wherever any has one. A gap in the list stays 0. */
export function interleave(curves: readonly (Curve | undefined)[]): Keys {
  const times = keyTimes(curves.filter((curve) => curve !== undefined));
  const values = new Float32Array(times.length * curves.length);
  for (const [c, curve] of curves.entries()) if (curve) resample(curve, times, values.subarray(c), curves.length);
  return { times, values };
}

/** Quaternions for the head or the eyes of a character that faces +Z, if that layer moves. */
export function turnKeys(track: Track, layer: 'head' | 'gaze', options: CurveOptions, gain = 1): Keys | undefined {
  const puppet = turnPuppet(layer, layersOf(options.perform));
  if (puppet.channels.length === 0) return undefined;
  const [yaw, pitch, roll] = toChannelCurves(track, puppet, options);
  const { times, values } = interleave([pitch, yaw, roll, undefined]);
  for (let at = 0; at < values.length; at += 4) {
    const [x, y, z] = [-values[at], values[at + 1], -values[at + 2]].map((degrees) => (gain * degrees * Math.PI) / 180);
    const size = Math.hypot(x, y, z);
    const sine = size > 0 ? Math.sin(size / 2) / size : 0;
    values.set([x * sine, y * sine, z * sine, Math.cos(size / 2)], at);
  }
  return { times, values };
}

const TYPES = { weights: 'SCALAR', translation: 'VEC3', rotation: 'VEC4' } as const;

export interface ClipChannel {
  readonly nodes: readonly number[];
  readonly path: keyof typeof TYPES;
  readonly keys: Keys;
}

export function addClip(glb: GlbWriter, name: string, channels: readonly ClipChannel[]): void {
  glb.json.animations ??= [];
  glb.json.animations.push({
    name,
    samplers: channels.map(({ path, keys: { times, values } }) => ({
      input: glb.add(times, 'SCALAR', { min: [times[0]], max: [times[times.length - 1]] }),
      output: glb.add(values, TYPES[path]),
    })),
    channels: channels.flatMap(({ nodes, path }, sampler) =>
      nodes.map((node) => ({ sampler, target: { node, path } })),
    ),
  });
}
