import { ARTICULATOR_COUNT, ARTICULATORS, BITE, CONTACT, VISEME_MOUTHS } from '../core/articulators.js';
import type { MouthPose } from '../core/pose.js';
import { AA, VISEMES, type Viseme } from '../core/visemes.js';
import { resolveMapping } from './files/parse-mapping.js';
import { resolveTuning } from './files/parse-tuning.js';
import type { Channel, Mapping, Tuning, TuningOptions, Weights } from './mapping.js';
import { ChannelMixer, type MixedChannel } from './mixing/channel-mixer.js';
import { completeRows, type Rows, strongest } from './mixing/neighbours.js';
import { drawsTongue } from './mixing/tongue-drawing.js';
import { createNameFinder, fold } from './names.js';
import type { PresetName } from './presets/index.js';

export interface RigOptions {
  tuning?: TuningOptions | undefined;
  /** The channels that the face has, as the mapping names them. Visemes that need others borrow. Default: all. */
  available?: readonly string[] | undefined;
}

/** Turns poses into the channels of one face. It keeps no state between poses. */
export interface Rig {
  /** The name of the mapping. */
  readonly name: string;
  readonly channels: readonly string[];
  /** The limits of each channel. */
  readonly min: readonly number[];
  readonly max: readonly number[];
  /** What each viseme sets at full weight, after tuning and borrowing. */
  readonly weights: Readonly<Record<Viseme, Weights>>;
  /** The visemes that lack a shape of their own and use their neighbours'. */
  readonly borrowed: readonly Viseme[];
  /** Names in the tuning that this face does not have. */
  readonly unusedTuning: readonly string[];
  /** One value for each of `channels`, in an array that the next call reuses. */
  apply(pose: MouthPose): Float32Array;
}

const isClosure = (viseme: Viseme) => viseme === 'PP' || viseme === 'FF';

/** The tuning's `gain` and `asymmetry`, which leave closures alone. */
function sizeOf(tuning: Tuning, channel: string): number {
  const side = fold(channel).endsWith('left') ? 1 : fold(channel).endsWith('right') ? -1 : 0;
  return (tuning.gain ?? 1) * (1 + side * (tuning.asymmetry ?? 0));
}

function visemeGain(tuning: Tuning, viseme: Viseme, channel: string): number {
  return (tuning.visemes?.[viseme] ?? 1) * (viseme === 'sil' || isClosure(viseme) ? 1 : sizeOf(tuning, channel));
}

/** A set of drawings shows one whole channel for each viseme, and has far fewer than there are visemes. */
function isDrawn({ visemes }: Mapping): boolean {
  const rows = Object.values(visemes).map((row) => Object.entries(row).join());
  return rows.every((row) => /^[^,]*,1$/.test(row)) && new Set(rows).size < rows.length - 2;
}

/** On a face with a channel for each vowel, a consonant made of those channels is only a stand-in. */
function sculptedVisemes({ weights, borrowed }: Rows): number[] {
  const ofVowels = new Set(VISEMES.slice(AA).flatMap((vowel) => Object.keys(weights[vowel])));
  const isStandIn = (viseme: Viseme) =>
    ofVowels.size >= 5 && ofVowels.size <= 6 && Object.keys(weights[viseme]).every((name) => ofVowels.has(name));
  const own = VISEMES.flatMap((viseme, v) => (borrowed.includes(viseme) || (v < AA && isStandIn(viseme)) ? [] : v));
  return own.includes(AA) ? own : [...own, AA];
}

/** The mapping's weights for the articulators, unless the face lacks a channel that they cannot do without. */
function articulatorRows(mapping: Mapping, has: (channel: string) => boolean): Weights[] {
  const lacking = mapping.channels.some(({ name, undoes }) => undoes !== undefined && has(undoes) && !has(name));
  const usable = !lacking || Object.keys(mapping.visemes).length === 0;
  return ARTICULATORS.map((articulator) => (usable && mapping.articulators?.[articulator]) || {});
}

function indexOf(channels: readonly Channel[], name: string): number {
  const exact = channels.findIndex((channel) => channel.name === name);
  const find = createNameFinder([name]);
  return exact >= 0 ? exact : channels.findIndex((channel) => find(channel) === 0);
}

export function compileRig(mapping: Mapping, tuning: Tuning, has: (channel: string) => boolean): Rig {
  const channels = mapping.channels.filter(({ name }) => has(name));
  const mappedCount = channels.length;
  const unused = new Set<string>();

  const correctives = (tuning.correctives ?? []).flatMap(({ channel, when, weight = 1 }) => {
    const absent = when.filter((name) => indexOf(channels, name) < 0);
    if (indexOf(channels, channel) < 0 && !has(channel)) absent.push(channel);
    for (const name of absent) unused.add(name);
    if (absent.length > 0) return [];
    if (indexOf(channels, channel) < 0) channels.push({ name: channel });
    return [{ target: indexOf(channels, channel), sources: when.map((name) => indexOf(channels, name)), weight }];
  });

  const count = channels.length;
  const gains = channels.map(() => 1);
  const min = Float64Array.from(channels, (channel) => channel.min ?? 0);
  const max = Float64Array.from(channels, (channel) => channel.max ?? 1);
  for (const [name, edit] of Object.entries(tuning.channels ?? {})) {
    const index = indexOf(channels, name);
    if (index < 0) {
      unused.add(name);
      continue;
    }
    gains[index] = edit.gain ?? 1;
    min[index] = edit.min ?? Math.min(min[index], edit.max ?? Infinity);
    max[index] = edit.max ?? Math.max(max[index], min[index]);
  }
  for (const corrective of correctives) corrective.weight *= gains[corrective.target];

  const rows = completeRows(mapping, has);
  const moves = articulatorRows(mapping, has);
  const weightIn = (row: Weights, name: string) => (Object.hasOwn(row, name) ? row[name] : 0);
  const unlessEmpty = (weights: number[]) => (weights.some(Boolean) ? Float64Array.from(weights) : undefined);
  const mixed = channels.map(({ name, offset = 0, undoes }, c): MixedChannel => {
    const size = (a: number) => (a === CONTACT || a === BITE ? 1 : sizeOf(tuning, name));
    return {
      byViseme: unlessEmpty(
        VISEMES.map((v) => weightIn(rows.weights[v], name) * gains[c] * visemeGain(tuning, v, name)),
      ),
      byArticulator: unlessEmpty(moves.map((row, a) => weightIn(row, name) * size(a))),
      gain: gains[c],
      offset,
      min: min[c],
      max: max[c],
      undoes: channels.findIndex((other) => other.name === undoes),
    };
  });
  const wholeShape = (v: number): Weights => {
    const entries = mixed.map(({ byViseme, byArticulator, gain, min }, c) => {
      const moved = byArticulator?.reduce(
        (sum, weight, a) => sum + weight * VISEME_MOUTHS[v * ARTICULATOR_COUNT + a],
        0,
      );
      return [channels[c].name, byViseme?.[v] ?? (moved ? Math.max(min, moved * gain) : 0)] as const;
    });
    return Object.fromEntries(entries.filter(([, weight]) => weight !== 0));
  };
  const weights = Object.fromEntries(VISEMES.map((viseme, v) => [viseme, wholeShape(v)])) as Record<Viseme, Weights>;
  const drawn = isDrawn(mapping);
  const drawings = Object.fromEntries(VISEMES.map((viseme) => [viseme, strongest(weights[viseme])]));
  const mixer = new ChannelMixer({
    channels: mixed,
    visemeGains: Float64Array.from(VISEMES, (viseme) => tuning.visemes?.[viseme] ?? 1),
    sculpted: drawn ? undefined : sculptedVisemes(rows),
    drawsTongue: drawn && drawsTongue(drawings as Record<Viseme, string>),
  });

  const values = new Float32Array(count);
  const maxTotal = mapping.maxTotal ?? Infinity;

  function apply(pose: MouthPose): Float32Array {
    mixer.mix(pose, values);
    let total = 0;
    for (let c = 0; c < mappedCount; c++) total += values[c];
    if (total > maxTotal) {
      for (let c = 0; c < mappedCount; c++)
        values[c] = Math.max(min[c], Math.min(max[c], (values[c] * maxTotal) / total));
    }
    for (let i = 0; i < correctives.length; i++) {
      const { target, sources, weight } = correctives[i];
      let product = weight;
      for (let s = 0; s < sources.length; s++) product *= values[sources[s]];
      values[target] = Math.max(min[target], Math.min(max[target], values[target] + product));
    }
    return values;
  }

  return {
    name: mapping.name,
    channels: channels.map(({ name }) => name),
    min: [...min],
    max: [...max],
    weights,
    borrowed: Object.keys(mapping.visemes).length > 0 ? rows.borrowed : [],
    unusedTuning: [...unused],
    apply,
  };
}

/** A rig for a preset or a mapping of your own, for engines that have no binding. */
export function createRig(mapping: PresetName | Mapping, { tuning, available }: RigOptions = {}): Rig {
  return compileRig(resolveMapping(mapping), resolveTuning(tuning), (name) => available?.includes(name) ?? true);
}
