import { LipSyncError } from '../../core/errors.js';
import { FACE_LAYERS, isFacePose } from '../../core/face-pose.js';
import { createRestPose } from '../../core/pose.js';
import type { Binding, RigChoice } from '../../rigs/binding.js';
import { fold } from '../../rigs/names.js';
import { candidatesFor } from '../../rigs/presets/index.js';
import { createFinder, detectMouth, noMouth, type Part, reportOn } from '../detection/detect.js';
import { Presence, Stopwatch } from '../driving/presence.js';
import { FACE_PARAMETERS, readFace, SCALED_COUNT } from './face-parameters.js';

export type { Binding, RigReport } from '../../rigs/binding.js';

export interface Live2DOptions extends RigChoice {
  /** The ids of the model's `LipSync` group. pixi-live2d-display supplies them by itself. */
  lipSyncIds?: readonly string[] | undefined;
}

interface Parameters {
  readonly ids: readonly string[];
  readonly values: Float32Array;
  readonly minimumValues: ArrayLike<number>;
  readonly maximumValues: ArrayLike<number>;
}

/** The Cubism framework's `CubismModel`. */
interface CubismModel {
  getModel(): { readonly parameters: Parameters };
}

/** pixi-live2d-display's `Live2DModel`. */
interface PixiModel {
  readonly internalModel: {
    readonly coreModel: object;
    readonly settings?: object;
    on(event: 'beforeModelUpdate', listener: () => void): unknown;
    off(event: 'beforeModelUpdate', listener: () => void): unknown;
  };
}

const OPEN = 'ParamMouthOpenY';
const FORM = 'ParamMouthForm';
const CANDIDATES = candidatesFor('live2d');
const STANDARD_IDS = new Set(CANDIDATES.flatMap(([{ channels }]) => channels.map(({ name }) => fold(name))));

/** The model's parameters, where those that its author chose for lipsync stand in for the usual one. */
function partsOf(ids: readonly string[], lipSyncIds: readonly string[]): Part[] {
  const chosen = lipSyncIds.filter((id) => ids.includes(id) && !STANDARD_IDS.has(fold(id)));
  const replaced = (id: string) => chosen.length > 0 && fold(id) === fold(OPEN) && !lipSyncIds.includes(id);
  const lists = [
    ids.map((id) => (replaced(id) ? '' : id)),
    ...chosen.map((standIn) => ids.map((id) => (id === standIn ? OPEN : ''))),
  ];
  return lists.map((names) => ({ name: 'parameters', names, labels: ids }));
}

/**
 * Finds the mouth on a Cubism 3 or later model. Speech wins over motions and hands back in silence.
 * With pixi-live2d-display, update at any time; with the framework, after motions and before `model.update()`.
 */
export function bindLive2D(model: PixiModel | CubismModel, options: Live2DOptions = {}): Binding {
  const internal = (model as Partial<PixiModel>)?.internalModel;
  const parameters = ((internal?.coreModel ?? model) as Partial<CubismModel>)?.getModel?.()?.parameters;
  if (!parameters) {
    const cure = "Pass pixi-live2d-display's Live2DModel or the framework's CubismModel.";
    throw new LipSyncError('invalid-avatar', `bindLive2D needs a loaded model from Cubism 3 or later. ${cure}`);
  }
  const { ids, values, minimumValues, maximumValues } = parameters;
  const settings = internal?.settings as { getLipSyncParameters?(): string[] | undefined } | undefined;
  const parts = partsOf(ids, options.lipSyncIds ?? settings?.getLipSyncParameters?.() ?? []);
  const find = createFinder(parts);
  const mouth = detectMouth([find], CANDIDATES, options);
  if (!mouth) throw noMouth(parts, options, 'parameters', `${OPEN}, ParamA to ParamO, or a LipSync group`);

  const spoken = mouth.matches.flatMap((matches, channel) => matches.map(({ index }) => ({ index, channel })));
  const form = mouth.rig.channels.indexOf(FORM);
  // A form that rests above 0, as the preset's does, stands for the model's own, whatever that is.
  const restingForm = form < 0 ? 0 : mouth.rig.apply(createRestPose())[form];
  const living = FACE_PARAMETERS.flatMap(([name, layer], source) =>
    find({ name }).map(({ index }) => ({ index, source, layer })),
  );
  const touched = [...new Set([...spoken, ...living].map(({ index }) => index))];
  const layers = FACE_LAYERS.filter((layer) => living.some((parameter) => parameter.layer === layer));

  const watch = new Stopwatch();
  const presence = new Presence();
  const speech = new Float32Array(mouth.rig.channels.length);
  const face = new Float32Array(FACE_PARAMETERS.length);
  const shown = new Uint8Array(living.length);
  const base = new Float32Array(ids.length);
  const written = new Float32Array(ids.length).fill(Number.NaN);
  let disposed = false;

  /** Takes our last write off wherever nothing has replaced it, so that writes never build on each other. */
  function restore(): void {
    for (let t = 0; t < touched.length; t++) {
      const at = touched[t];
      if (values[at] === written[at]) values[at] = base[at];
      base[at] = values[at];
    }
  }

  function write(): void {
    restore();
    for (let s = 0; s < spoken.length; s++) {
      const { index, channel } = spoken[s];
      const own = values[index];
      if (channel === form && restingForm > 0) {
        const pull = speech[channel] / restingForm - 1;
        values[index] = own + pull * (pull < 0 ? Math.max(0, own) : Math.min(1, 1 - own));
      } else values[index] = own * (1 - presence.value) + speech[channel];
    }
    for (let l = 0; l < living.length; l++) {
      const { index, source } = living[l];
      if (!shown[l] || !Number.isFinite(face[source])) continue;
      values[index] = source < SCALED_COUNT ? values[index] * face[source] : values[index] + face[source];
    }
    for (let t = 0; t < touched.length; t++) {
      const at = touched[t];
      values[at] = written[at] = Math.max(minimumValues[at], Math.min(maximumValues[at], values[at]));
    }
  }

  internal?.on('beforeModelUpdate', write);
  return {
    report: reportOn(mouth, layers),
    update(pose, deltaSeconds) {
      if (disposed) return;
      speech.set(mouth.rig.apply(pose));
      watch.tick(deltaSeconds);
      presence.advance(pose, watch);
      const whole = isFacePose(pose) ? pose : undefined;
      if (whole) readFace(whole, face);
      for (let l = 0; l < living.length; l++) shown[l] = whole && !whole.masked[living[l].layer] ? 1 : 0;
      if (!internal) write();
    },
    dispose() {
      if (disposed) return;
      disposed = true;
      // pixi-live2d-display reloads its parameters each frame, and may have freed them by now.
      if (internal) internal.off('beforeModelUpdate', write);
      else restore();
    },
  };
}
