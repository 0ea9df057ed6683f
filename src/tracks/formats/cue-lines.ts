import { fileError, quote } from '../../core/errors.js';
import type { Seconds } from '../../core/units.js';
import { contentLines, toNumber } from '../../io/lines.js';
import { type CueOptions, createPicker, toCues } from '../cues.js';
import { CUE_OPTIONS, Fit, type ReadContext, type TrackFormat } from '../format.js';
import type { Track } from '../track.js';
import { inKnownShapes, isProject, readProject } from './papagayo.js';
import { atLine, chooseShapes, type Place, type RawCue, readTime, trackOfCues, withoutGrouping } from './reading.js';

type LineFormat = 'rhubarb-tsv' | 'cues' | 'dat';

const DAT_HEADER = 'MohoSwitch1';
const MAX_LINE = 1000;
const COLUMN_TITLES = /^"?(time|start|frame|ms|milli|seconds)/i;
const CUE_LINE = /^([+-]?[\d.][\d.,]*?(?:e[+-]?\d+)?)[\s,;|]+([^\s\d,;|.][^\s,;|]*)[\s,;|]*$/i;

/** Rounded up, so that a reader who multiplies by the frame rate and truncates finds the right frame. */
export function inUnits(seconds: Seconds, perSecond: number): number {
  return Math.ceil(seconds * perSecond - 1e-6) + 0;
}

export function twoDecimals(seconds: Seconds): string {
  return (inUnits(seconds, 100) / 100).toFixed(2);
}

/** A line per cue, and one that puts the mouth to rest at the end. */
function cueLines(
  track: Track,
  options: CueOptions,
  line: (time: Seconds, shape: string) => string,
  closed = true,
): string {
  const cues = toCues(track, options);
  const marks = cues.map(({ start, shape }) => ({ start, shape }));
  if (closed || cues.length === 0)
    marks.push({ start: cues.at(-1)?.end ?? 0, shape: createPicker(options).shapes.sil });
  return marks.map(({ start, shape }) => `${line(start, shape.replace(/[\t\r\n]+/g, ' '))}\n`).join('');
}

/** Rhubarb's formats have its letters and a 10 ms grid. */
export function rhubarbDefaults(options: CueOptions): CueOptions {
  return { ...options, rig: options.rig ?? 'rhubarb', fps: options.fps ?? 100 };
}

function writeTsv(track: Track, options: CueOptions): string {
  return cueLines(track, rhubarbDefaults(options), (time, shape) => `${twoDecimals(time)}\t${shape}`);
}

function writeCues(track: Track, options: CueOptions): string {
  const line = (time: Seconds, shape: string) => `${inUnits(time, 1000)} ${shape}`;
  return cueLines(track, { ...options, rig: options.rig ?? 'rhubarb' }, line, !track.held?.openEnded);
}

function writeDat(track: Track, options: CueOptions): string {
  const { rig = 'preston-blair', fps = 24 } = options;
  const line = (time: Seconds, shape: string) => `${1 + Math.round(time * fps)} ${shape}`;
  return `${DAT_HEADER}\n${cueLines(track, { ...options, rig, fps }, line)}`;
}

/** Drops a comment at the end, and the quotes that a spreadsheet adds. */
function bare(line: string): string {
  return line
    .slice(0, MAX_LINE)
    .replace(/\s(#|\/\/).*/, '')
    .replaceAll('"', '')
    .trim();
}

/** For a file with no telling name. Rhubarb writes a tab and decimals; `.cues` has neither. */
export function guessLineFormat(text: string): 'rhubarb-tsv' | 'cues' | 'words' | undefined {
  let format: 'cues' | undefined;
  for (const line of contentLines(text)) {
    const cue = CUE_LINE.exec(bare(line.text));
    if (cue && (/[.,]/.test(cue[1]) || line.text.includes('\t'))) return 'rhubarb-tsv';
    if (cue) format = 'cues';
    else if (!format && /^\d+\s+\d+\s+\S/.test(line.text)) return 'words';
    else if (!COLUMN_TITLES.test(line.text)) break;
  }
  return format;
}

function readStart(value: string, format: LineFormat, place: Place, fps: number): number {
  if (format === 'rhubarb-tsv') return readTime(value, place);
  const count = toNumber(value);
  // "1.200" could be seconds, or milliseconds with a thousands mark.
  if (!Number.isInteger(count) || /[.,]\d{3}/.test(value)) {
    place.fail(`expected ${format === 'dat' ? 'a frame number' : 'whole milliseconds'}, but found ${quote(value)}.`);
  }
  // Frames count from 1. Tools that start a file at frame 0 or -1 mean the first frame too.
  return format === 'dat'
    ? readTime(count < -1 ? count : Math.max(0, count - 1), place, fps)
    : readTime(value, place, 1000);
}

/** The format whose unit a column's title names, if it names one. */
function unitOf(titles: string): LineFormat | undefined {
  const title = titles.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ');
  if (/\b(ms|msecs?|milliseconds?)\b/i.test(title)) return 'cues';
  return /^frame/i.test(title) ? 'dat' : /\b(s|secs?|seconds?)\b/i.test(title) ? 'rhubarb-tsv' : undefined;
}

function readRawCues(text: string, format: LineFormat, { name, fps }: ReadContext): RawCue[] {
  const rows: { time: string; shape: string; place: Place }[] = [];
  let stated: LineFormat | undefined;
  for (const line of contentLines(text)) {
    const content = bare(line.text);
    const isTitle = rows.length === 0 && (COLUMN_TITLES.test(content) || /^MohoSwitch1\W*$/i.test(content));
    if (isTitle) stated = unitOf(content) ?? stated;
    if (isTitle || /^[\s,;]*$/.test(content)) continue;
    const place: Place = atLine(name, line.number);
    const [, time, shape] =
      CUE_LINE.exec(content) ??
      place.fail(`expected a time and a shape, but found ${quote(line.text)}. Is the line cut off?`);
    // Papagayo writes a rest one frame after the shape that follows it.
    const before = rows.at(-1);
    const early = Number(before?.time) - Number(time);
    if (format === 'dat' && before?.shape === 'rest' && early > 0 && early <= 2) rows.pop();
    rows.push({ time, shape, place });
  }
  const times = stated === 'cues' ? withoutGrouping(rows.map(({ time }) => time)) : undefined;
  return rows.map(({ time, shape, place }, i) => {
    return {
      start: times ? readTime(times[i], place, 1000) : readStart(time, stated ?? format, place, fps),
      shape,
      place,
    };
  });
}

function readCueLines(text: string, format: LineFormat, context: ReadContext): Track {
  const written = readRawCues(text, format, context);
  if (written.length === 0) throw fileError(context.name, undefined, 'it holds no cues. Export it again.');
  const names = written.map(({ shape }) => shape);
  const { cues: raw, shapes } =
    format === 'dat'
      ? inKnownShapes(written, context)
      : { cues: written, shapes: chooseShapes(names, 'rhubarb', context) };
  const last = raw[raw.length - 1];
  // Without its shape X, Rhubarb marks the end with A.
  const endsOnA = format !== 'cues' && shapes.set === 'rhubarb' && shapes.find(last.shape) === 'A';
  if (endsOnA && !raw.some(({ shape }) => shapes.find(shape) === 'X'))
    raw[raw.length - 1] = { ...last, end: last.start };
  return trackOfCues(raw, shapes, context.duration);
}

export const rhubarbTsv: TrackFormat = {
  label: 'Rhubarb TSV',
  suffix: '.tsv',
  mimeType: 'text/tab-separated-values',
  options: CUE_OPTIONS,
  fit: ({ text }, named) => (named ? Fit.sharedSuffix : guessLineFormat(text) === 'rhubarb-tsv' ? Fit.rows : Fit.none),
  read: ({ text, context }) => readCueLines(text, 'rhubarb-tsv', context),
  write: writeTsv,
};

export const cues: TrackFormat = {
  label: 'Shape cues in milliseconds',
  suffix: '.cues',
  mimeType: 'text/plain',
  options: CUE_OPTIONS,
  fit: ({ text }, named) => (named ? Fit.ownSuffix : guessLineFormat(text) === 'cues' ? Fit.rows : Fit.none),
  read: ({ text, context }) => readCueLines(text, 'cues', context),
  write: writeCues,
};

export const dat: TrackFormat = {
  label: 'Moho, Papagayo and OpenToonz switch data',
  suffix: '.dat',
  mimeType: 'text/plain',
  options: CUE_OPTIONS,
  fit: (file, named) =>
    /^"?MohoSwitch/i.test(file.firstLine) || isProject(file) ? Fit.signature : named ? Fit.ownSuffix : Fit.none,
  read: (file) => (isProject(file) ? readProject(file) : readCueLines(file.text, 'dat', file.context)),
  write: writeDat,
};
