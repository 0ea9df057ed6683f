import { ARTICULATOR_COUNT, CONTACT, mouthOfVisemes, ROUNDING } from '../core/articulators.js';
import { checkRange } from '../core/checks.js';
import {
  CHANNEL,
  CHANNEL_LAYERS,
  createRestFacePose,
  type Emotion,
  FACE_LAYERS,
  type FacePose,
  FULL_GAZE,
} from '../core/face-pose.js';
import { checkPose, finishPose, ownMouth, type Pose } from '../core/pose.js';
import type { Tier } from '../core/tiers.js';
import type { Seconds } from '../core/units.js';
import { SIL, VISEME_COUNT } from '../core/visemes.js';
import { Blinks } from './blinks.js';
import { Conversation, type ConversationState } from './conversation.js';
import { Darts } from './darts.js';
import { EMOTION_CHANNELS, EMOTION_PITCH, EMOTION_ROLL, type EmoteOptions, Emotions } from './emotions.js';
import { type FaceSettings, type ResolvedSettings, resolveSettings } from './face-settings.js';
import { EMOTION, EMPHASIS, Fades, GAZE, HEAD, IDLE } from './fades.js';
import { type Clock, Drift, hash } from './motion.js';
import { Stress } from './stress.js';

export interface FaceOptions extends FaceSettings {
  /** The same seed gives the same performance. Default: random, so that a crowd does not blink as one. */
  seed?: number | undefined;
}

/** Blinks, glances, nods and emotions for one character. */
export interface Face {
  readonly tier: Tier;
  /** Its part in a conversation, which shows in gaze, nods and blinks. A new one blends in. Default `idle`. */
  state: ConversationState;
  /**
   * Moves on by `deltaSeconds` (default: the time since the last call) and lays the face over `pose`.
   * The result is reused.
   */
  update(pose: Pose, deltaSeconds?: Seconds): FacePose;
  /** Blends to an emotion from wherever the face is, even from the middle of another blend. */
  emote(emotion: Emotion | 'neutral', options?: EmoteOptions): void;
  /** Fades to the settings given and keeps the rest. */
  configure(settings: FaceSettings): void;
}

/** How much of a smile or frown each viseme takes away: closures all of it, and rounded lips most. */
const MOUTH_CLAIM = Float32Array.of(0, 1, 0.8, 0.3, 0.2, 0.2, 0.6, 0.1, 0.2, 0.5, 0.3, 0.15, 0.1, 0.75, 0.9);
const LAYER_INDEX = Uint8Array.from(CHANNEL_LAYERS, (layer) => FACE_LAYERS.indexOf(layer));
/** A longer gap looks no different, and catching up on it would take time. */
const MAX_DELTA = 60;

const [YAW, PITCH, ROLL, SWAY, BROW, BROW_SIDE, GESTURE, TILT] = [0, 1, 2, 3, 4, 5, 6, 7];
const DRIFT_PERIODS = [3.1, 2.3, 3.7, 0.9, 1.9, 2.9, 1.3, 1.1];

class LivingFace implements Face {
  readonly #pose = createRestFacePose();
  readonly #clock: Clock = { time: 0, delta: 0 };
  readonly #fades = new Fades();
  readonly #emotions = new Emotions();
  readonly #stress = new Stress();
  readonly #blinks: Blinks;
  readonly #darts: Darts;
  readonly #drift: Drift;
  readonly #conversation: Conversation;
  #settings: ResolvedSettings;
  #updatedAt = Number.NaN;
  #started = false;

  constructor(options: FaceOptions) {
    const seed = checkRange('seed', options.seed ?? Math.random(), 0, Number.MAX_SAFE_INTEGER);
    const stream = [...String(seed)].reduce((bits, digit) => hash(bits, digit.charCodeAt(0)), 0);
    this.#blinks = new Blinks(hash(stream, 0));
    this.#darts = new Darts(hash(stream, 1));
    this.#drift = new Drift(hash(stream, 2), DRIFT_PERIODS);
    this.#conversation = new Conversation(hash(stream, 3));
    this.#settings = resolveSettings(options);
    this.#fades.aim(this.#settings, true);
  }

  get tier(): Tier {
    return this.#settings.tier;
  }

  get state(): ConversationState {
    return this.#conversation.state;
  }

  set state(state: ConversationState) {
    const before = this.state;
    this.#conversation.enter(state, this.#clock);
    // People blink when they look away, and when they look back.
    if ((before === 'thinking') !== (state === 'thinking')) this.#blinks.ask();
  }

  configure(settings: FaceSettings): void {
    this.#settings = resolveSettings(settings, this.#settings);
    this.#fades.aim(this.#settings, !this.#started);
  }

  emote(emotion: Emotion | 'neutral', options: EmoteOptions = {}): void {
    this.#emotions.set(emotion, options);
  }

  update(speech: Pose, deltaSeconds?: Seconds): FacePose {
    checkPose(speech);
    const clock = this.#clock;
    const pose = this.#pose;
    if (deltaSeconds === undefined) this.#readWallClock();
    else if (Number.isFinite(deltaSeconds)) clock.delta = deltaSeconds;
    else checkRange('deltaSeconds', deltaSeconds, 0, MAX_DELTA);
    clock.delta = Math.max(0, Math.min(MAX_DELTA, clock.delta));
    clock.time += clock.delta;
    this.#started = true;

    this.#copySpeech(speech);
    this.#fades.advance(clock, pose.masked);
    this.#emotions.advance(clock);
    this.#stress.advance(clock, pose);
    this.#conversation.advance(clock);
    if (this.#fades.still) return pose;
    this.#blinks.pace = this.#conversation.blinkPace;
    this.#blinks.advance(clock, pose.speaking);
    this.#darts.advance(clock);
    this.#drift.advance(clock);

    this.#showEmotions();
    this.#yieldToSpeech();
    this.#moveBrows();
    this.#moveHead();
    this.#moveEyes();
    const { channels } = pose;
    for (let i = 0; i < channels.length; i++)
      channels[i] = Math.max(0, Math.min(1, channels[i])) * this.#fades.gains[LAYER_INDEX[i]];
    return pose;
  }

  #readWallClock(): void {
    const now = performance.now();
    this.#clock.delta = (now - this.#updatedAt) / 1000 || 0;
    this.#updatedAt = now;
  }

  /** Clamped, because one NaN in a hand-made pose would stay in the followers for good. */
  #copySpeech(speech: Pose): void {
    const pose = this.#pose;
    const mouth = ownMouth(speech);
    for (let i = 0; i < VISEME_COUNT; i++) pose.visemes[i] = speech.visemes[i] > 0 ? Math.min(1, speech.visemes[i]) : 0;
    if (mouth) for (let a = 0; a < ARTICULATOR_COUNT; a++) pose.mouth[a] = mouth[a] > 0 ? Math.min(1, mouth[a]) : 0;
    else mouthOfVisemes(pose.visemes, pose.mouth);
    pose.coarticulation = mouth ? (speech.coarticulation ?? 1) : 0;
    finishPose(pose);
    pose.level = speech.level > 0 ? Math.min(1, speech.level) : 0;
    pose.speaking = speech.speaking;
    pose.word = speech.word;
  }

  #showEmotions(): void {
    const { channels, emotions } = this.#pose;
    channels.fill(0);
    for (let e = 0; e < emotions.length; e++) {
      emotions[e] = Math.max(0, this.#emotions.weights[e]) * this.#fades.gains[EMOTION];
      if (emotions[e] === 0) continue;
      const look = EMOTION_CHANNELS[e];
      for (let i = 0; i < channels.length; i++) channels[i] += emotions[e] * look[i];
    }
  }

  #yieldToSpeech(): void {
    const { channels, visemes, mouth, coarticulation } = this.#pose;
    let claimed = 0;
    for (let i = 0; i < VISEME_COUNT; i++) claimed += visemes[i] * MOUTH_CLAIM[i];
    if (coarticulation > 0) claimed = Math.max(claimed, mouth[CONTACT], mouth[ROUNDING]);
    const talk = this.#stress.talk.values[0];
    // A smile that came all the way back between syllables would flutter.
    const room = Math.max(0, 1 - claimed) * (1 - 0.2 * talk);
    for (let i = CHANNEL.mouthSmileLeft; i <= CHANNEL.mouthFrownRight; i++) channels[i] *= room;
    channels[CHANNEL.jawOpen] *= visemes[SIL] * visemes[SIL] * (1 - talk);
  }

  #moveBrows(): void {
    const { channels } = this.#pose;
    const { gains } = this.#fades;
    const drift = this.#drift.values;
    // Speakers mark some stresses with the brows and others with the head; GESTURE shifts between them.
    const stress = gains[EMPHASIS] * this.#stress.lift.values[0] * (0.6 + 0.35 * drift[GESTURE]);
    const lift = (stress + gains[IDLE] * 0.12 * Math.max(0, drift[BROW])) * (1 - channels[CHANNEL.browDownLeft]);
    const side = gains[IDLE] * 0.09 * drift[BROW_SIDE];
    const { raise, knit } = this.#conversation;
    channels[CHANNEL.browInnerUp] += 0.7 * lift + raise + 0.5 * knit;
    channels[CHANNEL.browOuterUpLeft] += lift + Math.max(0, side) + raise;
    channels[CHANNEL.browOuterUpRight] += lift + Math.max(0, -side) + raise;
    channels[CHANNEL.browDownLeft] += knit;
    channels[CHANNEL.browDownRight] += knit;
  }

  #moveHead(): void {
    const { head, emotions } = this.#pose;
    const { gains } = this.#fades;
    const drift = this.#drift.values;
    const nod = gains[EMPHASIS] * this.#stress.nod.values[0];
    const sway = gains[EMPHASIS] * this.#stress.talk.values[0] * drift[SWAY];
    const breath = Math.sin(1.5 * this.#clock.time);
    let pitch = gains[IDLE] * (0.025 * drift[PITCH] + 0.008 * breath) - nod * (0.1 - 0.04 * drift[GESTURE]);
    let roll = gains[IDLE] * 0.035 * drift[ROLL] + 0.04 * nod * drift[TILT];
    const manner = this.#conversation;
    pitch += manner.head.pitch - gains[EMPHASIS] * manner.nod;
    roll += manner.head.roll;
    for (let e = 0; e < emotions.length; e++) {
      pitch += emotions[e] * EMOTION_PITCH[e];
      roll += emotions[e] * EMOTION_ROLL[e];
    }
    head.yaw = gains[HEAD] * (gains[IDLE] * 0.06 * drift[YAW] * manner.restlessness + 0.035 * sway + manner.head.yaw);
    head.pitch = gains[HEAD] * pitch;
    head.roll = gains[HEAD] * roll;
  }

  #moveEyes(): void {
    const { channels, gaze, head } = this.#pose;
    const { gains } = this.#fades;
    const { closure } = this.#blinks;
    for (let side = 0; side < 2; side++) {
      channels[CHANNEL.eyeBlinkLeft + side] += closure * (1 - channels[CHANNEL.eyeBlinkLeft + side]);
      // Shapes add up on a mesh: a squint on top of a blink would push the lids through each other.
      channels[CHANNEL.eyeSquintLeft + side] *= 1 - closure;
      channels[CHANNEL.eyeWideLeft + side] *= 1 - closure;
    }
    // The eyes turn against the head, and so stay on the listener.
    const { look, restlessness } = this.#conversation;
    const yaw = gains[IDLE] * restlessness * this.#darts.yaw - 0.8 * head.yaw + look.yaw;
    const pitch = gains[IDLE] * restlessness * this.#darts.pitch - 0.8 * head.pitch + look.pitch;
    gaze.yaw = gains[GAZE] * yaw;
    gaze.pitch = gains[GAZE] * pitch;
    channels[CHANNEL.eyeLookUpLeft] = channels[CHANNEL.eyeLookUpRight] = Math.max(0, pitch / FULL_GAZE);
    channels[CHANNEL.eyeLookDownLeft] = channels[CHANNEL.eyeLookDownRight] = Math.max(0, -pitch / FULL_GAZE);
    channels[CHANNEL.eyeLookOutLeft] = channels[CHANNEL.eyeLookInRight] = Math.max(0, yaw / FULL_GAZE);
    channels[CHANNEL.eyeLookInLeft] = channels[CHANNEL.eyeLookOutRight] = Math.max(0, -yaw / FULL_GAZE);
  }
}

export function createFace(options: FaceOptions = {}): Face {
  return new LivingFace(options);
}
