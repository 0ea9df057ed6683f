import { CONTACT } from '../../core/articulators.js';
import { checkRange } from '../../core/checks.js';
import { CHANNEL, EMOTIONS, FACE_LAYERS, type FacePose, isFacePose } from '../../core/face-pose.js';
import { ownMouth, type Pose } from '../../core/pose.js';
import type { Seconds } from '../../core/units.js';
import { PP, VISEMES } from '../../core/visemes.js';
import type { Binding, BindOptions, RigReport } from '../../rigs/binding.js';
import { strongest } from '../../rigs/mixing/neighbours.js';
import type { Rig } from '../../rigs/rig.js';
import { pickAmong, type ShapePicker } from '../../rigs/shape-picker.js';
import type { Match, Part } from '../detection/detect.js';
import { type FaceTerm, FIRST_EMOTION } from '../detection/face-shapes.js';
import type { Plan } from '../detection/plan.js';
import { Presence, Stopwatch } from './presence.js';

/** One number on an avatar. Values travel in an array, as a number passed to a call may be boxed. */
export interface Control {
  read(value: Float32Array): void;
  write(value: Float32Array): void;
}

export interface LivePart extends Part {
  /** `spoken` is true for a control that speech drives. */
  control(index: number, spoken: boolean): Control;
}

/** Something that follows yaw, pitch and roll. */
export interface Turnable {
  readonly angles: Float64Array;
  apply(): void;
  release(): void;
}

export interface Body {
  readonly head?: Turnable | undefined;
  readonly eyes: readonly Turnable[];
  dispose?(): void;
}

/** Below this, a shape is closer to a shut mouth than to its full self. */
const FAINT = 0.2;

class Slot {
  /** The rig's channels that drive it. */
  readonly channels: number[] = [];
  readonly sources: number[] = [];
  readonly weights: number[] = [];
  layer = -1;
  min = 0;
  max = 1;
  /** Whether it pulls at the mouth, so that `temper` applies to what the app writes to it. */
  yields = false;
  wholeFace = false;
  blocks = false;
  /** What we wrote last, and what the app had there. */
  readonly memory = Float32Array.of(Number.NaN, 0);
  /** Whether the value on the avatar is a face pose's. */
  owned = false;

  constructor(readonly control: Control) {}
}

function buildSlots({ mouth, terms, blocking }: Plan<LivePart>): Slot[] {
  const slots = new Map<LivePart, Map<number, Slot>>();
  const slotOf = ({ part, index }: Match<LivePart>, spoken: boolean) => {
    const ofPart = slots.get(part) ?? new Map<number, Slot>();
    const slot = ofPart.get(index) ?? new Slot(part.control(index, spoken));
    slots.set(part, ofPart.set(index, slot));
    return slot;
  };
  mouth.matches.forEach((matches, channel) => {
    for (const match of matches) {
      const slot = slotOf(match, true);
      slot.channels.push(channel);
      slot.min = mouth.rig.min[channel];
      slot.max = mouth.rig.max[channel];
    }
  });
  const pullsMouth = ({ source }: FaceTerm<LivePart>) => source >= CHANNEL.mouthSmileLeft && source !== CHANNEL.jawOpen;
  for (const term of terms) {
    const slot = slotOf(term, false);
    slot.sources.push(term.source);
    slot.weights.push(term.weight);
    slot.layer = FACE_LAYERS.indexOf(term.layer);
    slot.yields = pullsMouth(term);
    slot.wholeFace = term.source >= FIRST_EMOTION;
    slot.blocks = blocking.includes(term);
  }
  return [...slots.values()].flatMap((ofPart) => [...ofPart.values()]);
}

function pickWholeShapes({ weights }: Rig): ShapePicker {
  const shapes = VISEMES.map((viseme) => {
    const total = Object.values(weights[viseme]).reduce((sum, weight) => sum + weight, 0);
    return [viseme, total < FAINT ? '' : strongest(weights[viseme])];
  });
  return pickAmong(Object.fromEntries(shapes), {});
}

/** Writes poses to the controls of a plan. */
export class Driver implements Binding {
  readonly report: RigReport;
  readonly #rig: Rig;
  readonly #slots: Slot[];
  readonly #picker: ShapePicker | undefined;
  readonly #timed: boolean;
  readonly #tempersApp: boolean;
  readonly #temper: number;
  readonly #watch = new Stopwatch();
  readonly #presence = new Presence();
  readonly #face = new Float32Array(FIRST_EMOTION + EMOTIONS.length);
  readonly #shown = new Uint8Array(FACE_LAYERS.length);
  readonly #value = new Float32Array(1);
  #disposed = false;
  readonly #body: Body;

  constructor(plan: Plan<LivePart>, body: Body, options: BindOptions) {
    this.#body = body;
    this.#temper = checkRange('temper', options.temper ?? 0.6, 0, 1);
    this.#tempersApp = options.temper !== undefined;
    this.report = plan.report;
    this.#rig = plan.mouth.rig;
    this.#slots = buildSlots(plan);
    this.#picker = plan.binary ? pickWholeShapes(this.#rig) : undefined;
    this.#timed = plan.binary || this.#tempersApp || this.#slots.some((slot) => slot.wholeFace);
  }

  update(pose: Pose | FacePose, deltaSeconds?: Seconds): void {
    if (this.#disposed) return;
    const speech = this.#rig.apply(pose);
    if (this.#timed) {
      this.#watch.tick(deltaSeconds);
      this.#presence.advance(pose, this.#watch);
    }
    if (this.#picker) {
      const shape = this.#picker.pick(pose, this.#watch.time);
      for (let c = 0; c < speech.length; c++) speech[c] = this.#rig.channels[c] === shape ? 1 : 0;
    }
    const face = isFacePose(pose) ? pose : undefined;
    this.#readFace(face);
    this.#writeSlots(pose, speech);
    this.#turnBones(face);
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    const value = this.#value;
    for (const { control, channels, memory, owned } of this.#slots) {
      control.read(value);
      if (channels.length === 0 && value[0] !== memory[0]) continue;
      value[0] = owned || channels.length > 0 ? 0 : memory[1];
      control.write(value);
    }
    this.#turnBones(undefined);
    this.#body.dispose?.();
  }

  #readFace(pose: FacePose | undefined): void {
    for (let l = 0; l < this.#shown.length; l++) this.#shown[l] = pose && !pose.masked[FACE_LAYERS[l]] ? 1 : 0;
    if (!pose) return;
    this.#face.set(pose.channels);
    this.#face.set(pose.emotions, FIRST_EMOTION);
  }

  #writeSlots(pose: Pose, speech: Float32Array): void {
    const value = this.#value;
    const talk = this.#presence.value;
    const mouth = ownMouth(pose);
    const shut = mouth && mouth[CONTACT] > pose.visemes[PP] ? mouth[CONTACT] : pose.visemes[PP];
    const closure = shut > 0 ? Math.min(1, shut) : 0;
    // Mostly steady over a phrase, since an expression that came back between syllables would flutter.
    const room = (1 - this.#temper * talk) * (1 - this.#temper * closure);
    for (let s = 0; s < this.#slots.length; s++) {
      const slot = this.#slots[s];
      const { channels, sources, weights, memory } = slot;
      const share = slot.blocks ? 1 - talk : room;
      const showing = slot.layer >= 0 && this.#shown[slot.layer] === 1;
      let sum = 0;
      if (showing) {
        for (let i = 0; i < sources.length; i++)
          if (this.#face[sources[i]] > 0) sum += this.#face[sources[i]] * weights[i];
        if (slot.wholeFace) sum *= share;
      } else if (channels.length === 0) {
        if (!slot.owned && !(slot.yields && this.#tempersApp)) continue;
        slot.control.read(value);
        if (value[0] !== memory[0]) {
          // The app or a tracker has written here since.
          memory[1] = value[0];
          slot.owned = false;
          if (!(slot.yields && this.#tempersApp)) continue;
        } else if (slot.owned) memory[1] = 0;
        sum = memory[1] * share;
      }
      for (let i = 0; i < channels.length; i++) sum += speech[channels[i]];
      slot.owned = showing;
      value[0] = memory[0] = Math.max(slot.min, Math.min(slot.max, sum));
      slot.control.write(value);
    }
  }

  #turnBones(pose: FacePose | undefined): void {
    const { head, eyes } = this.#body;
    if (head && pose && !pose.masked.head) {
      head.angles[0] = pose.head.yaw;
      head.angles[1] = pose.head.pitch;
      head.angles[2] = pose.head.roll;
      head.apply();
    } else head?.release();
    for (let e = 0; e < eyes.length; e++) {
      if (pose && !pose.masked.gaze) {
        eyes[e].angles[0] = pose.gaze.yaw;
        eyes[e].angles[1] = pose.gaze.pitch;
        eyes[e].apply();
      } else eyes[e].release();
    }
  }
}
