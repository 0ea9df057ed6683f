import { optionError } from '../core/errors.js';
import { classOf } from '../io/bytes.js';
import type { FileData } from '../io/text.js';
import type { Timings } from '../phonemes/vendors/timings.js';
import { createTrackBuilder } from '../tracks/builder.js';
import { emotionsOf } from './emotion-tags.js';
import { toRecording } from './recording.js';
import { type RenderOptions, render } from './render.js';
import { readTimings } from './timings/read-timings.js';
import type { BakeOptions, BakeResult } from './types.js';

/** Renders a line and thins it into a track whose sound file is called `audioName`. */
export async function renderTrack(
  options: RenderOptions & Pick<BakeOptions, 'tolerance'>,
  audioName: string | undefined,
): Promise<BakeResult> {
  const builder = createTrackBuilder({ tolerance: options.tolerance });
  const { duration, words, warnings } = await render({ ...options, fps: undefined }, (pose) => builder.push(pose));
  const track = builder.finish({ duration, words, audio: audioName, style: options.style });
  const emotions = emotionsOf(options.text ?? '', words, duration);
  return { track: emotions ? { ...track, emotions } : track, warnings };
}

function toTimings(timings: BakeOptions['timings'], speaker: string | undefined): Timings | undefined {
  if (timings === undefined) return undefined;
  if (classOf(timings) !== 'Object') return readTimings(timings as FileData, undefined, { speaker });
  if (['phonemes', 'words', 'characters'].some((key) => key in (timings as object))) return timings as Timings;
  const message = "timings need phonemes, words or characters. Pass a service's messages as JSON text.";
  throw optionError(message);
}

/** Makes a track from audio, from timed phonemes or words, or from both. The same input always gives the same track. */
export async function bake(options: BakeOptions): Promise<BakeResult> {
  if (classOf(options) !== 'Object') {
    throw optionError(`bake() takes an object, as in bake({ audio }), not ${classOf(options)}.`);
  }
  const { audio } = options;
  const timings = toTimings(options.timings ?? undefined, options.speaker);
  const recording = audio === undefined || audio === null ? undefined : await toRecording(audio);
  const name = classOf(audio) === 'File' ? (audio as File).name : undefined;
  return renderTrack({ ...options, recording, timings }, name);
}
