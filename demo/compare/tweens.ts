import { type Style, VISEMES, type Viseme } from 'lipstream';
import { createPlayer, type Span, type Track, toCues } from 'lipstream/tracks';
import { Curve } from './curve.js';
import { createRow, writeRow } from './mouth.js';

/** A face's movement, and the moments at which it was given a new target. */
export interface Tweened {
  readonly curve: Curve;
  readonly updates: readonly number[];
}

/** The frame rate of baked tracks. */
const BAKE_RATE = 100;
/** Fine enough that a snap stays a snap in slow motion. */
const CLASSIC_RATE = 1000;
/** How far an interval of the classic face strays from the mean. */
const JITTER = 0.7;
/** A phrase is over once it is 30 dB below the peak. */
const LEVEL_RANGE = 0.5;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** A baked track as it plays. Its updates are found from where it bends, since it is straight between two. */
export function playTrack(track: Track, updateRate: number, style?: Style): Tweened {
  const player = createPlayer(track, { style });
  const frames = Math.floor(track.duration * BAKE_RATE) + 1;
  const curve = new Curve(frames);
  const [row, last, slope] = [createRow(), createRow(), createRow()];
  let [cosine, sine] = [0, 0];
  for (let frame = 0; frame < frames; frame++) {
    const pose = player.sample(frame / BAKE_RATE);
    const { visemes } = pose;
    curve.push(frame / BAKE_RATE, writeRow(pose, row));
    const angle = (2 * Math.PI * updateRate * (frame - 1)) / BAKE_RATE;
    for (let v = 1; v < visemes.length; v++) {
      const bend = Math.abs(visemes[v] - last[v] - slope[v]);
      cosine += bend * Math.cos(angle);
      sine += bend * Math.sin(angle);
      slope[v] = visemes[v] - last[v];
      last[v] = visemes[v];
    }
  }
  const phase = (Math.atan2(sine, cosine) / (2 * Math.PI) + 1) % 1;
  const length = Math.ceil(track.duration * updateRate - phase);
  return { curve, updates: Array.from({ length }, (_, update) => (update + phase) / updateRate) };
}

/** Each stretch of speech from its first sound to its last, without the time that lipstream takes to open and shut. */
function phrasesOf(track: Track): Span[] {
  const player = createPlayer(track);
  const loud = (track.level?.values ?? []).reduce((peak, level) => Math.max(peak, level), 0) - LEVEL_RANGE;
  return (track.speech ?? []).map(({ start, end }) => {
    while (start < end && player.sample(start).level < loud) start += 1 / BAKE_RATE;
    while (end > start && player.sample(end).level < loud) end -= 1 / BAKE_RATE;
    return { start, end };
  });
}

/**
 * The same sounds, shown the classic way: the phoneme is looked up at uneven moments, `updateRate` times a second on
 * average, the tween takes `tween` seconds whatever the interval, and at a pause the mouth is reset.
 */
export function playClassically(track: Track, updateRate: number, tween: number): Tweened {
  const cues = toCues(track, { minHold: 0.03 });
  const phrases = phrasesOf(track);
  const frames = Math.floor(track.duration * CLASSIC_RATE) + 1;
  const curve = new Curve(frames);
  const updates: number[] = [];
  const [shown, from] = [createRow(), createRow()];
  let [cue, target, changedAt, due] = [0, 0, 0, 0];
  for (let frame = 0; frame < frames; frame++) {
    const time = frame / CLASSIC_RATE;
    while (cue + 1 < cues.length && cues[cue].end <= time) cue++;
    if (time >= due) {
      updates.push(time);
      // Uneven, yet the same on every run and never far from the mean for long.
      due += (1 + JITTER * (2 * ((updates.length * GOLDEN_RATIO) % 1) - 1)) / updateRate;
      const sounding = phrases.some(({ start, end }) => time >= start && time < end);
      const heard = sounding ? VISEMES.indexOf(cues[cue].shape as Viseme) : 0;
      if (heard !== target) {
        from.set(shown);
        changedAt = time;
      }
      target = heard;
    }
    const progress = target === 0 || tween === 0 ? 1 : Math.min(1, (time - changedAt) / tween);
    for (let v = 0; v < VISEMES.length; v++) shown[v] = from[v] * (1 - progress) + (v === target ? progress : 0);
    curve.push(time, shown);
  }
  return { curve, updates };
}
