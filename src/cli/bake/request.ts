import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import type { Command } from 'commander';
import { parseModel } from '../../analysis/model.js';
import { isEnglish } from '../../bake/render.js';
import { type BlendOptions, resolveBlend } from '../../blend/options.js';
import { checkRange } from '../../core/checks.js';
import { optionError } from '../../core/errors.js';
import { checkEncoding } from '../../io/text.js';
import type { AvatarFile } from '../avatar-file.js';
import { readFileAs, STANDARD_STREAM, statOf } from '../files.js';
import { numberOption } from '../flags.js';
import { readTextFlag } from '../input-files.js';
import { codeFingerprint } from '../installation.js';
import {
  addOutputOptions,
  chooseFormat,
  formatOfAvatar,
  formatOfOutput,
  type OutputFlags,
  readAvatar,
  readWriting,
  tryWriting,
} from '../output-options.js';
import type { Destination } from '../outputs.js';
import type { BakeSettings } from './job.js';

const MAX_MODEL_BYTES = 2 ** 26;

export interface BakeFlags
  extends OutputFlags,
    Pick<BlendOptions, 'gate' | 'intensity' | 'smoothness' | 'updateRate'>,
    Partial<Record<'text' | 'language' | 'encoding' | 'timings' | 'speaker' | 'model', string>>,
    Partial<Record<'jaw' | 'lips' | 'lag' | 'jobs', number>>,
    Partial<Record<'sidecars' | 'live' | 'force' | 'json' | 'quiet', boolean>> {}

export function addBakeOptions(command: Command): void {
  addOutputOptions(command)
    .optionsGroup('What is said:')
    .option('-t, --text <text>', 'The transcript, or a file that holds it')
    .option('--language <tag>', 'The language of transcripts, such as "de". Default en')
    .option('--encoding <name>', 'The encoding of transcripts and timing files. Default: detected', checkEncoding)
    .option('--timings <file>', 'Timed phonemes or words')
    .option('--speaker <name>', 'Whose lines to take from the timings of a dialogue')
    .option('--no-sidecars', 'Ignore the files beside the audio')
    .optionsGroup('Motion:')
    .addOption(numberOption('--jaw <n>', 'How far the jaw moves, 0 to 2. Default 1'))
    .addOption(numberOption('--lips <n>', 'How far the lips move, 0 to 2. Default 1'))
    .addOption(numberOption('--intensity <n>', 'How far the mouth moves, 0 to 2. Default 1'))
    .addOption(numberOption('--smoothness <n>', 'From 0 (sharp) to 1 (soft). Default 0.5'))
    .addOption(numberOption('--update-rate <n>', 'Frames blended per second, 10 to 100. Default 100'))
    .option('--live', 'Show what listening would, with its lag')
    .addOption(numberOption('--lag <ms>', 'With --live: how late, 20 to 140. Default 40'))
    .addOption(numberOption('--gate <dbfs>', 'Sound that stays below this level is not speech'))
    .option('--model <file>', 'Use this model in place of the built-in one')
    .optionsGroup('The run:')
    .addOption(numberOption('-j, --jobs <n>', 'Threads. Default: one for each core'))
    .option('--force', 'Bake unchanged inputs again')
    .option('--json', 'Print JSON lines for a program to read')
    .option('-q, --quiet', 'Print only warnings and errors');
}

export interface BakeRequest {
  readonly paths: readonly string[];
  readonly flags: BakeFlags;
  readonly destination: Destination;
  readonly threads: number;
  readonly avatar: AvatarFile | undefined;
  /** Warnings about the whole run. */
  readonly notes: readonly string[];
  readonly settings: BakeSettings;
}

export async function readRequest(paths: string[], flags: BakeFlags): Promise<BakeRequest> {
  const { out, live = false, language, encoding, timings, tolerance, overwrite = false } = flags;
  if (!paths.length) throw optionError('Name a file or a folder to bake, or "-" for standard input.');
  if (live && (flags.text ?? timings) !== undefined)
    throw optionError('--live hears only the sound: drop --text and --timings.');
  if (flags.lag !== undefined && !live) throw optionError('--lag is how late listening is, so it needs --live.');
  if (out === '') throw optionError('--out is empty. Give a folder or a file.');
  if (timings === STANDARD_STREAM) throw optionError('--timings must be a file.');
  if (language !== undefined) isEnglish(language);

  const existing = out === undefined ? undefined : await statOf(out);
  const formatByName = out === undefined || existing?.isDirectory() ? undefined : formatOfOutput(out, flags);
  const namesFile = existing ? !existing.isDirectory() : formatByName !== undefined || extname(out ?? '') === '.txt';
  const writing = await readWriting(flags);
  const avatar = await readAvatar(flags);
  const format = chooseFormat(flags.format ?? formatByName ?? formatOfAvatar(avatar) ?? 'json', { ...writing, avatar });
  if (tolerance !== undefined) checkRange('tolerance', tolerance, 0, 0.5);
  const notes = await tryWriting(format, writing, avatar);
  if (format === 'gltf' && !avatar)
    notes.push('Without --avatar, the .glb holds a stand-in mesh and moves no character.');
  const toFile = out === STANDARD_STREAM || namesFile;
  if (avatar && /\.gltf$/i.test(out ?? ''))
    throw optionError('The avatar is written as one binary file. End --out in .glb.');

  const blend = resolveBlend({ ...flags, gains: { jaw: flags.jaw, lips: flags.lips }, lagMs: flags.lag });
  const text = await readTextFlag(flags.text, encoding);
  const shaping = {
    format,
    blend,
    live,
    language,
    encoding,
    speaker: flags.speaker,
    writing: { ...writing, tolerance },
    text,
  };
  const checkModel = (bytes: Uint8Array) => parseModel(new Uint8Array(bytes)) && bytes;
  const model = flags.model === undefined ? undefined : await readFileAs(flags.model, MAX_MODEL_BYTES, checkModel);
  const hash = createHash('sha256').update(JSON.stringify([await codeFingerprint(), shaping, avatar?.hash]));
  return {
    paths,
    flags,
    avatar,
    notes,
    destination: toFile ? { file: out } : { folder: out },
    threads: Math.floor(checkRange('--jobs', flags.jobs ?? availableParallelism(), 1, 1024)),
    settings: {
      ...shaping,
      avatar: avatar && { path: avatar.paths[0], decompress: flags.decompress },
      gathers: toFile && format === 'gltf' && avatar !== undefined,
      model,
      overwrite,
      force: flags.force ?? false,
      fingerprint: hash.update(model ?? '').digest('hex'),
    },
  };
}
