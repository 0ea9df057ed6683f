import { fileError, quote } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import type { Seconds } from '../../core/units.js';
import type { Viseme } from '../../core/visemes.js';
import { toNumber } from '../../io/lines.js';
import type { ReadContext } from '../format.js';
import { mergeCues } from '../hold.js';
import { guessShapes, type Shapes, shapesOf } from '../shapes.js';
import {
  type Cue,
  type Curve,
  clamp01,
  emptyTrack,
  MAX_DURATION,
  type ShapeSet,
  type Span,
  type Track,
  toThousandth,
} from '../track.js';

/** A spot in a file, which can refuse the file in its own name. */
export interface Place {
  fail(cause: string): never;
}

export function atLine(name: string, line: number | undefined): Place {
  return {
    fail(cause) {
      throw fileError(name, line, cause);
    },
  };
}

/** Seconds, from a count of `1 / perSecond` seconds. */
export function readTime(value: unknown, place: Place, perSecond = 1): number {
  const time = toNumber(value) / perSecond;
  if (Number.isNaN(time)) place.fail(`expected a time, but found ${quote(value)}.`);
  if (time < 0) place.fail(`the time ${quote(value)} is negative. Times count from the start of the audio.`);
  if (time > MAX_DURATION) place.fail(`the time ${quote(value)} is past the limit of 24 hours. Check its unit.`);
  return toThousandth(time) + 0;
}

export function checkOrder(before: number, time: Seconds, place: Place): void {
  if (time < before) place.fail(`time goes backwards, from ${before} s to ${time} s. Put the times in order.`);
}

export function readSpan(start: unknown, end: unknown, place: Place, perSecond = 1): Span {
  const span = { start: readTime(start, place, perSecond), end: readTime(end, place, perSecond) };
  checkOrder(span.start, span.end, place);
  return span;
}

export function addWord(words: TimedWord[], text: string, span: Span, place: Place): void {
  checkOrder(words.at(-1)?.start ?? 0, span.start, place);
  words.push({ text, ...span });
}

/** Collects the keys of a curve. Of two keys in one millisecond, the later counts. */
export class KeyList implements Curve {
  readonly times: number[] = [];
  readonly values: number[] = [];

  add(time: Seconds, value: unknown, place: Place, full = 1): void {
    const { times, values } = this;
    const weight = toNumber(value) / full;
    if (!(weight > -0.005 && weight < 1.005))
      place.fail(`expected a weight from 0 to ${full}, but found ${quote(value)}.`);
    checkOrder(times.at(-1) ?? 0, time, place);
    const at = times.at(-1) === time ? times.length - 1 : times.length;
    times[at] = time;
    values[at] = toThousandth(clamp01(weight));
  }
}

export function chooseShapes(names: readonly string[], usual: ShapeSet, context: Pick<ReadContext, 'shapes'>): Shapes {
  return context.shapes ? shapesOf(context.shapes) : guessShapes(names, usual);
}

export function readChannelName(name: string, shapes: Shapes, place: Place): Viseme {
  const shape = shapes.find(name);
  if (shape !== undefined) return shapes.visemeOf(shape);
  const cure = "A rig's morphs cannot be turned back into visemes, so convert from a file written without a rig.";
  return place.fail(`unknown channel ${quote(name)}. Use ${shapes.names.join(' ')}. ${cure}`);
}

export function trackOfCurves(keys: ReadonlyMap<Viseme, Curve>, duration = 0): Track {
  const curves = [...keys].filter(([, { times }]) => times.length > 0);
  return {
    ...emptyTrack(Math.max(duration, ...curves.map(([, { times }]) => times[times.length - 1]))),
    curves: Object.fromEntries(curves.map(([viseme, { times, values }]) => [viseme, { times, values }])),
  };
}

/** A cue as a file gives it. Without `end`, it lasts until the next one. */
export interface RawCue {
  readonly start: Seconds;
  readonly end?: Seconds | undefined;
  readonly shape: string;
  readonly place: Place;
}

/** How long a last cue stays when neither the file nor the audio ends it. */
const LAST_CUE = 0.1;

/** Checks the cues, fills the gaps with rest, and ends them at `duration`. */
export function trackOfCues(raw: readonly RawCue[], shapes: Shapes, duration: Seconds | undefined): Track {
  const cues: Cue[] = [];
  let time = 0;
  let openEnded = false;
  raw.forEach(({ start, end, shape: name, place }, i) => {
    const shape = shapes.find(name) ?? place.fail(`unknown shape ${quote(name)}. Use ${shapes.names.join(' ')}.`);
    checkOrder(raw[i - 1]?.end ?? raw[i - 1]?.start ?? 0, start, place);
    cues.push({ start: time, end: start, shape: shapes.rest });
    const stated = end ?? raw[i + 1]?.start;
    openEnded = stated === undefined && shape !== shapes.rest && duration === undefined;
    time = stated ?? duration ?? Math.min(MAX_DURATION, toThousandth(start + (openEnded ? LAST_CUE : 0)));
    cues.push({ start, end: time, shape });
  });
  const end = toThousandth(duration ?? time);
  cues.push({ start: time, end, shape: shapes.rest });
  const within = cues.filter(({ start }) => start < end).map((cue) => ({ ...cue, end: Math.min(cue.end, end) }));
  return { ...emptyTrack(end), held: { set: shapes.set, cues: mergeCues(within), openEnded } };
}

const GROUPED = /^[1-9]\d{0,2}(?:([,. '’\u00a0\u202f])\d{3})(?:\1\d{3})*$/;

/**
 * Takes the thousands marks out of a column of milliseconds. "16,667" may be a decimal instead, so it takes a column
 * in which every other time is a whole number below 1000, and which then runs in order.
 */
export function withoutGrouping(times: readonly string[]): readonly string[] {
  const plain = times.map((time) => (GROUPED.test(time) ? time.replace(/\D/g, '') : time));
  const fits = (time: string, i: number) =>
    (GROUPED.test(time) || /^\d{1,3}$/.test(time)) && Number(plain[i]) >= Number(plain[i - 1] ?? 0);
  return times.every(fits) ? plain : times;
}
