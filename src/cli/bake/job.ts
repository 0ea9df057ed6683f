import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { isWav } from '../../audio/riff.js';
import { renderTrack } from '../../bake/bake.js';
import { type RenderOptions, render } from '../../bake/render.js';
import { readTimings } from '../../bake/timings/read-timings.js';
import type { BlendOptions } from '../../blend/options.js';
import { LipSyncError, messageOf } from '../../core/errors.js';
import type { Seconds } from '../../core/units.js';
import { decodeText, MAX_TEXT_BYTES } from '../../io/text.js';
import type { WriteOptions } from '../../tracks/format.js';
import { FORMATS, type FormatName } from '../../tracks/format-table.js';
import { csvHeader, csvRow } from '../../tracks/formats/csv-rows.js';
import { DEFAULT_TOLERANCE } from '../../tracks/track.js';
import { writeTrack } from '../../tracks/write.js';
import { readInput, STANDARD_STREAM, statOf, writeOutput } from '../files.js';
import { chunksOf, headOf, holdsTimings, openRecording, openTranscript } from '../input-files.js';
import { MAX_TRACK_BYTES, withEarlierEdits } from '../outputs.js';

/** From this frame rate up, the blender's closures last long enough to be sampled as they are. */
const LEAST_EXACT_FPS = 30;
const CSV_PIECE_LENGTH = 1 << 16;

/** What every job of a run shares. Plain data, as it crosses to threads. */
export interface BakeSettings {
  readonly format: FormatName;
  readonly blend: BlendOptions;
  readonly writing: WriteOptions;
  readonly live: boolean;
  readonly language: string | undefined;
  readonly encoding: string | undefined;
  readonly text: string | undefined;
  readonly model: Uint8Array | undefined;
  readonly overwrite: boolean;
  /** Stands for all of the above that shapes an output, and for the code. */
  readonly fingerprint: string;
}

export interface Warning {
  readonly code: string;
  readonly message: string;
}

/** What is remembered of a finished job, to skip it next time. */
export interface Receipt {
  readonly inputHash: string;
  readonly outputHash: string;
  readonly duration: Seconds;
  readonly warnings: readonly Warning[];
}

export interface Job {
  /** The input as the user knows it. */
  readonly name: string;
  /** Audio or timings, told apart by content. */
  readonly path: string;
  readonly transcript?: string | undefined;
  readonly timings?: string | undefined;
  readonly output: string;
  readonly earlier?: Receipt | undefined;
}

export type Outcome =
  | { readonly status: 'baked' | 'skipped'; readonly receipt: Receipt; readonly warnings: readonly Warning[] }
  | { readonly status: 'failed'; readonly code: string; readonly message: string };

const EMPTY_TRANSCRIPT: Warning = {
  code: 'transcript-ignored',
  message: 'The transcript is empty. Fill it in or remove it.',
};

type Baked = Pick<Receipt, 'duration' | 'warnings'>;

export function failure(error: unknown): Outcome {
  return { status: 'failed', code: error instanceof LipSyncError ? error.code : 'internal', message: messageOf(error) };
}

async function hashFile(path: string | undefined): Promise<string> {
  if (path === undefined) return '';
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(path)) hash.update(chunk);
  return hash.digest('base64url');
}

async function hashOutput(path: string): Promise<string> {
  const found = path === STANDARD_STREAM ? undefined : await statOf(path);
  return found?.isFile() && found.size > 0 ? hashFile(path) : '';
}

async function loadSources(job: Job, settings: BakeSettings): Promise<RenderOptions> {
  const { blend, live, language, encoding, model, format } = settings;
  const head = await headOf(job.path);
  if (format === 'valve' && !isWav(head)) {
    throw new LipSyncError(
      'invalid-file',
      'Valve phonemes go inside a WAV file, and this is not one. Convert it first.',
    );
  }
  const timingsAlone = job.timings === undefined && (holdsTimings(head) || /\.(pho|textgrid)$/i.test(job.path));
  const [path, name] = timingsAlone ? [job.path, job.name] : [job.timings, job.timings];
  const file = path === undefined ? undefined : await readInput(path, MAX_TEXT_BYTES);
  const timings = file && readTimings(encoding ? decodeText(file, String(name), encoding) : file, name);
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
async function writeFrames(output: string, options: RenderOptions): Promise<Baked> {
  let baked: Baked = { duration: 0, warnings: [] };
  await writeOutput(output, async (write) => {
    let piece = csvHeader();
    baked = await render(options, ({ visemes }, time) => {
      piece += csvRow(time, visemes);
      if (piece.length < CSV_PIECE_LENGTH) return;
      write(piece);
      piece = '';
    });
    write(piece);
  });
  return baked;
}

async function writeThinned(job: Job, settings: BakeSettings, options: RenderOptions): Promise<Baked> {
  const { format, writing, overwrite } = settings;
  const wav = format === 'valve' ? await readInput(job.path, MAX_TRACK_BYTES) : undefined;
  const audioName = options.recording && job.path === job.name ? basename(job.name) : undefined;
  // A format that maps curves onto a rig thins them again, so the two steps share the tolerance.
  const tolerance = writing.tolerance ?? DEFAULT_TOLERANCE;
  const secondTolerance = FORMATS[format].options.includes('tolerance') ? (tolerance * 2) / 3 : undefined;
  const result = await renderTrack({ ...options, tolerance: tolerance - (secondTolerance ?? 0) }, audioName);
  // Read last, so that edits saved during a long bake are kept too.
  const track = format === 'json' && !overwrite ? await withEarlierEdits(result.track, job.output) : result.track;
  await writeOutput(job.output, writeTrack(track, format, { ...writing, tolerance: secondTolerance, wav }));
  const warnings: Warning[] = [...result.warnings];
  if ((format === 'words' || format === 'vtt') && !track.words.length) {
    warnings.push({
      code: 'no-words',
      message: 'There are no word times. Pass --text, or put a .txt beside the audio.',
    });
  }
  return { duration: track.duration, warnings };
}

/** Never rejects. */
export async function runJob(job: Job, settings: BakeSettings, onProgress: (share: number) => void): Promise<Outcome> {
  try {
    const { format, writing, fingerprint } = settings;
    const options = { ...(await loadSources(job, settings)), onProgress };
    const hashInputs = async () => {
      const files = await Promise.all([job.path, job.transcript, job.timings].map(hashFile));
      return createHash('sha256')
        .update([fingerprint, basename(job.name), ...files].join())
        .digest('base64url');
    };
    const { earlier } = job;
    const outputBefore = earlier && earlier.inputHash === (await hashInputs()) ? await hashOutput(job.output) : '';
    if (earlier && outputBefore === earlier.outputHash)
      return { status: 'skipped', receipt: earlier, warnings: earlier.warnings };
    if (earlier && outputBefore && format !== 'json') {
      const message = `${job.output} was changed since it was baked, and is left as it is. Pass --force to replace it.`;
      return {
        status: 'skipped',
        receipt: earlier,
        warnings: [...earlier.warnings, { code: 'output-changed', message }],
      };
    }

    const stamp = async () => {
      const paths = [job.path, job.transcript, job.timings].filter((path) => path !== undefined);
      return (await Promise.all(paths.map(async (path) => (await stat(path)).ctimeMs))).join();
    };
    const stampBefore = await stamp();
    const { fps = 100, rig } = writing;
    const exact = format === 'csv' && rig === undefined && fps >= LEAST_EXACT_FPS;
    const { duration, warnings: heard } = await (exact
      ? writeFrames(job.output, { ...options, fps })
      : writeThinned(job, settings, options));
    const warnings = options.text?.trim() === '' ? [...heard, EMPTY_TRANSCRIPT] : heard;
    // Hashed last, so that a bad or overlong file is refused at once. One that changed meanwhile is baked again next time.
    const inputHash = await hashInputs();
    const steady = stampBefore === (await stamp());
    const receipt = {
      inputHash: steady ? inputHash : '',
      outputHash: await hashOutput(job.output),
      duration,
      warnings,
    };
    return { status: 'baked', receipt, warnings };
  } catch (error) {
    return failure(error);
  }
}
