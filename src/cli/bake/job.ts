import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { isWav } from '../../audio/riff.js';
import { renderTrack } from '../../bake/bake.js';
import { type RenderOptions, render } from '../../bake/render.js';
import { readTimings } from '../../bake/timings/read-timings.js';
import type { BlendOptions } from '../../blend/options.js';
import { LipSyncError, messageOf } from '../../core/errors.js';
import { decodeText, MAX_TEXT_BYTES } from '../../io/text.js';
import type { WriteOptions } from '../../tracks/format.js';
import { FORMATS, type FormatName } from '../../tracks/format-table.js';
import { csvHeader, csvRow } from '../../tracks/formats/csv-rows.js';
import { animateAvatar } from '../../tracks/puppets/animate.js';
import { DEFAULT_TOLERANCE, type Track } from '../../tracks/track.js';
import { writeTrack } from '../../tracks/write.js';
import { type AvatarFile, type AvatarSource, openAvatarFile } from '../avatar-file.js';
import { checkSize, readInput } from '../files.js';
import { headOf, holdsTimings, openRecording, openTranscript } from '../input-files.js';
import { isInPlace, MAX_TRACK_BYTES } from '../outputs.js';
import type { Receipt, Warning } from '../receipts.js';
import {
  hashFile,
  hashOf,
  hashOutput,
  isUntouched,
  keptMessage,
  type Target,
  withEarlierEdits,
  writeTarget,
} from '../replacing.js';
import { inCommandWords } from '../terminal.js';

/** From this frame rate up, the blender's closures last long enough to be sampled as they are. */
const LEAST_EXACT_FPS = 30;
const CSV_PIECE_LENGTH = 1 << 16;

/** What every job of a run shares. Plain data, as it crosses to threads. */
export interface BakeSettings {
  readonly format: FormatName;
  readonly blend: BlendOptions;
  readonly writing: WriteOptions;
  readonly avatar: AvatarSource | undefined;
  /** Whether jobs hand their tracks back, to go onto one avatar together. */
  readonly gathers: boolean;
  readonly live: boolean;
  readonly language: string | undefined;
  readonly encoding: string | undefined;
  readonly speaker: string | undefined;
  readonly text: string | undefined;
  readonly model: Uint8Array | undefined;
  readonly overwrite: boolean;
  readonly force: boolean;
  /** Stands for all of the above that shapes an output, and for the code. */
  readonly fingerprint: string;
}

export interface Job {
  /** The input as the user knows it. */
  readonly name: string;
  /** Audio or timings, told apart by content. */
  readonly path: string;
  readonly transcript?: string | undefined;
  readonly timings?: string | undefined;
  /** The name of its animation. */
  readonly clip: string;
  readonly output: string;
  readonly earlier?: Receipt | undefined;
}

export type Outcome =
  | {
      readonly status: 'baked' | 'skipped';
      readonly receipt: Receipt;
      readonly warnings: readonly Warning[];
      readonly track?: Track;
    }
  | { readonly status: 'failed'; readonly code: string; readonly message: string };

const EMPTY_TRANSCRIPT: Warning = {
  code: 'transcript-ignored',
  message: 'The transcript is empty. Fill it in or remove it.',
};

type Baked = Omit<Receipt, 'inputHash'>;

export function failure(error: unknown): Outcome {
  return {
    status: 'failed',
    code: error instanceof LipSyncError ? error.code : 'internal',
    message: inCommandWords(messageOf(error)),
  };
}

export async function loadSources(
  job: Pick<Job, 'name' | 'path' | 'transcript' | 'timings'>,
  settings: Pick<BakeSettings, 'blend' | 'language' | 'encoding' | 'speaker' | 'text'> & Partial<BakeSettings>,
): Promise<RenderOptions> {
  const { blend, live, language, encoding, model, format } = settings;
  const head = await headOf(job.path);
  if (format === 'valve' && !isWav(head)) {
    throw new LipSyncError(
      'invalid-file',
      'Valve phonemes go inside a WAV file, and this is not one. Convert it first.',
    );
  }
  const timingsAlone = job.timings === undefined && (holdsTimings(head) || /\.(pho|textgrid|lab)$/i.test(job.path));
  const [path, name] = timingsAlone ? [job.path, job.name] : [job.timings, job.timings];
  const file = path === undefined ? undefined : await readInput(path, MAX_TEXT_BYTES);
  const timings = file && readTimings(encoding ? decodeText(file, String(name), encoding) : file, name, settings);
  const text = job.transcript === undefined ? settings.text : await openTranscript(job.transcript, encoding);
  return {
    ...blend,
    live,
    language,
    model,
    timings,
    text,
    recording: timingsAlone ? undefined : await openRecording(job.path),
  };
}

/** Writes each frame as it is made, so that no length of audio needs more memory. */
async function writeFrames(target: Target, options: RenderOptions): Promise<Baked> {
  let baked: Pick<Baked, 'duration' | 'warnings'> = { duration: 0, warnings: [] };
  const seal = await writeTarget(target, async (write) => {
    let piece = csvHeader();
    baked = await render(options, ({ visemes }, time) => {
      piece += csvRow(time, visemes);
      if (piece.length < CSV_PIECE_LENGTH) return;
      write(piece);
      piece = '';
    });
    write(piece);
  });
  return { ...seal, duration: baked.duration, warnings: baked.warnings };
}

/** A format that maps curves onto a rig thins them again, so the two steps share the tolerance. */
export function writingOf({ format, writing }: BakeSettings): WriteOptions {
  const thins = FORMATS[format].options.includes('tolerance');
  return { ...writing, tolerance: thins ? ((writing.tolerance ?? DEFAULT_TOLERANCE) * 2) / 3 : undefined };
}

function bakeTrack(job: Job, settings: BakeSettings, options: RenderOptions) {
  const audioName = options.recording && job.path === job.name ? basename(job.name) : undefined;
  const tolerance = (settings.writing.tolerance ?? DEFAULT_TOLERANCE) - (writingOf(settings).tolerance ?? 0);
  return renderTrack({ ...options, tolerance }, audioName);
}

const avatars = new WeakMap<AvatarSource, Promise<AvatarFile>>();

async function fileOf(track: Track, job: Job, settings: BakeSettings): Promise<Uint8Array> {
  const { format, avatar: source } = settings;
  if (source && !avatars.has(source)) avatars.set(source, openAvatarFile(source));
  const avatar = source && (await avatars.get(source))?.avatar;
  if (avatar && format === 'gltf') return animateAvatar(avatar, [{ name: job.clip, track }], writingOf(settings));
  const wav = format === 'valve' ? await readInput(job.path, MAX_TRACK_BYTES) : undefined;
  return writeTrack(track, format, { ...writingOf(settings), avatar, wav });
}

async function writeThinned(job: Job, target: Target, settings: BakeSettings, options: RenderOptions): Promise<Baked> {
  const { format } = settings;
  if (format === 'valve') checkSize(job.path, (await stat(job.path)).size, MAX_TRACK_BYTES);
  const result = await bakeTrack(job, settings, options);
  // Read last, so that edits saved during a long bake are kept too.
  const track = await withEarlierEdits(result.track, target);
  const seal = await writeTarget(target, await fileOf(track, job, settings));
  const warnings: Warning[] = [...result.warnings];
  if ((format === 'words' || format === 'vtt') && !track.words.length) {
    warnings.push({
      code: 'no-words',
      message: 'There are no word times. Pass --text, or put a .txt beside the audio.',
    });
  }
  return { ...seal, duration: track.duration, warnings };
}

const sourcesOf = (job: Job) => [job.path, job.transcript, job.timings];

export async function hashInputs(job: Job, { fingerprint }: BakeSettings): Promise<string> {
  return hashOf(
    [fingerprint, basename(job.name), job.clip, ...(await Promise.all(sourcesOf(job).map(hashFile)))].join(),
  );
}

async function stampOf(job: Job): Promise<string> {
  return (await Promise.all(sourcesOf(job).map(async (path) => path && (await stat(path)).ctimeMs))).join();
}

/** What to say of an output whose inputs are as they were, or undefined if it must be made all the same. */
export async function skipUnchanged(target: Target, receipt: Receipt): Promise<Outcome | undefined> {
  const present = await hashOutput(target.output);
  if (present === receipt.outputHash) return { status: 'skipped', receipt, warnings: receipt.warnings };
  if (target.overwrite || (await isUntouched(target))) return undefined;
  const changed = { code: 'output-changed', message: keptMessage(target) };
  return { status: 'skipped', receipt, warnings: [...receipt.warnings, changed] };
}

/** Never rejects. */
export async function runJob(job: Job, settings: BakeSettings, onProgress: (share: number) => void): Promise<Outcome> {
  try {
    const { format, writing, overwrite, force } = settings;
    const { output, earlier } = job;
    const options = { ...(await loadSources(job, settings)), onProgress };
    if (settings.gathers) {
      const { track, warnings } = await bakeTrack(job, settings, options);
      const receipt = { inputHash: '', outputHash: '', duration: track.duration, warnings };
      return { status: 'baked', receipt, warnings, track };
    }
    const target = { output, earlier, overwrite, carriesEdits: format === 'json' };
    const unchanged = earlier && !force && earlier.inputHash === (await hashInputs(job, settings));
    const skipped = unchanged && (await skipUnchanged(target, earlier));
    if (skipped) return skipped;

    const stampBefore = await stampOf(job);
    const { fps = 100, rig, tuning, perform } = writing;
    const exact =
      format === 'csv' && (rig ?? tuning ?? perform ?? settings.avatar) === undefined && fps >= LEAST_EXACT_FPS;
    const baked = await (exact
      ? writeFrames(target, { ...options, fps })
      : writeThinned(job, target, settings, options));
    const warnings = options.text?.trim() === '' ? [...baked.warnings, EMPTY_TRANSCRIPT] : baked.warnings;
    // Hashed last, so that a bad or overlong file is refused at once. One that changed meanwhile is baked again next time.
    const inputHash = await hashInputs(job, settings);
    const receipt = {
      ...baked,
      inputHash: stampBefore === (await stampOf(job)) ? inputHash : '',
      outputHash: (await isInPlace(output, [job.path])) ? '' : baked.outputHash,
      warnings,
    };
    return { status: 'baked', receipt, warnings };
  } catch (error) {
    return failure(error);
  }
}
