import { checkStyle, type Style } from '../blend/options.js';
import { ARTICULATOR_COUNT, ARTICULATORS, mouthOfVisemes } from '../core/articulators.js';
import { createRestPose, type FullPose, finishPose, type TimedWord } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { FF, OPENNESS, PP, SIL, VISEME_COUNT, VISEMES, type Viseme } from '../core/visemes.js';
import { Cursor, CurveSet } from './curve-set.js';
import { DerivedMouth } from './derived-mouth.js';
import { shapesOf } from './shapes.js';
import { type Edit, type HeldCues, ownMouthCurves, type Span, type Track } from './track.js';

/** Seconds that one held shape takes to turn into the next. */
const CROSSFADE = 0.04;
const SHORT_GAP = 0.27;
const NEARLY_AT_REST = 0.9;

/** Curves that show each span's viseme in full, and fade across its edges. */
function curvesOfSpans(spans: readonly Edit[]): Track['curves'] {
  const curves: Partial<Record<Viseme, { times: number[]; values: number[] }>> = {};
  const length = (span: Span) => span.end - span.start;
  const halfFade = (before: Span | undefined, after: Span | undefined, span: Span) => {
    const gap = before && after ? after.start - before.end : Infinity;
    const room = gap > 0 ? Math.min(gap, length(span)) : Math.min(length(before ?? span), length(after ?? span));
    return Math.min(CROSSFADE / 2, room / 3);
  };
  spans.forEach((span, i) => {
    curves[span.viseme] ??= { times: [], values: [] };
    const { times, values } = curves[span.viseme] as { times: number[]; values: number[] };
    const rise = halfFade(spans[i - 1], span, span);
    const fall = halfFade(span, spans[i + 1], span);
    const continues = spans[i - 1]?.viseme === span.viseme && spans[i - 1].end === span.start;
    if (continues) {
      times.length -= 2;
      values.length -= 2;
    } else if (span.start > 0) {
      times.push(span.start - rise, span.start + rise);
      values.push(0, 1);
    }
    times.push(Math.min(span.end - fall, Number.MAX_VALUE / 2), Math.min(span.end + fall, Number.MAX_VALUE));
    values.push(1, 0);
  });
  return curves;
}

/** The last span has no end: what plays or writes the track decides when it stops. */
function spansOfCues({ set, cues }: HeldCues): Edit[] {
  const { visemeOf } = shapesOf(set);
  return cues.map(({ start, end, shape }, i) => ({
    start,
    end: i === cues.length - 1 ? Infinity : end,
    viseme: visemeOf(shape),
  }));
}

function speechOf(spans: readonly Edit[]): Span[] {
  const speech: { start: Seconds; end: Seconds }[] = [];
  for (const { start, end, viseme } of spans) {
    if (viseme === 'sil') continue;
    const last = speech.at(-1);
    if (last && start - last.end < SHORT_GAP) last.end = end;
    else speech.push({ start, end });
  }
  return speech;
}

export interface SamplerOptions {
  /** The pose to write to. */
  pose?: FullPose | undefined;
  style?: Style | undefined;
  /** Saves the work of the articulators, for a reader that has no use for them. */
  visemesOnly?: boolean | undefined;
}

/** Reads a track as poses, hand edits included. */
export class Sampler {
  /** Set `clock[0]`, then call `update()`. */
  readonly clock = new Float64Array(1);
  readonly pose: FullPose;
  readonly #baked: CurveSet;
  readonly #edits: CurveSet;
  readonly #editedMouth = new Float64Array(ARTICULATOR_COUNT);
  readonly #mouth: CurveSet | DerivedMouth;
  readonly #coarticulates: boolean;
  readonly #level: CurveSet | undefined;
  readonly #speech: Cursor | undefined;
  readonly #words: readonly TimedWord[];
  readonly #wordStarts: Cursor;
  readonly #wordEnds: Float64Array;

  constructor(track: Track, { pose = createRestPose(), style: wanted, visemesOnly }: SamplerOptions = {}) {
    const spans = track.held && spansOfCues(track.held);
    const baked = spans ? curvesOfSpans(spans) : track.curves;
    const byViseme = (curves: Track['curves']) => VISEMES.map((viseme) => curves[viseme]);
    const own = track.style ?? 'natural';
    const style = checkStyle(wanted ?? own);
    const mouth = visemesOnly ? {} : style === own || style === 'crisp' ? ownMouthCurves(track) : undefined;
    this.pose = pose;
    this.#baked = new CurveSet(byViseme(baked));
    this.#edits = new CurveSet(byViseme(curvesOfSpans(track.edits)));
    this.#mouth = mouth
      ? new CurveSet(ARTICULATORS.map((articulator) => mouth[articulator]))
      : new DerivedMouth(byViseme(baked), style, track.held !== undefined && track.held.set !== 'visemes');
    this.#coarticulates = style !== 'crisp' && !visemesOnly;
    this.#level = track.level && new CurveSet([track.level]);
    const speech = track.speech ?? (spans && speechOf(spans));
    this.#speech = speech && new Cursor(speech.flatMap(({ start, end }) => [start, end]));
    this.#words = track.words;
    this.#wordStarts = new Cursor(track.words.map(({ start }) => start));
    this.#wordEnds = Float64Array.from(track.words, ({ end }) => end);
  }

  at(time: Seconds): FullPose {
    this.clock[0] = time;
    return this.update();
  }

  update(): FullPose {
    const { pose, clock } = this;
    const baked = this.#baked.read(clock);
    const edits = this.#edits.read(clock);
    const mouth = this.#mouth.read(clock);
    this.#normalise();
    let edited = 0;
    for (let v = 0; v < VISEME_COUNT; v++) edited += edits[v];
    const unedited = Math.max(0, 1 - edited);
    let opening = 0;
    for (let v = 0; v < VISEME_COUNT; v++) {
      pose.visemes[v] = baked[v] * unedited + edits[v];
      opening += pose.visemes[v] * OPENNESS[v];
    }
    // An edit shows the whole shape that was asked for.
    mouthOfVisemes(edits, this.#editedMouth);
    for (let a = 0; a < ARTICULATOR_COUNT; a++) pose.mouth[a] = Math.min(1, mouth[a] * unedited + this.#editedMouth[a]);
    pose.coarticulation = this.#coarticulates ? unedited : 0;
    finishPose(pose);
    const rest = pose.visemes[SIL];
    // Most formats record no loudness, and the face's secondary motion needs some.
    pose.level = this.#level ? this.#level.read(clock)[0] : 0.5 * (1 - rest) + 0.3 * opening;
    const inSpeech = this.#speech ? (this.#speech.seek(clock) & 1) === 0 : rest < NEARLY_AT_REST;
    pose.speaking = inSpeech || edited - edits[SIL] > 0.5;
    const word = this.#wordStarts.seek(clock);
    pose.word = word >= 0 && clock[0] < this.#wordEnds[word] ? this.#words[word] : undefined;
    return pose;
  }

  /**
   * Thinning leaves the sum a little off 1. What is missing goes to rest. What is over comes mostly from faint
   * visemes, so it is taken in equal parts and not in proportion. The closures keep their weight.
   */
  #normalise(): void {
    const slots = this.#baked.values;
    const lips = Math.max(1, slots[PP] + slots[FF]);
    slots[PP] /= lips;
    slots[FF] /= lips;
    for (let round = 0; round < VISEME_COUNT; round++) {
      let excess = -1;
      let sharers = 0;
      for (let v = 0; v < VISEME_COUNT; v++) {
        excess += slots[v];
        if (slots[v] > 0 && v !== PP && v !== FF) sharers++;
      }
      if (excess < 0) slots[SIL] -= excess;
      if (excess < 1e-9) return;
      for (let v = 0; v < VISEME_COUNT; v++) {
        if (v !== PP && v !== FF) slots[v] = Math.max(0, slots[v] - excess / sharers);
      }
    }
  }
}
