import { type Model, parseModel } from '../analysis/model.js';
import { refuse } from '../audio/chunks.js';
import { resolveBlend } from '../blend/options.js';
import { LipSyncError, optionError, quote } from '../core/errors.js';
import type { Pose, TimedWord } from '../core/pose.js';
import { createTurns } from '../core/turns.js';
import type { Seconds } from '../core/units.js';
import { SIL } from '../core/visemes.js';
import { loadModel, PhoneRecogniser, Renderer } from '../offline/index.js';
import type { Timings } from '../phonemes/vendors/timings.js';
import { Aligner } from './align/aligner.js';
import { loadPronouncer } from './align/pronounce.js';
import { isLatin, shareWords, splitWords } from './align/transcript.js';
import { type LineTimings, NO_TIMINGS, resolveTimings, spansOfWords } from './line-timings.js';
import { checkDuration, type Recording } from './recording.js';
import { SoundCheck } from './sound-check.js';
import type { BakeOptions, BakeWarning } from './types.js';

/** How far timings may run past the audio before that is worth a warning, in seconds. */
const OVERRUN = 0.5;
/** No sound of speech lasts this long, in seconds, unless its times are in another unit. */
const LONGEST_PHONEME = 15;

export interface RenderOptions extends Omit<BakeOptions, 'audio' | 'timings' | 'tolerance'> {
  recording?: Recording | undefined;
  timings?: Timings | undefined;
  /** Poses per second. Default 100. */
  fps?: number | undefined;
}

export interface Rendered {
  readonly duration: Seconds;
  readonly words: readonly TimedWord[];
  readonly warnings: readonly BakeWarning[];
}

interface Ear {
  push(channels: readonly Float32Array[]): void;
  end(): void;
}

/** Whether `language`, a tag or a name, is English. */
export function isEnglish(language: unknown): boolean {
  if (typeof language === 'string' && /^[a-z]{2,}([-_][a-z\d]+)*$/i.test(language)) {
    return /^(en|eng|english)([-_]|$)/i.test(language);
  }
  throw optionError(`language must be a tag such as "en" or "pt-BR", not ${quote(language)}.`);
}

/** Plays the recording into an ear made for its sample rate, and returns its duration. */
async function listen(
  recording: Recording,
  createEar: (sampleRate: number) => Ear,
  { signal, onProgress }: RenderOptions,
  [from, to]: readonly [number, number],
): Promise<number> {
  const giveWay = createTurns();
  let ear: Ear | undefined;
  let samples = 0;
  let duration = 0;
  const playing = recording(({ channels, sampleRate }) => {
    ear ??= createEar(sampleRate);
    ear.push(channels);
    samples += channels[0].length;
    duration = samples / sampleRate;
  });
  for await (const share of playing) {
    onProgress?.(from + share * (to - from));
    await giveWay();
    signal?.throwIfAborted();
  }
  if (!ear) refuse('The audio is empty: it has no samples. Record or export it again.');
  ear.end();
  return duration;
}

async function align(
  words: string[],
  recording: Recording,
  model: Model,
  options: RenderOptions,
): Promise<LineTimings> {
  const aligner = new Aligner(words, await loadPronouncer());
  const onFrame = (frame: Float32Array) => aligner.push(frame);
  await listen(recording, (sampleRate) => new PhoneRecogniser({ model, sampleRate, onFrame }), options, [0, 0.5]);
  const alignment = aligner.finish();
  if (alignment.fits) return { ...alignment, warnings: [] };
  const message =
    'The transcript does not fit the audio and was ignored. Check that it is this line; if it is not English, set its language.';
  return { ...NO_TIMINGS, warnings: [{ code: 'transcript-ignored', message }] };
}

function lastTimeOf({ spans, words }: LineTimings): number {
  const last = spans.at(-1);
  return Math.max(last ? (last.end < Infinity ? last.end : last.start) : 0, words.at(-1)?.end ?? 0);
}

function checkUnit({ spans }: LineTimings): void {
  const lengths = spans.filter(({ viseme, end }) => viseme !== SIL && end < Infinity).map((s) => s.end - s.start);
  const median = lengths.sort((a, b) => a - b)[lengths.length >> 1];
  if (median > LONGEST_PHONEME) {
    const message = `A typical phoneme of the timings lasts ${Math.round(median)} s. Give times in seconds, not milliseconds.`;
    throw new LipSyncError('invalid-timing', message);
  }
}

function overrunWarning(known: LineTimings, duration: Seconds): BakeWarning[] {
  const end = lastTimeOf({ ...known, spans: known.spans.filter(({ viseme }) => viseme !== SIL) });
  if (end <= duration + OVERRUN) return [];
  const times = `The timings run to ${end.toFixed(2)} s, but the audio ends at ${duration.toFixed(2)} s.`;
  return [
    { code: 'timings-past-end', message: `${times} Check that they are its own, and in seconds, not milliseconds.` },
  ];
}

/** Streams every pose of a line to `onPose`, holding only a moment of its audio at a time. */
export async function render(options: RenderOptions, onPose: (pose: Pose, time: Seconds) => void): Promise<Rendered> {
  const { recording, timings, text = '', language, live, fps = 100, signal } = options;
  const settings = resolveBlend(options);
  const english = language === undefined || isEnglish(language);
  if (typeof text !== 'string') throw optionError(`text must be a string, not ${quote(text)}. Decode a file first.`);
  if (!recording && !timings) throw optionError('There is nothing to bake. Give audio, timings or both.');
  if (live && (timings || text))
    throw optionError('Listening knows only the sound: live cannot go with text or timings.');
  signal?.throwIfAborted();

  let known = timings ? resolveTimings(timings) : NO_TIMINGS;
  checkDuration(lastTimeOf(known), 'Check that the timings are in seconds: they run');
  checkUnit(known);
  let untimed = known.words.length ? [] : splitWords(text);
  const model = options.model ? parseModel(new Uint8Array(options.model)) : await loadModel();
  const aligns = recording && untimed.length > 0 && !known.spans.length && english && isLatin(untimed);
  if (aligns) {
    known = await align(untimed, recording, model, options);
    untimed = [];
  }
  if (!recording && known.spans.every(({ viseme }) => viseme === SIL) && known.words.length) {
    known = { ...known, spans: await spansOfWords(known.words) };
  }
  if (!recording && !known.spans.length) {
    const message = 'The timings hold no known phoneme and no word in Latin letters. Bake them with their audio.';
    throw new LipSyncError('invalid-timing', message);
  }

  const sound = new SoundCheck(fps);
  let duration = 0;
  const watch = (pose: Pose, time: Seconds) => {
    duration = time;
    sound.push(pose, time);
    onPose(pose, time);
  };
  const createRenderer = (sampleRate?: number) =>
    new Renderer({ model, sampleRate, live, settings, spans: known.spans, fps, onPose: watch });
  if (recording) duration = await listen(recording, createRenderer, options, [aligns ? 0.5 : 0, 1]);
  else createRenderer().end();
  options.onProgress?.(1);

  const warnings = [...known.warnings];
  const quiet = recording && sound.warning();
  if (quiet) warnings.unshift(quiet);
  if (recording) warnings.push(...overrunWarning(known, duration));
  if (untimed.length && !sound.speech.length) {
    warnings.push({
      code: 'transcript-ignored',
      message: 'The transcript was ignored: there is no speech to time it by.',
    });
  }
  const words = (untimed.length ? shareWords(untimed, sound.speech) : known.words)
    .filter(({ start }) => start <= duration)
    .map((word) => ({ ...word, end: Math.min(word.end, duration) }));
  return { duration, words, warnings };
}
