/** The options of `writeTrack` that only some formats take. */
export type FormatOption = 'rig' | 'style' | 'fps' | 'minHold' | 'tolerance' | 'extendedShapes' | 'wav';

export interface FormatInfo {
  /** A short description, fit for a menu. */
  readonly label: string;
  readonly suffix: string;
  readonly mimeType: string;
  readonly readable: boolean;
  readonly options: readonly FormatOption[];
}

const JSON_TYPE = 'application/json';
const TEXT = 'text/plain';
const GLB = 'model/gltf-binary';
const CUES = ['rig', 'fps', 'minHold', 'extendedShapes'] as const;
const CURVES = ['rig', 'style', 'fps', 'tolerance'] as const;

function readable(label: string, suffix: string, mimeType: string, options: readonly FormatOption[] = []): FormatInfo {
  return { label, suffix, mimeType, readable: true, options };
}

function writeOnly(...info: Parameters<typeof readable>): FormatInfo {
  return { ...readable(...info), readable: false };
}

/** Every format, by the name that `writeTrack` and `--format` take. No two share a suffix. */
export const FORMATS = {
  json: readable('lipstream track', '.lipstream.json', JSON_TYPE, ['style', 'tolerance']),
  csv: readable('CSV, a row per frame', '.csv', 'text/csv', ['rig', 'style', 'fps']),
  openfacefx: readable('openfacefx track', '.track.json', JSON_TYPE, CURVES),
  'rhubarb-tsv': readable('Rhubarb TSV', '.tsv', 'text/tab-separated-values', CUES),
  'rhubarb-xml': readable('Rhubarb XML', '.xml', 'application/xml', CUES),
  'rhubarb-json': readable('Rhubarb JSON', '.json', JSON_TYPE, CUES),
  dat: readable('Moho, Papagayo and OpenToonz switch data', '.dat', TEXT, CUES),
  cues: readable('Shape cues in milliseconds', '.cues', TEXT, CUES),
  words: readable('Word times in milliseconds', '.words', TEXT),
  valve: readable('WAV with Valve Source phonemes', '.wav', 'audio/wav', ['wav', 'minHold']),
  live2d: writeOnly('Live2D motion', '.motion3.json', JSON_TYPE, CURVES),
  gltf: writeOnly('glTF morph animation', '.glb', GLB, CURVES),
  vrma: writeOnly('VRM animation', '.vrma', GLB, CURVES),
  vmd: writeOnly('MMD motion', '.vmd', 'application/octet-stream', ['rig', 'style', 'tolerance']),
  vtt: writeOnly('WebVTT words', '.vtt', 'text/vtt'),
} as const;

export type FormatName = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

/** The format with the longest suffix that ends this file name. */
export function formatOfFileName(name: string): FormatName | undefined {
  const matches = FORMAT_NAMES.filter((format) => name.toLowerCase().endsWith(FORMATS[format].suffix));
  return matches.sort((a, b) => FORMATS[b].suffix.length - FORMATS[a].suffix.length)[0];
}
