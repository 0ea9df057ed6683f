import { checkStyle, STYLES, type Style } from '../../blend/options.js';
import { ARTICULATORS } from '../../core/articulators.js';
import { checkRange } from '../../core/checks.js';
import { quote } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import type { Seconds } from '../../core/units.js';
import { VISEMES, type Viseme, visemeNamed } from '../../core/visemes.js';
import { EMOTION_NAMES } from '../../face/emotions.js';
import type { JsonNode } from '../../io/json-node.js';
import { toNumber } from '../../io/lines.js';
import type { TrackFormat } from '../format.js';
import type { CurveOptions } from '../frames.js';
import { SHAPE_SETS, shapesOf } from '../shapes.js';
import { thinCurve } from '../thin.js';
import {
  type Curve,
  type Edit,
  type EmotionCue,
  finishTrack,
  type HeldCues,
  ownMouthCurves,
  type Span,
  type Track,
  toThousandth,
} from '../track.js';
import { addWord, checkOrder, KeyList, readSpan, readTime, trackOfCues } from './reading.js';

const FORMAT = 'lipstream.track';

const KEYS_AT_ONCE = 1024;
const CLOSURES = ['PP', 'FF', 'contact', 'bite'];

const milliseconds = (seconds: Seconds) => Math.round(seconds * 1000);

/** Pairs of whole numbers: ticks since the key before, and the weight in thousandths. */
function packCurve({ times, values }: Curve, tick: number): string {
  const parts: string[] = [];
  for (let from = 0; from < times.length; from += KEYS_AT_ONCE) {
    const numbers: number[] = [];
    for (let i = from; i < Math.min(from + KEYS_AT_ONCE, times.length); i++) {
      numbers.push((milliseconds(times[i]) - milliseconds(times[i - 1] ?? 0)) / tick, Math.round(values[i] * 1000));
    }
    parts.push(numbers.join(','));
  }
  return `[${parts.join(',')}]`;
}

/** Baked keys lie on a grid of 10 ms, which saves a digit on each. */
function tickOf({ curves, mouth = {}, level }: Track): number {
  const onGrid = (curve: Curve | undefined) => curve?.times.every((time) => milliseconds(time) % 10 === 0) ?? true;
  return [...Object.values(curves), ...Object.values(mouth), level].every(onGrid) ? 10 : 1;
}

function block(open: string, lines: string[], close: string): string {
  return lines.length > 0 ? `${open}\n    ${lines.join(',\n    ')}\n  ${close}` : open + close;
}

/** One item a line, for people who edit the file and for version control. */
function spanList(spans: readonly Span[]): string {
  const lines = spans.map(({ start, end, ...rest }) =>
    JSON.stringify({ start: toThousandth(start), end: toThousandth(end), ...rest }),
  );
  return block('[', lines, ']');
}

function writeLipstream(track: Track, { tolerance, style = track.style }: CurveOptions): string {
  if (tolerance !== undefined) checkRange('tolerance', tolerance, 0, 0.5);
  const tick = tickOf(track);
  const packAll = (names: readonly string[], curves: Partial<Record<string, Curve>>) => {
    const lines = names.flatMap((name) => {
      const curve = curves[name];
      if (!curve) return [];
      const thinned = tolerance === undefined ? curve : thinCurve(curve, tolerance, CLOSURES.includes(name));
      return `"${name}": ${packCurve(thinned, tick)}`;
    });
    return block('{', lines, '}');
  };
  const { held, speech, level, emotions } = track;
  // Articulators that were made in another style are left out, and whoever plays the file makes them anew.
  const mouth = (style ?? 'natural') === (track.style ?? 'natural') ? ownMouthCurves(track) : undefined;
  const fields = {
    format: `"${FORMAT}"`,
    version: 1,
    audio: JSON.stringify(track.audio),
    duration: toThousandth(track.duration),
    edits: spanList(track.edits),
    words: spanList(track.words),
    emotions:
      emotions &&
      block(
        '[',
        emotions.map((cue) => JSON.stringify(cue)),
        ']',
      ),
    speech: speech && spanList(speech),
    shapes: held && `"${held.set}"`,
    openEnded: held?.openEnded || undefined,
    cues: held && spanList(held.cues),
    style: style && JSON.stringify(checkStyle(style)),
    tick,
    curves: packAll(VISEMES, track.curves),
    mouth: mouth && packAll(ARTICULATORS, mouth),
    level: level && packCurve(level, tick),
  };
  const lines = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `  "${key}": ${value}`));
  return `{\n${lines.join(',\n')}\n}\n`;
}

function unpackCurve(node: JsonNode, tick: number): Curve {
  const numbers = node.list();
  if (numbers.length % 2 === 1) node.fail('a curve is pairs of a step and a weight, and this one lacks a number.');
  const keys = new KeyList();
  let elapsed = 0;
  for (let i = 0; i < numbers.length; i += 2) {
    const place = { fail: (cause: string) => node.item(i).fail(cause) };
    const step = toNumber(numbers[i]);
    if (Number.isNaN(step)) node.item(i).refuse('a number of ticks');
    elapsed += step * tick;
    keys.add(readTime(elapsed, place, 1000), numbers[i + 1], place, 1000);
  }
  return { times: keys.times, values: keys.values };
}

const spanOf = (node: JsonNode) => readSpan(node.get('start').value, node.get('end').value, node);
const itemsOf = (node: JsonNode) => (node.present ? node.items() : []);

const readViseme = (name: string, place: JsonNode): Viseme =>
  visemeNamed(name.trim()) ?? place.fail(`unknown viseme ${quote(name)}. Use ${VISEMES.join(' ')}.`);

/** People add edits in any order. */
function readEdits(list: JsonNode): Edit[] {
  const found = Array.from(itemsOf(list), (node) => {
    return { node, edit: { ...spanOf(node), viseme: readViseme(node.get('viseme').text(), node) } };
  }).sort((a, b) => a.edit.start - b.edit.start);
  return found.map(({ node, edit }, i) => {
    if (edit.end === edit.start) node.fail('this edit lasts no time. Give it an end after its start, in seconds.');
    if (edit.start < found[i - 1]?.edit.end) node.fail('this edit overlaps another. Shorten one of the two.');
    return edit;
  });
}

function readSpeech(list: JsonNode): Span[] {
  let end = 0;
  return Array.from(list.items(), (node) => {
    const span = spanOf(node);
    checkOrder(end, span.start, node);
    end = span.end;
    return span;
  });
}

function readHeld(root: JsonNode, duration: Seconds): HeldCues {
  const named = root.get('shapes');
  const set =
    SHAPE_SETS.find((name) => name === named.text().toLowerCase()) ?? named.refuse(`one of ${SHAPE_SETS.join(', ')}`);
  const raw = Array.from(root.get('cues').items(), (node) => ({
    ...spanOf(node),
    shape: node.get('shape').text(),
    place: node,
  }));
  const cues = trackOfCues(raw, shapesOf(set), duration).held?.cues ?? [];
  return { set, cues, openEnded: root.get('openEnded').value === true };
}

function oneOf<T extends string>(name: string, choices: readonly T[], noun: string, place: JsonNode): T {
  const found = choices.find((choice) => choice.toLowerCase() === name.trim().toLowerCase());
  return found ?? place.fail(`unknown ${noun} ${quote(name)}. Use ${choices.join(' ')}.`);
}

function readMouth(mouth: JsonNode, tick: number): Track['mouth'] {
  const curves = mouth
    .entries()
    .map(([name, node]) => [oneOf(name, ARTICULATORS, 'articulator', node), unpackCurve(node, tick)]);
  return Object.fromEntries(curves);
}

function readEmotions(list: JsonNode): EmotionCue[] {
  return Array.from(list.items(), (node) => ({
    start: readTime(node.get('start').value, node),
    emotion: oneOf(node.get('emotion').text(), EMOTION_NAMES, 'emotion', node),
  })).sort((a, b) => a.start - b.start);
}

function readLipstream(root: JsonNode): Track {
  root.versionOf(FORMAT, 1);
  if (!root.get('duration').present) root.get('duration').refuse('a number of seconds');
  if (!root.get('curves').present && !root.get('cues').present) root.get('curves').refuse('an object');
  const duration = readTime(root.get('duration').value, root.get('duration'));
  const tick = toNumber(root.get('tick').value ?? 1);
  if (!(tick > 0)) root.get('tick').refuse('a number of milliseconds');
  const curves = root
    .get('curves')
    .entries()
    .map(([name, node]) => [readViseme(name, node), unpackCurve(node, tick)]);
  const words: TimedWord[] = [];
  for (const node of itemsOf(root.get('words'))) addWord(words, node.get('text').text(), spanOf(node), node);
  return finishTrack({
    duration,
    curves: Object.fromEntries(curves),
    mouth: root.optional('mouth', (node) => readMouth(node, tick)),
    style: root.optional('style', (node) => oneOf(node.text(), Object.keys(STYLES) as Style[], 'style', node)),
    level: root.optional('level', (node) => unpackCurve(node, tick)),
    speech: root.optional('speech', readSpeech),
    held: root.optional('cues', () => readHeld(root, duration)),
    words,
    emotions: root.optional('emotions', readEmotions),
    edits: readEdits(root.get('edits')),
    audio: root.optional('audio', (node) => node.text()),
  });
}

export const lipstreamTrack: TrackFormat = {
  label: 'lipstream track',
  suffix: '.lipstream.json',
  mimeType: 'application/json',
  options: ['style', 'tolerance'],
  fit: (file) => file.states(FORMAT),
  read: ({ json }) => readLipstream(json),
  write: writeLipstream,
};
