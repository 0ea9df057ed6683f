import { checkOneOf } from '../core/checks.js';
import type { WriteOptions } from './format.js';
import { FORMAT_NAMES, type FormatName, formatNamed } from './format-table.js';
import { checkTrack, type Track } from './track.js';

/** The bytes of a file, the same on every run. Text is UTF-8. */
export function writeTrack(track: Track, format: FormatName, options: WriteOptions = {}): Uint8Array<ArrayBuffer> {
  checkTrack(track);
  const rig = options.rig ?? options.mapping;
  const file = formatNamed(checkOneOf('format', format, FORMAT_NAMES)).write(track, { ...options, rig });
  return typeof file === 'string' ? new TextEncoder().encode(file) : file;
}
