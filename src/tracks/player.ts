import { checkStyle, type Style } from '../blend/options.js';
import { ARTICULATOR_COUNT } from '../core/articulators.js';
import { checkRange } from '../core/checks.js';
import { type LipSyncError, optionError } from '../core/errors.js';
import { createRestPose, finishPose, type Pose } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { SIL, VISEME_COUNT } from '../core/visemes.js';
import { Sampler } from './sampler.js';
import { checkTrack, MAX_DURATION, type Track } from './track.js';

/** An audio or video element, or anything else with its `currentTime`. */
export interface MediaClock {
  readonly currentTime: number;
  readonly duration?: Seconds | undefined;
  readonly paused?: boolean | undefined;
}

export interface PlayerOptions {
  /** Where `sample()` gets the time: a media element, or a function that gives seconds into the line. */
  clock?: MediaClock | (() => number) | undefined;
  /** The length of the audio in seconds. Default: the media element's, or else the track's. */
  duration?: Seconds | undefined;
  /** Starts again at the end, for a clock that keeps counting. A looping element needs no option. */
  loop?: boolean | undefined;
  /** Default: the style that the track was made in. */
  style?: Style | undefined;
}

export interface Player {
  /** Assign to it to show an edit or to play another line. */
  track: Track;
  /** Why the track could not be loaded, while a fallback plays in its place. */
  readonly error: LipSyncError | undefined;
  /**
   * The pose at `time` seconds, or at the clock's time. The next call reuses it.
   * While a media element is paused the mouth rests; pass its `currentTime` to see that moment instead.
   */
  sample(time?: Seconds): Pose;
}

/** The mouth shuts just before the end and not after it, because a media clock stops there. */
const CLOSING_TIME = 0.04;
const PAUSE_EASE_MS = 150;

// Places in the player's state: an array, so that its fractions are not boxed on every frame.
const LAST_PLAYING = 0;
const SHOWN = 1;
const AUDIO = 2;
const END = 3;

export class TrackPlayer implements Player {
  readonly #pose = createRestPose();
  readonly #media: MediaClock | undefined;
  readonly #now: (() => number) | undefined;
  readonly #duration: Seconds | undefined;
  readonly #loop: boolean;
  readonly #style: Style | undefined;
  readonly #state = Float64Array.of(-Infinity, 1, 0, 0);
  #track!: Track;
  #sampler!: Sampler;
  #error: LipSyncError | undefined;

  /** With `error`, the track is a stand-in that repeats for as long as the audio lasts. */
  constructor(track: Track, { clock, duration, loop = false, style }: PlayerOptions, error?: LipSyncError) {
    if (typeof clock === 'function') this.#now = clock;
    else if (clock === undefined || typeof clock?.currentTime === 'number') this.#media = clock;
    else throw optionError('clock must be a media element, or a function that gives seconds.');
    this.#duration = duration === undefined ? undefined : checkRange('duration', duration, 0.001, MAX_DURATION);
    this.#loop = loop;
    this.#style = style === undefined ? undefined : checkStyle(style);
    this.track = track;
    this.#error = error;
  }

  get track(): Track {
    return this.#track;
  }

  set track(track: Track) {
    checkTrack(track);
    this.#sampler = new Sampler(track, { pose: this.#pose, style: this.#style });
    this.#track = track;
    this.#error = undefined;
  }

  get error(): LipSyncError | undefined {
    return this.#error;
  }

  sample(time?: Seconds): Pose {
    const { clock } = this.#sampler;
    this.#state[SHOWN] = 1;
    if (time !== undefined) clock[0] = time;
    else if (this.#now) clock[0] = this.#now();
    else if (this.#media) this.#readMedia(this.#media);
    else throw optionError('This player has no clock. Pass one, or give sample() the time.');
    this.#placeInTrack();
    this.#sampler.update();
    if (this.#state[SHOWN] < 1) this.#easeToRest();
    return this.#pose;
  }

  #readMedia(media: MediaClock): void {
    const state = this.#state;
    this.#sampler.clock[0] = media.currentTime;
    if (media.paused) state[SHOWN] = Math.max(0, 1 - (performance.now() - state[LAST_PLAYING]) / PAUSE_EASE_MS);
    else state[LAST_PLAYING] = performance.now();
  }

  #placeInTrack(): void {
    const { clock } = this.#sampler;
    const track = this.#track;
    const state = this.#state;
    if (this.#duration !== undefined) state[AUDIO] = this.#duration;
    else if (this.#media) state[AUDIO] = this.#media.duration as number;
    // An element says NaN until it has loaded and Infinity for a stream; undefined is stored as NaN too.
    const known = state[AUDIO] > 0 && Number.isFinite(state[AUDIO]);
    if (known && (this.#error || track.held?.openEnded)) state[END] = state[AUDIO];
    else if (known) state[END] = Math.min(state[AUDIO], track.duration);
    else if (this.#error) state[END] = Infinity;
    else state[END] = track.duration;

    if (this.#loop) clock[0] %= state[known ? AUDIO : END];
    // Written so that NaN rests.
    if (clock[0] >= 0 && clock[0] < state[END]) {
      state[SHOWN] *= Math.min(1, (state[END] - clock[0]) / CLOSING_TIME);
      if (this.#error && track.duration > 0) clock[0] %= track.duration;
    } else {
      state[SHOWN] = 0;
      clock[0] = 0;
    }
  }

  #easeToRest(): void {
    const pose = this.#pose;
    const shown = this.#state[SHOWN];
    for (let v = 0; v < VISEME_COUNT; v++) pose.visemes[v] *= shown;
    pose.visemes[SIL] += 1 - shown;
    for (let a = 0; a < ARTICULATOR_COUNT; a++) pose.mouth[a] *= shown;
    finishPose(pose);
    pose.level *= shown;
    if (shown > 0) return;
    pose.speaking = false;
    pose.word = undefined;
  }
}

/** Plays a track on any clock. It keeps no time of its own, so seeks, loops and changes of speed need no call. */
export function createPlayer(track: Track, options: PlayerOptions = {}): Player {
  return new TrackPlayer(track, options);
}
