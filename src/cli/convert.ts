import { basename, extname } from 'node:path';
import { LipSyncError, optionError } from '../core/errors.js';
import { checkEncoding, decodeText } from '../io/text.js';
import type { WriteOptions } from '../tracks/format.js';
import { FORMAT_NAMES, FORMATS, type FormatName, formatOfFileName } from '../tracks/format-table.js';
import { animateAvatar, type Clip } from '../tracks/puppets/animate.js';
import { type ReadOptions, readTrack } from '../tracks/read.js';
import type { Track } from '../tracks/track.js';
import { writeTrack } from '../tracks/write.js';
import { readInput, STANDARD_STREAM, statOf } from './files.js';
import { type CommandDefinition, numberOption } from './flags.js';
import {
  addOutputOptions,
  chooseFormat,
  formatOfAvatar,
  formatOfOutput,
  type OutputFlags,
  readAvatar,
  readWriting,
  tryWriting,
} from './output-options.js';
import {
  checkClipNames,
  findConflicts,
  isInPlace,
  MAX_TRACK_BYTES,
  outputPath,
  type PlannedOutput,
} from './outputs.js';
import { Receipts } from './receipts.js';
import { withEarlierEdits, writeTarget } from './replacing.js';
import { inCommandWords, Terminal } from './terminal.js';

interface Flags extends OutputFlags, Pick<ReadOptions, 'duration' | 'shapes' | 'speaker'> {
  wav?: string;
  from?: FormatName;
  fromFps?: number;
  words?: string;
  encoding?: string;
}

interface Job extends PlannedOutput {
  readonly wav: string | undefined;
}

const report = (message: string) => new Terminal().print(`lipstream: ${inCommandWords(message)}`);

function stemOf(path: string): string {
  const format = formatOfFileName(path);
  const name = basename(path);
  return name.slice(0, name.length - (format ? FORMATS[format].suffix : extname(name)).length);
}

async function planJobs(inputs: string[], out: string | undefined, format: FormatName, flags: Flags): Promise<Job[]> {
  const isFolder = out !== undefined && (/[/\\]$/.test(out) || ((await statOf(out))?.isDirectory() ?? !extname(out)));
  const destination = isFolder && out !== STANDARD_STREAM ? { folder: out } : { file: out };
  const gathers = format === 'gltf' && flags.avatar !== undefined;
  if (inputs.length > 1 && ((gathers ? undefined : destination.file) ?? flags.wav ?? flags.words) !== undefined) {
    throw optionError('With several inputs, --out must be a folder, and --wav and --words cannot be used.');
  }
  return inputs.map((name) => {
    if (name === STANDARD_STREAM && destination.folder) throw optionError('For standard input, --out must be a file.');
    const output = outputPath(name === STANDARD_STREAM ? undefined : name, stemOf(name), format, destination);
    const wav = format === 'valve' ? (flags.wav ?? outputPath(name, stemOf(name), format, {})) : undefined;
    return { name, output, wav, own: [name, wav, flags.words].filter((path) => path !== undefined) };
  });
}

async function load(path: string, { encoding }: Flags, options: ReadOptions = {}): Promise<Track> {
  const name = path === STANDARD_STREAM ? 'standard input' : path;
  const bytes = await readInput(path, MAX_TRACK_BYTES);
  return readTrack(encoding ? decodeText(bytes, name, encoding) : bytes, { ...options, name });
}

async function loadLine({ name }: Job, format: FormatName, flags: Flags): Promise<Track> {
  const { from, fromFps, duration, shapes, speaker } = flags;
  let track = await load(name, flags, { format: from, fps: fromFps, duration, shapes, speaker });
  if (flags.words !== undefined) track = { ...track, words: (await load(flags.words, flags)).words };
  const hasMouth = track.held !== undefined || Object.keys(track.curves).length > 0 || track.edits.length > 0;
  if (format === 'words' || format === 'vtt') {
    if (track.words.length === 0) report(`warning: ${name} has no word times. Add them with --words.`);
  } else if (!hasMouth && format !== 'json') report(`warning: ${name} has no mouth shapes, so the mouth stays still.`);
  return track;
}

/** Only an avatar takes more than one clip. */
async function save(
  job: Job,
  clips: Clip[],
  format: FormatName,
  flags: Flags,
  writing: WriteOptions,
  receipts: Receipts,
) {
  const { output, wav } = job;
  const earlier = await receipts.find(output);
  const target = { output, earlier, overwrite: flags.overwrite, carriesEdits: format === 'json' };
  const track = await withEarlierEdits(clips[0].track, target);
  const audio = wav === undefined ? undefined : await readInput(wav, MAX_TRACK_BYTES);
  const file =
    writing.avatar && format === 'gltf'
      ? animateAvatar(writing.avatar, clips, writing)
      : writeTrack({ ...track, audio: wav ?? track.audio }, format, { ...writing, wav: audio });
  const seal = await writeTarget(target, file);
  if (!(await isInPlace(output, job.own))) receipts.add(output, seal);
}

/** A bad file is named, and the rest still finish. */
async function convert(inputs: string[], flags: Flags, receipts: Receipts): Promise<number> {
  if (inputs.length === 0) throw optionError('Name a file to convert.');
  const outputIsPositional =
    inputs.length === 2 && flags.out === undefined && (flags.format === undefined || inputs[1] === STANDARD_STREAM);
  const out = outputIsPositional ? inputs.pop() : flags.out;
  const avatar = await readAvatar(flags);
  const named = flags.format ?? formatOfOutput(out ?? '', flags) ?? formatOfAvatar(avatar);
  if (named === undefined) throw optionError(`Pass --format with one of ${FORMAT_NAMES.join(', ')}.`);
  const writing = {
    ...(await readWriting(flags)),
    tolerance: flags.tolerance,
    style: flags.style,
    avatar: avatar?.avatar,
  };
  const format = chooseFormat(named, { ...writing, wav: flags.wav });
  for (const note of await tryWriting(format, writing, avatar)) report(`warning: ${note}`);

  const jobs = await planJobs(inputs, out, format, flags);
  const gathers = avatar && format === 'gltf' && jobs.every(({ output }) => output === out);
  if (gathers) checkClipNames(jobs.map(({ name }) => ({ name, stem: stemOf(name) })));
  const conflicts = await findConflicts(gathers ? jobs.slice(0, 1) : jobs, {
    sources: [...jobs.flatMap(({ own }) => own), flags.rig, flags.mapping, flags.tuning, ...(avatar?.paths ?? [])],
    overwrite: flags.overwrite ?? false,
    // "convert *.tsv" may have matched two files, and a .wav may be someone's recording.
    isPrecious: async (output) =>
      (outputIsPositional && formatOfFileName(inputs[0]) === format) ||
      (format === 'valve' && !(await receipts.find(output))),
  });
  if (conflicts.some(Boolean)) throw conflicts.find(Boolean);

  let status = 0;
  const gathered: Clip[] = [];
  for (const job of jobs) {
    try {
      const clip = { name: stemOf(job.name), track: await loadLine(job, format, flags) };
      if (gathers) gathered.push(clip);
      else await save(job, [clip], format, flags, writing, receipts);
    } catch (error) {
      if (!(error instanceof LipSyncError) || error.code === 'invalid-option') throw error;
      report(error.message.includes(job.name) ? error.message : `${job.name}: ${error.message}`);
      status = 1;
    }
  }
  if (gathered.length > 0) await save(jobs[0], gathered, format, flags, writing, receipts);
  return status;
}

export const define: CommandDefinition = (command) => {
  command
    .usage('INPUT OUTPUT [options]\n       lipstream convert INPUT... --format FORMAT [options]')
    .description('Converts tracks and cue files. "-" is standard input or output.');
  addOutputOptions(command)
    .option('--wav <file>', 'The audio for "valve". Default: the .wav beside the input')
    .optionsGroup('Reading:')
    .option('--from <format>', 'Default: told by the content')
    .addOption(numberOption('--from-fps <n>', 'The frame rate of a .dat input. Default 24'))
    .option('--shapes <set>', 'What shape names mean, such as "classic"')
    .addOption(numberOption('--duration <seconds>', 'The length of the audio, which ends the last cue'))
    .option('--speaker <name>', 'Which voice of a Papagayo project to read')
    .option('--words <file>', 'Take the word times from this file')
    .option('--encoding <name>', 'The encoding of the inputs, such as shift_jis', checkEncoding);
  return () => Receipts.during((receipts) => convert(command.args, command.opts(), receipts));
};
