import { checkStyle, type Style } from '../blend/options.js';
import { ARTICULATOR_COUNT, ARTICULATORS, BITE, CONTACT } from '../core/articulators.js';
import { checkRange } from '../core/checks.js';
import { LipSyncError } from '../core/errors.js';
import { ownMouth, type TimedWord } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { FF, PP, VISEME_COUNT, VISEMES } from '../core/visemes.js';
import { Thinner } from './thin.js';
import {
  type Curve,
  clamp01,
  DEFAULT_TOLERANCE,
  finishTrack,
  MAX_DURATION,
  type Track,
  toThousandth,
} from './track.js';

export interface TrackBuilderOptions {
  /** Frames per second, 1 to 1000. Frame i is the mouth at i / fps seconds. Default 100. */
  fps?: number | undefined;
  /** How far a thinned curve may stray from its frames, 0 to 0.5. Default 0.015. */
  tolerance?: number | undefined;
}

export interface TrackDetails {
  /** In seconds. Default: the time of the last frame. */
  duration?: Seconds | undefined;
  words?: readonly TimedWord[] | undefined;
  audio?: string | undefined;
  /** The style of the frames. Default: `crisp` if they are, else `natural`. */
  style?: Style | undefined;
}

export interface TrackBuilder {
  /** Adds the next frame, such as a pose. The frame is not kept, so it may be reused. */
  push(frame: {
    readonly visemes: ArrayLike<number>;
    readonly mouth?: ArrayLike<number> | undefined;
    readonly coarticulation?: number | undefined;
    readonly level: number;
    readonly speaking: boolean;
  }): void;
  /** Call it once, after the last frame. */
  finish(details?: TrackDetails): Track;
}

// Loudness is jagged and only drives secondary motion, so it is thinned harder.
const LEVEL_SLACK = 4;
const ROUNDING = 0.0005;

function movingCurves(names: readonly string[], thinners: readonly Thinner[]): Record<string, Curve> {
  const curves = names.map((name, i) => [name, thinners[i].finish()] as const);
  return Object.fromEntries(curves.filter(([, { values }]) => values.some((value) => value > 0)));
}

/** Thins frames into a track as they arrive: only the keys are kept. */
export function createTrackBuilder(options: TrackBuilderOptions = {}): TrackBuilder {
  const fps = checkRange('fps', options.fps ?? 100, 1, 1000);
  const tolerance = Math.max(0, checkRange('tolerance', options.tolerance ?? DEFAULT_TOLERANCE, 0, 0.5) - ROUNDING);
  const thinners = VISEMES.map((_, i) => new Thinner(tolerance, i === PP || i === FF));
  const movers = ARTICULATORS.map((_, a) => new Thinner(tolerance, a === CONTACT || a === BITE));
  const level = new Thinner(tolerance * LEVEL_SLACK);
  const speech: { start: Seconds; end: Seconds }[] = [];
  let frames = 0;
  let articulated = true;
  let crisp = true;
  let speaking = false;
  let finished = false;

  const checkOpen = () => {
    if (finished) throw new LipSyncError('disposed', 'This track is finished. Make a new builder for another.');
  };

  return {
    push(frame) {
      checkOpen();
      const time = toThousandth(frames / fps);
      if (time > MAX_DURATION) throw new LipSyncError('limit-exceeded', 'A track may last 24 hours. Split the audio.');
      frames++;
      for (let i = 0; i < VISEME_COUNT; i++) thinners[i].push(time, toThousandth(clamp01(frame.visemes[i])));
      const mouth = ownMouth(frame);
      articulated &&= mouth !== undefined;
      crisp &&= frame.coarticulation === 0;
      for (let a = 0; mouth && articulated && a < ARTICULATOR_COUNT; a++)
        movers[a].push(time, toThousandth(clamp01(mouth[a])));
      level.push(time, toThousandth(clamp01(frame.level)));
      if (frame.speaking && !speaking) speech.push({ start: time, end: time });
      speaking = frame.speaking;
      if (speaking) speech[speech.length - 1].end = toThousandth(frames / fps);
    },

    finish({ duration = Math.max(0, frames - 1) / fps, words = [], audio, style } = {}) {
      checkOpen();
      checkRange('duration', duration, 0, MAX_DURATION);
      finished = true;
      const madeIn = checkStyle(style ?? (crisp && frames > 0 ? 'crisp' : 'natural'));
      return finishTrack({
        duration: toThousandth(duration),
        curves: movingCurves(VISEMES, thinners),
        ...(articulated && frames > 0 ? { mouth: movingCurves(ARTICULATORS, movers) } : {}),
        ...(madeIn === 'natural' ? {} : { style: madeIn }),
        level: frames > 0 ? level.finish() : undefined,
        speech,
        words: words.map(({ text, start, end }) => ({ text, start: toThousandth(start), end: toThousandth(end) })),
        edits: [],
        audio,
      });
    },
  };
}
