import { checkOneOf, checkRange } from '../core/checks.js';
import { fileError } from '../core/errors.js';
import type { Seconds } from '../core/units.js';
import type { FileData } from '../io/text.js';
import { Fit, TrackFile } from './format.js';
import { FORMAT_NAMES, FORMATS, type FormatName, formatNamed, formatOfFileName } from './format-table.js';
import { SHAPE_SETS } from './shapes.js';
import { MAX_DURATION, MAX_FPS, type ShapeSet, type Track } from './track.js';

export interface ReadOptions {
  /** The name of the file, for messages and to tell look-alike formats apart. */
  name?: string | undefined;
  /** Default: told by the content. */
  format?: FormatName | undefined;
  /** The frame rate of a DAT file, which does not record it. Default 24. */
  fps?: number | undefined;
  /** The length of the audio in seconds. It ends the last cue. */
  duration?: Seconds | undefined;
  /** What the names of shapes mean. Default: told by the names, though never as `'classic'`. */
  shapes?: ShapeSet | undefined;
  /** Which voice of a Papagayo project to read, where it has several. */
  speaker?: string | undefined;
}

const READABLE = FORMAT_NAMES.filter((format) => FORMATS[format].readable);

function detectFormat(file: TrackFile): FormatName {
  const { name } = file.context;
  const binary = READABLE.find((format) => formatNamed(format).holds?.(file.bytes));
  if (binary) return binary;
  const named = formatOfFileName(name);
  const fits = READABLE.map((format) => formatNamed(format).fit?.(file, format === named) ?? Fit.none);
  const best = Math.max(...fits);
  if (best >= (file.isJson ? Fit.signature : Fit.lastResort)) return READABLE[fits.indexOf(best)];
  if (file.isJson)
    throw fileError(name, undefined, 'this JSON is not a lipstream track, an openfacefx track or Rhubarb cues.');
  if (!file.firstLine) throw fileError(name, undefined, 'it is empty. Export it again.');
  throw fileError(name, undefined, `it is in no format that lipstream reads (${READABLE.join(', ')}).`);
}

/** Reads a whole file in any readable format, or throws a `LipSyncError` with its name, line and fault. */
export function readTrack(data: FileData, options: ReadOptions = {}): Track {
  const { name = 'The track file', duration, shapes } = options;
  const format = options.format === undefined ? undefined : checkOneOf('format', options.format, READABLE);
  const file = new TrackFile(data, {
    name,
    speaker: options.speaker,
    fps: checkRange('fps', options.fps ?? 24, 1, MAX_FPS),
    duration: duration === undefined ? undefined : checkRange('duration', duration, 0, MAX_DURATION),
    shapes: shapes === undefined ? undefined : checkOneOf('shapes', shapes, SHAPE_SETS),
  });
  return formatNamed(format ?? detectFormat(file)).read?.(file) as Track;
}
