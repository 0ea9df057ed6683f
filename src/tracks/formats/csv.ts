import { fileError, LipSyncError, quote } from '../../core/errors.js';
import type { Seconds } from '../../core/units.js';
import { VISEME_COUNT, type Viseme } from '../../core/visemes.js';
import { contentLines, toNumber } from '../../io/lines.js';
import { layersOf } from '../actor.js';
import { Fit, type ReadContext, type TrackFormat } from '../format.js';
import { type CurveOptions, framesOf } from '../frames.js';
import { choosePuppet } from '../puppets/choose.js';
import { joinPuppets, turnPuppet } from '../puppets/puppet.js';
import { thinCurve } from '../thin.js';
import type { Track } from '../track.js';
import { csvHeader, csvRow } from './csv-rows.js';
import {
  atLine,
  chooseShapes,
  KeyList,
  type Place,
  readChannelName,
  readTime,
  trackOfCurves,
  withoutGrouping,
} from './reading.js';

const MAX_ROWS = 1_500_000;
const MAX_LINE = 1 << 16;
/** How far down the header may be, below titles and notes. */
const HEADER_SEARCH = 20;
/** Here a semicolon starts a row with an empty cell, not a comment. */
const COMMENT = /^(#(?![A-Z/0]+[!?]|N\/A)|\/\/)/;
const TIME = /^(?:time|t|seconds|ms|milliseconds)(?:[ _]?[([]?(s|secs?|seconds|ms|msec|milliseconds)[)\]]?)?$/i;
/** Columns of cue lists, which also start with a time. */
const CUE_COLUMN = /^(shape|value|cue|mouth|viseme|phoneme|letter)$/i;

function writeCsv(track: Track, options: CurveOptions): string {
  const layers = layersOf(options.perform);
  const puppet = joinPuppets([choosePuppet('table', options), turnPuppet('head', layers), turnPuppet('gaze', layers)]);
  const { fps, count, at } = framesOf(track, puppet, options);
  if (count > MAX_ROWS) {
    throw new LipSyncError('limit-exceeded', `A CSV file may have ${MAX_ROWS} rows, not ${count}. Lower fps.`);
  }
  const rows = Array.from({ length: count }, (_, frame) => csvRow(frame / fps, at(frame)));
  return csvHeader(puppet.channels) + rows.join('');
}

/** Quotes only protect a decimal comma here: no name or number holds a quote or a line end. */
function splitCells(line: string, separator: string): string[] {
  const cells = [''];
  line.split('"').forEach((part, i) => {
    const pieces = i % 2 === 1 ? [part] : part.split(separator);
    cells[cells.length - 1] += pieces[0];
    for (let p = 1; p < pieces.length; p++) cells.push(pieces[p]);
  });
  return cells.map((cell) => cell.trim());
}

interface Header {
  readonly line: number;
  readonly separator: string;
  readonly names: string[];
  readonly time: Seconds;
}

function findHeader(text: string): Header | undefined {
  let searched = 0;
  for (const line of contentLines(text, COMMENT)) {
    if (searched++ === HEADER_SEARCH || line.text.length > MAX_LINE) break;
    for (const separator of ',;\t|') {
      const names = splitCells(line.raw, separator);
      const time = names.findIndex((name) => TIME.test(name));
      const isHeader = time >= 0 && names.filter(Boolean).length > 1 && names.map(toNumber).every(Number.isNaN);
      if (isHeader) return { line: line.number, separator, names, time };
    }
  }
  return undefined;
}

function looksLikeCsv(text: string): boolean {
  const names = findHeader(text)?.names.filter(Boolean);
  return names !== undefined && !(names.length === 2 && names.some((name) => CUE_COLUMN.test(name)));
}

function* cellsOf(text: string, header: Header, name: string): Generator<{ cells: string[]; place: Place }> {
  const width = header.names.findLastIndex(Boolean) + 1;
  for (const line of contentLines(text, COMMENT)) {
    if (line.number <= header.line) continue;
    const place: Place = atLine(name, line.number);
    if (line.text.length > MAX_LINE) place.fail('the row is too long to be a frame.');
    const cells = splitCells(line.raw, header.separator);
    const filled = cells.findLastIndex(Boolean) + 1;
    if (filled === 0) continue;
    if (cells.length < width || filled > width) {
      place.fail(`the row has ${cells.length} cells where the header has ${width}. Is it cut off?`);
    }
    yield { cells, place };
  }
}

function* rowsOf(
  text: string,
  header: Header,
  name: string,
): Generator<{ cells: string[]; time: Seconds; place: Place }> {
  const inMilliseconds = /ms|milli/i.test(header.names[header.time]);
  const times =
    inMilliseconds && withoutGrouping(Array.from(cellsOf(text, header, name), ({ cells }) => cells[header.time]));
  let row = 0;
  for (const { cells, place } of cellsOf(text, header, name)) {
    yield { cells, place, time: times ? readTime(times[row++], place, 1000) : readTime(cells[header.time], place) };
  }
}

/** A column per channel and a row per frame. */
function readFrames(text: string, header: Header, context: ReadContext): Track {
  const place: Place = atLine(context.name, header.line);
  const shapes = chooseShapes(header.names, 'visemes', context);
  const columns = new Map<Viseme, { index: number; keys: KeyList }>();
  // Beside a full set, another column is a note. Otherwise it may be a misspelt viseme.
  const isFull = new Set(header.names.map(shapes.find).filter(Boolean)).size === VISEME_COUNT;
  header.names.forEach((name, index) => {
    if (index === header.time || !name || (isFull && !shapes.find(name))) return;
    const viseme = readChannelName(name, shapes, place);
    if (columns.has(viseme)) place.fail(`the column ${quote(name)} comes twice. Remove one of the two.`);
    columns.set(viseme, { index, keys: new KeyList() });
  });
  for (const row of rowsOf(text, header, context.name)) {
    for (const { index, keys } of columns.values()) keys.add(row.time, row.cells[index], row.place);
  }
  return trackOfCurves(new Map([...columns].map(([viseme, { keys }]) => [viseme, thinCurve(keys, 0, false)])));
}

/** openfacefx's `time,channel,value`: a row per key. */
function readKeys(text: string, header: Header, channel: number, value: number, context: ReadContext): Track {
  const names = Array.from(rowsOf(text, header, context.name), ({ cells }) => cells[channel]);
  const shapes = chooseShapes(names, 'visemes', context);
  const curves = new Map<Viseme, KeyList>();
  for (const { cells, time, place } of rowsOf(text, header, context.name)) {
    const viseme = readChannelName(cells[channel], shapes, place);
    const keys = curves.get(viseme) ?? new KeyList();
    keys.add(time, cells[value], place);
    curves.set(viseme, keys);
  }
  return trackOfCurves(curves);
}

function readCsv(text: string, context: ReadContext): Track {
  const header = findHeader(text);
  if (!header) throw fileError(context.name, 1, 'the header is missing. Start with a row such as time,sil,PP,aa.');
  const [channel, value] = ['channel', 'value'].map((name) =>
    header.names.findIndex((cell) => cell.toLowerCase() === name),
  );
  const track =
    channel >= 0 && value >= 0 ? readKeys(text, header, channel, value, context) : readFrames(text, header, context);
  if (Object.keys(track.curves).length > 0) return track;
  throw fileError(context.name, header.line, 'no rows follow the header. Export the file again.');
}

export const csv: TrackFormat = {
  label: 'CSV, a row per frame',
  suffix: '.csv',
  mimeType: 'text/csv',
  options: ['rig', 'style', 'fps', 'tuning', 'avatar', 'perform'],
  fit: ({ text }, named) => (looksLikeCsv(text) ? Fit.header : named ? Fit.lastResort : Fit.none),
  read: ({ text, context }) => readCsv(text, context),
  write: writeCsv,
};
