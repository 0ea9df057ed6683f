// Exports are made by the bindings that move a live avatar, so the two cannot differ.
import type { Part } from '../../avatars/detection/detect.js';
import { type Inventory, planAvatar } from '../../avatars/detection/plan.js';
import { type Body, type Control, Driver, type LivePart } from '../../avatars/driving/driver.js';
import { FACE_PARAMETERS } from '../../avatars/live2d/face-parameters.js';
import { bindLive2D } from '../../avatars/live2d/index.js';
import type { Live2DParameters } from '../../avatars/live2d/model-file.js';
import { type FaceLayer, isFacePose } from '../../core/face-pose.js';
import type { Pose } from '../../core/pose.js';
import type { Seconds } from '../../core/units.js';
import type { RigChoice, RigReport } from '../../rigs/binding.js';
import { fold } from '../../rigs/names.js';

/** Turns poses, in order, into the numbers that a file holds. */
export interface Puppet {
  readonly channels: readonly string[];
  /** The size of each channel's motion, where that is not about 1. */
  readonly scales?: readonly number[];
  readonly visemesOnly?: boolean;
  /** The next call reuses the array. */
  apply(pose: Pose, deltaSeconds: Seconds): Float32Array;
}

/** The most that a head or an eye turns in a performance, roughly. */
export const TURN_RADIANS = 0.2;
const DEGREES = 180 / Math.PI;
const TURN_DEGREES = TURN_RADIANS * DEGREES;

/** Numbers by name, which a binding writes to as it would to an avatar. */
export class Recorder {
  readonly channels: string[] = [];
  readonly values: number[] = [];

  placeOf(name: string): number {
    const known = this.channels.indexOf(name);
    if (known >= 0) return known;
    this.values.push(0);
    return this.channels.push(name) - 1;
  }

  control(name: string): Control {
    const at = this.placeOf(name);
    return {
      read: (value) => {
        value[0] = this.values[at];
      },
      write: (value) => {
        this.values[at] = value[0];
      },
    };
  }

  /** Binds the mouth and the given layers. Only what they move becomes a channel. */
  bind(
    inventory: Inventory<LivePart>,
    choice: RigChoice,
    layers: readonly FaceLayer[],
    body: Body = { eyes: [] },
  ): Puppet {
    const plan = planAvatar(inventory, choice);
    const terms = plan.terms.filter(({ layer }) => layers.includes(layer));
    const driver = new Driver({ ...plan, terms }, { head: body.head, eyes: plan.turnsEyes ? body.eyes : [] }, {});
    let values = new Float32Array(0);
    return {
      channels: this.channels,
      apply: (pose, deltaSeconds) => {
        driver.update(pose, deltaSeconds);
        if (values.length < this.values.length) values = new Float32Array(this.values.length);
        values.set(this.values);
        return values;
      },
    };
  }
}

/** A channel for each name. The same name on head, teeth and tongue is one channel. */
export function namedPuppet(inventory: Inventory<Part>, choice: RigChoice, layers: readonly FaceLayer[]): Puppet {
  const recorder = new Recorder();
  const live = <P extends Part>(part: P, name?: string) => ({
    ...part,
    control: (index: number) => recorder.control(name ?? part.names[index]),
  });
  const { meshes, expressions, jaw } = inventory;
  const parts = {
    meshes: meshes.map((mesh) => live(mesh)),
    expressions: expressions && live(expressions),
    jaw: jaw && live(jaw, jaw.name),
  };
  return recorder.bind({ ...inventory, ...parts }, choice, layers);
}

export function live2dPuppet(
  { ids, lipSyncIds }: Omit<Live2DParameters, 'notes'>,
  choice: RigChoice,
  layers: readonly FaceLayer[],
): Puppet & { report: RigReport } {
  const byId = (pattern: RegExp, special: number, usual: number) =>
    ids.map((id) => (pattern.test(fold(id)) ? special : usual));
  // A model's own limits and resting values are in its .moc3, which only Cubism Core reads.
  const resting = byId(/eye[lr]open$/, 1, 0).map((open, at) => (/mouthform$/.test(fold(ids[at])) ? 0.5 : open));
  const parameters = {
    ids,
    values: Float32Array.from(resting),
    minimumValues: byId(/angle[xyz]$/, -30, -1),
    maximumValues: byId(/angle[xyz]$/, 30, 1),
  };
  const { report, update } = bindLive2D({ getModel: () => ({ parameters }) }, { ...choice, lipSyncIds });
  const living = FACE_PARAMETERS.filter(([, layer]) => layers.includes(layer)).map(([id]) => fold(id));
  const channels = [
    ...new Set([...Object.values(report.bound).flat(), ...ids.filter((id) => living.includes(fold(id)))]),
  ];
  const places = channels.map((id) => ids.indexOf(id));
  const values = new Float32Array(channels.length);
  return {
    report,
    channels,
    scales: channels.map((id) => (/angle[xyz]$/.test(fold(id)) ? TURN_DEGREES : 1)),
    apply(pose, deltaSeconds) {
      parameters.values.set(resting);
      update(pose, deltaSeconds);
      for (let c = 0; c < values.length; c++) values[c] = parameters.values[places[c]];
      return values;
    },
  };
}

/** Where the head or the eyes point, in degrees. It has no channels if that layer does not move. */
export function turnPuppet(layer: 'head' | 'gaze', layers: readonly FaceLayer[]): Puppet {
  const angles = layers.includes(layer) ? ['Yaw', 'Pitch', 'Roll'].slice(0, layer === 'head' ? 3 : 2) : [];
  const values = new Float32Array(3);
  return {
    channels: angles.map((angle) => layer + angle),
    scales: angles.map(() => TURN_DEGREES),
    apply(pose) {
      if (isFacePose(pose))
        values.set([pose[layer].yaw * DEGREES, pose[layer].pitch * DEGREES, pose.head.roll * DEGREES]);
      return values.subarray(0, angles.length);
    },
  };
}

export function joinPuppets(puppets: readonly Puppet[]): Puppet {
  const moving = puppets.filter(({ channels }) => channels.length > 0);
  if (moving.length === 1) return moving[0];
  return {
    channels: moving.flatMap(({ channels }) => channels),
    apply: (pose, deltaSeconds) => Float32Array.from(moving.flatMap((puppet) => [...puppet.apply(pose, deltaSeconds)])),
  };
}
