import { stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { checkOneOf } from '../checks.js';
import { LipSyncError } from '../errors.js';
import { parseMapping } from '../rigs/parse-mapping.js';
import { type PresetName, presets } from '../rigs/presets/index.js';
import { keepEdits } from '../tracks/edits.js';
import { FORMAT_NAMES, FORMATS, type FormatName, formatOfFileName } from '../tracks/format-table.js';
import { type ReadOptions, readTrack } from '../tracks/read.js';
import { toNumber } from '../tracks/text.js';
import type { ShapeSet, Track } from '../tracks/track.js';
import { type WriteOptions, writeTrack } from '../tracks/write.js';
import { identify, overwriteError, readInput, STANDARD_STREAM, writeOutput } from './files.js';

const formatLines = Object.entries(FORMATS).map(([name, { suffix, label, readable }]) => {
  return `  ${name.padEnd(14)}${suffix.padEnd(17)}${label}${readable ? '' : ' (write only)'}`;
});

export const convertUsage = `Usage: lipstream convert INPUT OUTPUT [options]
       lipstream convert INPUT... --format FORMAT [--out PATH] [options]

Converts tracks and cue files. "-" is standard input or output.

Writing
  -f, --format FORMAT        Default: told by the output's suffix
  -o, --out PATH             A file, or a folder. Default: beside each input
  --rig RIG                  A preset's name or a mapping file
  --style STYLE              natural, expressive or crisp. Default: the track's own
  --fps N                    Put cues and keys on whole frames at this rate
  --min-hold SECONDS         The least time that a shape stays
  --tolerance N              How far a thinned curve may stray, 0 to 0.5
  --extended-shapes LETTERS  Which of Rhubarb's G, H and X are drawn. Default GHX
  --wav FILE                 The audio for "valve". Default: the .wav beside the input
  --overwrite                Allow an input or a .wav to be replaced

Reading
  --from FORMAT              Default: told by the content
  --from-fps N               The frame rate of a .dat input. Default 24
  --shapes SET               What shape names mean, such as "classic"
  --duration SECONDS         The length of the audio, which ends the last cue
  --words FILE               Take the word times from this file

Formats
${formatLines.join('\n')}
`;

const MAX_INPUT_BYTES = 1 << 30;
const MAX_MAPPING_BYTES = 1 << 20;

const TEXT = { type: 'string' } as const;
const OPTIONS = {
  format: { ...TEXT, short: 'f' },
  out: { ...TEXT, short: 'o' },
  rig: TEXT,
  style: TEXT,
  fps: TEXT,
  'min-hold': TEXT,
  tolerance: TEXT,
  'extended-shapes': TEXT,
  wav: TEXT,
  overwrite: { type: 'boolean' },
  from: TEXT,
  'from-fps': TEXT,
  shapes: TEXT,
  duration: TEXT,
  words: TEXT,
} as const;
const FORMAT_FLAGS = {
  rig: 'rig',
  style: 'style',
  fps: 'fps',
  'min-hold': 'minHold',
  tolerance: 'tolerance',
  'extended-shapes': 'extendedShapes',
  wav: 'wav',
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

interface Job {
  readonly input: string;
  readonly output: string;
  readonly wav: string | undefined;
}

const usageError = (message: string) => new LipSyncError('invalid-option', message);
const statOf = (path: string) => stat(path).catch(() => undefined);
const report = (message: string) => process.stderr.write(`lipstream: ${message.replace(/\p{Cc}/gu, '?')}\n`);

function numberOf(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (Number.isNaN(toNumber(text))) throw usageError(`--${flag} must be a number, not "${text}".`);
  return toNumber(text);
}

function stemOf(path: string): string {
  const format = formatOfFileName(path);
  const name = basename(path);
  return name.slice(0, name.length - (format ? FORMATS[format].suffix : extname(name)).length);
}

async function planJobs(inputs: string[], out: string | undefined, format: FormatName, flags: Flags): Promise<Job[]> {
  const isFolder = out !== undefined && (/[/\\]$/.test(out) || ((await statOf(out))?.isDirectory() ?? !extname(out)));
  const file = out === STANDARD_STREAM || !isFolder ? out : undefined;
  if (inputs.length > 1 && (file ?? flags.wav ?? flags.words) !== undefined) {
    throw usageError('With several inputs, --out must be a folder, and --wav and --words cannot be used.');
  }
  return inputs.map((input) => {
    const sibling = (folder: string, suffix: string) => join(folder, stemOf(input) + suffix);
    if (input === STANDARD_STREAM && out !== file) throw usageError('For standard input, --out must be a file.');
    const usual = input === STANDARD_STREAM ? input : sibling(out ?? dirname(input), FORMATS[format].suffix);
    const wav = format === 'valve' ? (flags.wav ?? sibling(dirname(input), '.wav')) : undefined;
    return { input, output: file ?? usual, wav };
  });
}

/** Checks every output before the first is written. */
async function guardOutputs(jobs: Job[], flags: Flags, outputIsPositional: boolean): Promise<void> {
  const sources = [...jobs.flatMap(({ input, wav }) => [input, wav]), flags.words, flags.rig];
  const read = new Set(await Promise.all(sources.flatMap((path) => (path === undefined ? [] : identify(path)))));
  const written = new Map<string, string>();
  for (const { input, output, wav } of jobs) {
    if (output === STANDARD_STREAM) continue;
    const target = await identify(output);
    // Folded, as the file systems of Windows and macOS fold it.
    const rival = written.get(target.toLowerCase());
    if (rival !== undefined) throw usageError(`${rival} and ${input} would both write ${output}. Convert them apart.`);
    written.set(target.toLowerCase(), input);
    if (flags.overwrite) continue;
    if (read.has(target)) throw overwriteError(output);
    // "convert *.tsv" may have matched two files, and a .wav may be someone's recording.
    if ((outputIsPositional || wav !== undefined) && (await statOf(output))?.isFile()) {
      throw usageError(`${output} exists. Pass --overwrite to replace it.`);
    }
  }
}

async function readRig(rig: string | undefined): Promise<WriteOptions['rig']> {
  if (rig === undefined) return undefined;
  if (!/[./\\]/.test(rig)) return checkOneOf('--rig', rig, Object.keys(presets) as PresetName[]);
  const bytes = await readInput(rig, MAX_MAPPING_BYTES);
  try {
    return parseMapping(bytes);
  } catch (error) {
    throw error instanceof LipSyncError ? new LipSyncError(error.code, `${rig}: ${error.message}`) : error;
  }
}

async function load(path: string, options: ReadOptions = {}): Promise<Track> {
  const name = path === STANDARD_STREAM ? 'standard input' : path;
  return readTrack(await readInput(path, MAX_INPUT_BYTES), { ...options, name });
}

async function run(job: Job, format: FormatName, flags: Flags, reading: ReadOptions, writing: WriteOptions) {
  const { input, output } = job;
  let track = await load(input, reading);
  if (flags.words !== undefined) track = { ...track, words: (await load(flags.words)).words };
  if (format === 'json' && !flags.overwrite && output !== STANDARD_STREAM && (await statOf(output))?.size) {
    const earlier = await load(output, { format }).catch((error) => {
      throw new LipSyncError(
        'invalid-file',
        `${error.message} It may hold hand edits; pass --overwrite to replace it.`,
      );
    });
    track = keepEdits(track, earlier);
  }
  const wav = job.wav === undefined ? undefined : await readInput(job.wav, MAX_INPUT_BYTES);
  await writeOutput(output, writeTrack({ ...track, audio: job.wav ?? track.audio }, format, { ...writing, wav }));

  const hasMouth = track.held !== undefined || Object.keys(track.curves).length > 0 || track.edits.length > 0;
  if (format === 'words' || format === 'vtt') {
    if (track.words.length === 0) report(`warning: ${input} has no word times. Add them with --words.`);
  } else if (!hasMouth && format !== 'json') report(`warning: ${input} has no mouth shapes, so the mouth stays still.`);
}

/** Runs `lipstream convert` and gives its exit status. A bad file is named, and the rest still finish. */
export async function convert(args: string[]): Promise<number> {
  const { values: flags, positionals: inputs } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (inputs.length === 0) throw usageError('Name a file to convert.');
  const outputIsPositional =
    inputs.length === 2 && flags.out === undefined && (flags.format === undefined || inputs[1] === STANDARD_STREAM);
  const out = outputIsPositional ? inputs.pop() : flags.out;
  const named = flags.format ?? formatOfFileName(out ?? '');
  if (named === undefined) throw usageError(`Pass --format with one of ${FORMAT_NAMES.join(', ')}.`);
  const format = checkOneOf('--format', named, FORMAT_NAMES);
  for (const [flag, option] of Object.entries(FORMAT_FLAGS)) {
    if (flag in flags && !FORMATS[format].options.includes(option))
      throw usageError(`The ${format} format takes no --${flag}.`);
  }

  const reading: ReadOptions = {
    format: flags.from as FormatName | undefined,
    fps: numberOf('from-fps', flags['from-fps']),
    duration: numberOf('duration', flags.duration),
    shapes: flags.shapes as ShapeSet | undefined,
  };
  const writing: WriteOptions = {
    rig: await readRig(flags.rig),
    fps: numberOf('fps', flags.fps),
    minHold: numberOf('min-hold', flags['min-hold']),
    tolerance: numberOf('tolerance', flags.tolerance),
    style: flags.style as WriteOptions['style'],
    extendedShapes: flags['extended-shapes'],
  };
  const jobs = await planJobs(inputs, out, format, flags);
  await guardOutputs(jobs, flags, outputIsPositional);

  let status = 0;
  for (const job of jobs) {
    try {
      await run(job, format, flags, reading, writing);
    } catch (error) {
      if (!(error instanceof LipSyncError) || error.code === 'invalid-option') throw error;
      report(error.message.includes(job.input) ? error.message : `${job.input}: ${error.message}`);
      status = 1;
    }
  }
  return status;
}
