import { CURVE_OPTIONS, type TrackFormat } from '../format.js';
import { type CurveOptions, type NamedCurve, toChannelCurves } from '../frames.js';
import type { Track } from '../track.js';

const FLOAT = 5126;
const VERTEX_DATA = 34962;
const CLIP = 'lipsync';
const VRM_PRESETS =
  'aa ih ou ee oh happy angry sad relaxed surprised neutral blink blinkLeft blinkRight lookUp lookDown lookLeft lookRight';

/** Collects float accessors and packs them with a document into one binary glTF file. */
class Glb {
  readonly #arrays: Float32Array[] = [];
  readonly #accessors: object[] = [];
  readonly #views: object[] = [];
  #length = 0;

  /** Returns the accessor's index. */
  add(data: Float32Array, type: 'SCALAR' | 'VEC3', bounds?: { min: number[]; max: number[] }): number {
    const target = bounds && type === 'VEC3' ? VERTEX_DATA : undefined;
    const bufferView =
      this.#views.push({ buffer: 0, byteOffset: this.#length, byteLength: data.byteLength, target }) - 1;
    this.#arrays.push(data);
    this.#length += data.byteLength;
    const count = data.length / (type === 'VEC3' ? 3 : 1);
    return this.#accessors.push({ bufferView, componentType: FLOAT, count, type, ...bounds }) - 1;
  }

  addTimes(times: Float32Array): number {
    return this.add(times, 'SCALAR', { min: [times[0]], max: [times[times.length - 1]] });
  }

  pack(document: { nodes: object[] } & Record<string, unknown>): Uint8Array<ArrayBuffer> {
    const json = new TextEncoder().encode(
      JSON.stringify({
        asset: { version: '2.0', generator: 'lipstream' },
        scene: 0,
        scenes: [{ nodes: document.nodes.map((_, index) => index) }],
        ...document,
        accessors: this.#accessors,
        bufferViews: this.#views,
        buffers: [{ byteLength: this.#length }],
      }),
    );
    const jsonLength = Math.ceil(json.length / 4) * 4;
    const bytes = new Uint8Array(28 + jsonLength + this.#length);
    const view = new DataView(bytes.buffer);
    const writeHead = (at: number, words: number[]) => {
      for (const [i, word] of words.entries()) view.setUint32(at + 4 * i, word, true);
    };
    const tag = (name: string) => new DataView(new TextEncoder().encode(name).buffer).getUint32(0, true);
    writeHead(0, [tag('glTF'), 2, bytes.length, jsonLength, tag('JSON')]);
    bytes.fill(0x20, 20, 20 + jsonLength).set(json, 20);
    writeHead(20 + jsonLength, [this.#length, tag('BIN\0')]);
    let at = 28 + jsonLength;
    for (const array of this.#arrays) {
      for (let i = 0; i < array.length; i++, at += 4) view.setFloat32(at, array[i], true);
    }
    return bytes;
  }
}

/** Times must rise strictly even as 32-bit floats. */
function keyTimes(curves: readonly NamedCurve[]): Float32Array {
  const all = Float32Array.from(curves.flatMap(({ times }) => times)).sort();
  return all.filter((time, i) => time !== all[i - 1]);
}

/** Writes the curve's value at each time to every `stride`th place of `out`. */
function resample({ times, values }: NamedCurve, at: Float32Array, out: Float32Array, stride: number): void {
  let key = 0;
  at.forEach((time, i) => {
    while (key < times.length - 2 && Math.fround(times[key + 1]) <= time) key++;
    const from = Math.fround(times[key]);
    const length = Math.fround(times[key + 1]) - from;
    const share = length > 0 ? (time - from) / length : 1;
    out[i * stride] = values[key] * (1 - share) + values[key + 1] * share;
  });
}

/** A weights channel needs a mesh with morph targets, so a triangle stands in for the face and carries their names. */
function writeGltf(track: Track, options: CurveOptions): Uint8Array<ArrayBuffer> {
  const curves = toChannelCurves(track, { ...options, rig: options.rig ?? 'oculus' });
  const times = keyTimes(curves);
  const weights = new Float32Array(times.length * curves.length);
  for (const [index, curve] of curves.entries()) resample(curve, times, weights.subarray(index), curves.length);

  const glb = new Glb();
  const size = Math.fround(0.01);
  const origin = [0, 0, 0];
  const corners = glb.add(Float32Array.of(0, 0, 0, size, 0, 0, 0, size, 0), 'VEC3', {
    min: origin,
    max: [size, size, 0],
  });
  const still = glb.add(new Float32Array(9), 'VEC3', { min: origin, max: origin });
  const primitive = { attributes: { POSITION: corners }, targets: curves.map(() => ({ POSITION: still })) };
  const sampler = { input: glb.addTimes(times), output: glb.add(weights, 'SCALAR') };
  return glb.pack({
    nodes: [{ name: 'Mouth', mesh: 0 }],
    meshes: [{ name: 'Mouth', primitives: [primitive], extras: { targetNames: curves.map(({ name }) => name) } }],
    animations: [{ name: CLIP, samplers: [sampler], channels: [{ sampler: 0, target: { node: 0, path: 'weights' } }] }],
  });
}

/** Each expression is a node whose X translation is its weight. */
function writeVrma(track: Track, options: CurveOptions): Uint8Array<ArrayBuffer> {
  const curves = toChannelCurves(track, { ...options, rig: options.rig ?? 'vrm' });
  const glb = new Glb();
  const samplers = curves.map((curve) => {
    const times = keyTimes([curve]);
    const translations = new Float32Array(times.length * 3);
    resample(curve, times, translations, 3);
    return { input: glb.addTimes(times), output: glb.add(translations, 'VEC3') };
  });
  const channels = curves.map((_, node) => ({ sampler: node, target: { node, path: 'translation' } }));
  const group = (preset: boolean) => {
    const entries = curves.flatMap(({ name }, node) =>
      VRM_PRESETS.split(' ').includes(name) === preset ? [[name, { node }]] : [],
    );
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return glb.pack({
    nodes: curves.map(({ name }) => ({ name })),
    animations: [{ name: CLIP, samplers, channels }],
    extensionsUsed: ['VRMC_vrm_animation'],
    extensions: {
      VRMC_vrm_animation: { specVersion: '1.0', expressions: { preset: group(true), custom: group(false) } },
    },
  });
}

export const gltf: TrackFormat = {
  label: 'glTF morph animation',
  suffix: '.glb',
  mimeType: 'model/gltf-binary',
  options: CURVE_OPTIONS,
  write: writeGltf,
};

export const vrma: TrackFormat = { ...gltf, label: 'VRM animation', suffix: '.vrma', write: writeVrma };
