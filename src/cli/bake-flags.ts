import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { parseArgs } from 'node:util';
import { parseModel } from '../analysis/model.js';
import { isEnglish } from '../bake/render.js';
import { resolveBlend, type Style } from '../blend/options.js';
import { checkOneOf, checkRange } from '../checks.js';
import { LipSyncError } from '../errors.js';
import { parseMapping } from '../rigs/parse-mapping.js';
import { type PresetName, presets } from '../rigs/presets/index.js';
import { createTrackBuilder } from '../tracks/builder.js';
import { FORMAT_NAMES, FORMATS, type FormatName, formatOfFileName } from '../tracks/format-table.js';
import { decodeText } from '../tracks/text.js';
import { type WriteOptions, writeTrack } from '../tracks/write.js';
import { type BakeSettings, MAX_TRANSCRIPT_BYTES } from './bake-job.js';
import { readInput, STANDARD_STREAM } from './files.js';
import { codeFingerprint } from './installation.js';
import { numberOf, usageError } from './terminal.js';

const MAX_MAPPING_BYTES = 2 ** 20;
const MAX_MODEL_BYTES = 2 ** 26;

const TEXT = { type: 'string' } as const;
const SWITCH = { type: 'boolean' } as const;
const OPTIONS = {
  format: { ...TEXT, short: 'f' },
  out: { ...TEXT, short: 'o' },
  rig: TEXT,
  fps: TEXT,
  'min-hold': TEXT,
  tolerance: TEXT,
  'extended-shapes': TEXT,
  text: { ...TEXT, short: 't' },
  language: TEXT,
  timings: TEXT,
  'no-sidecars': SWITCH,
  live: SWITCH,
  lag: TEXT,
  gate: TEXT,
  style: TEXT,
  jaw: TEXT,
  lips: TEXT,
  intensity: TEXT,
  smoothness: TEXT,
  'update-rate': TEXT,
  model: TEXT,
  jobs: { ...TEXT, short: 'j' },
  force: SWITCH,
  overwrite: SWITCH,
  json: SWITCH,
  quiet: { ...SWITCH, short: 'q' },
} as const;
const FORMAT_FLAGS = { rig: 'rig', fps: 'fps', 'min-hold': 'minHold', 'extended-shapes': 'extendedShapes' } as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

export interface BakeRequest {
  readonly paths: readonly string[];
  readonly outFile: string | undefined;
  readonly outFolder: string | undefined;
  readonly timings: string | undefined;
  /** Files that flags name, which count as inputs. */
  readonly flagFiles: readonly (string | undefined)[];
  readonly useSidecars: boolean;
  readonly threads: number;
  readonly force: boolean;
  readonly style: 'json' | 'quiet' | 'plain';
  readonly settings: BakeSettings;
}

const statOf = (path: string) => stat(path).catch(() => undefined);

async function readFileAs<T>(path: string, maxBytes: number, parse: (bytes: Uint8Array) => T): Promise<T> {
  const bytes = await readInput(path, maxBytes);
  try {
    return parse(bytes);
  } catch (error) {
    throw error instanceof LipSyncError ? new LipSyncError(error.code, `${path}: ${error.message}`) : error;
  }
}

async function readRig(rig: string | undefined): Promise<WriteOptions['rig']> {
  if (rig === undefined) return undefined;
  if (/[./\\]/.test(rig)) return readFileAs(rig, MAX_MAPPING_BYTES, parseMapping);
  return checkOneOf('--rig', rig, Object.keys(presets) as PresetName[]);
}

async function readModel(path: string | undefined): Promise<Uint8Array | undefined> {
  if (path === undefined) return undefined;
  return readFileAs(path, MAX_MODEL_BYTES, (bytes) => parseModel(new Uint8Array(bytes)) && bytes);
}

/** `--text` is the words themselves, or a file of them. */
async function readText(text: string | undefined): Promise<string | undefined> {
  if (text === undefined) return undefined;
  const isFile = /\.txt$/i.test(text) || text === STANDARD_STREAM || (await statOf(text))?.isDirectory() === false;
  return isFile ? decodeText(await readInput(text, MAX_TRANSCRIPT_BYTES), text) : text;
}

async function readWriting(flags: Flags, format: FormatName): Promise<WriteOptions> {
  for (const [flag, option] of Object.entries(FORMAT_FLAGS)) {
    if (flag in flags && !FORMATS[format].options.includes(option)) {
      throw usageError(`The ${format} format takes no --${flag}.`);
    }
  }
  const writing = {
    rig: await readRig(flags.rig),
    fps: numberOf('fps', flags.fps),
    minHold: numberOf('min-hold', flags['min-hold']),
    tolerance: numberOf('tolerance', flags.tolerance),
    extendedShapes: flags['extended-shapes'],
  };
  // A dry run finds a bad value once, before any work, and not once for each file.
  const empty = createTrackBuilder({ tolerance: writing.tolerance }).finish();
  if (format !== 'valve') writeTrack(empty, format, writing);
  return writing;
}

export async function readRequest(args: string[]): Promise<BakeRequest> {
  const { values: flags, positionals: paths } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { out, live = false, language, timings } = flags;
  if (!paths.length) throw usageError('Name a file or a folder to bake, or "-" for standard input.');
  if (live && (flags.text ?? timings) !== undefined)
    throw usageError('--live hears only the sound: drop --text and --timings.');
  if (flags.lag !== undefined && !live) throw usageError('--lag is how late listening is, so it needs --live.');
  if (out === '') throw usageError('--out is empty. Give a folder or a file.');
  if (timings === STANDARD_STREAM) throw usageError('--timings must be a file.');
  if (language !== undefined) isEnglish(language);

  const existing = out === undefined ? undefined : await statOf(out);
  const formatByName = out === undefined || existing?.isDirectory() ? undefined : formatOfFileName(out);
  const format = checkOneOf('--format', flags.format ?? formatByName ?? 'json', FORMAT_NAMES);
  const namesFile = existing ? !existing.isDirectory() : formatByName !== undefined || extname(out ?? '') === '.txt';
  const outIsFile = out === STANDARD_STREAM || namesFile;

  const blend = resolveBlend({
    style: flags.style as Style | undefined,
    gains: { jaw: numberOf('jaw', flags.jaw), lips: numberOf('lips', flags.lips) },
    gate: numberOf('gate', flags.gate),
    lagMs: numberOf('lag', flags.lag),
    intensity: numberOf('intensity', flags.intensity),
    smoothness: numberOf('smoothness', flags.smoothness),
    updateRate: numberOf('update-rate', flags['update-rate']),
  });
  const shaping = {
    format,
    blend,
    live,
    language,
    writing: await readWriting(flags, format),
    text: await readText(flags.text),
  };
  const model = await readModel(flags.model);
  const hash = createHash('sha256').update(JSON.stringify([await codeFingerprint(), shaping]));
  return {
    paths,
    outFile: outIsFile ? out : undefined,
    outFolder: outIsFile ? undefined : out,
    timings,
    flagFiles: [flags.text, timings, flags.rig, flags.model],
    useSidecars: !live && !flags['no-sidecars'],
    threads: Math.floor(checkRange('--jobs', numberOf('jobs', flags.jobs) ?? availableParallelism(), 1, 1024)),
    force: flags.force ?? false,
    style: flags.json ? 'json' : flags.quiet ? 'quiet' : 'plain',
    settings: {
      ...shaping,
      model,
      overwrite: flags.overwrite ?? false,
      fingerprint: hash.update(model ?? '').digest('hex'),
    },
  };
}
