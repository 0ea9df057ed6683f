import type { FormatInfo, TrackFormat } from './format.js';
import { csv } from './formats/csv.js';
import { cues, dat, rhubarbTsv } from './formats/cue-lines.js';
import { gltf } from './formats/gltf.js';
import { lipstreamTrack } from './formats/lipstream.js';
import { live2dMotion } from './formats/live2d.js';
import { openFaceFxTrack } from './formats/openfacefx.js';
import { rhubarbJson, rhubarbXml } from './formats/rhubarb.js';
import { valve } from './formats/valve.js';
import { vmd } from './formats/vmd.js';
import { vrma } from './formats/vrma.js';
import { vtt, wordTimes } from './formats/words.js';

const formats = new Map<FormatInfo, TrackFormat>();

/** Callers get plain data, and the functions stay ours. */
function listed(format: TrackFormat): FormatInfo {
  const { label, suffix, mimeType, options } = format;
  const info = { label, suffix, mimeType, readable: format.read !== undefined, options };
  formats.set(info, format);
  return info;
}

/** Every format, by the name that `writeTrack` and `--format` take. No two share a suffix. */
export const FORMATS = {
  json: listed(lipstreamTrack),
  csv: listed(csv),
  openfacefx: listed(openFaceFxTrack),
  'rhubarb-tsv': listed(rhubarbTsv),
  'rhubarb-xml': listed(rhubarbXml),
  'rhubarb-json': listed(rhubarbJson),
  dat: listed(dat),
  cues: listed(cues),
  words: listed(wordTimes),
  valve: listed(valve),
  live2d: listed(live2dMotion),
  gltf: listed(gltf),
  vrma: listed(vrma),
  vmd: listed(vmd),
  vtt: listed(vtt),
} as const;

export type FormatName = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

export const formatNamed = (name: FormatName): TrackFormat => formats.get(FORMATS[name]) as TrackFormat;

/** The format with the longest suffix that ends this file name. */
export function formatOfFileName(name: string): FormatName | undefined {
  const matches = FORMAT_NAMES.filter((format) => name.toLowerCase().endsWith(FORMATS[format].suffix));
  return matches.sort((a, b) => FORMATS[b].suffix.length - FORMATS[a].suffix.length)[0];
}
