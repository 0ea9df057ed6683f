import { checkOneOf } from '../core/checks.js';
import { optionError } from '../core/errors.js';
import type { Pose } from '../core/pose.js';
import type { Mapping, TuningOptions } from '../rigs/mapping.js';
import { createRig } from '../rigs/rig.js';

export interface VTubeParameterOptions {
  /** The input parameters to drive. Default: all of ours but the two with `Smile`, which stay with face tracking. */
  parameters?: readonly string[] | undefined;
  /** A mapping of your own onto input parameters, custom ones too, in place of ours. */
  rig?: Mapping | undefined;
  /** Another name for `rig`. */
  mapping?: Mapping | undefined;
  /** Tunes the mapping. Ours is made of the presets `live2d` and `vrm`, and takes their channel names. */
  tuning?: TuningOptions | undefined;
}

export interface ParameterMap {
  readonly ids: readonly string[];
  apply(pose: Pose): Record<string, number>;
}

function builtIn(tuning: TuningOptions | undefined): ParameterMap['apply'] {
  const mouth = createRig('live2d', { tuning });
  const vowels = createRig('vrm', { tuning });
  return (pose) => {
    const [open, form] = mouth.apply(pose);
    const [a, i, u, e, o] = vowels.apply(pose);
    // VTube Studio draws a smile below a half as a frown.
    const smile = Math.max(0.5, form);
    return {
      MouthOpen: open,
      VoiceVolume: open,
      VoiceVolumePlusMouthOpen: open,
      MouthSmile: smile,
      VoiceFrequency: Math.max(0, form),
      VoiceFrequencyPlusMouthSmile: smile,
      VoiceA: a,
      VoiceI: i,
      VoiceU: u,
      VoiceE: e,
      VoiceO: o,
      VoiceSilence: Math.max(0, 1 - a - i - u - e - o),
    };
  };
}

function custom(mapping: Mapping, tuning: TuningOptions | undefined): ParameterMap['apply'] {
  const rig = createRig(mapping, { tuning });
  return (pose) => {
    const values = rig.apply(pose);
    return Object.fromEntries(rig.channels.map((name, index) => [name, values[index]]));
  };
}

export function createParameterMap(
  { parameters, mapping, rig = mapping, tuning }: VTubeParameterOptions,
  rest: Pose,
): ParameterMap {
  const apply = rig ? custom(rig, tuning) : builtIn(tuning);
  const known = Object.keys(apply(rest));
  if (parameters === undefined) return { apply, ids: rig ? known : known.filter((id) => !id.endsWith('Smile')) };
  if (!Array.isArray(parameters) || parameters.length === 0) {
    throw optionError(`parameters must be a list of at least one of ${known.join(', ')}.`);
  }
  return { apply, ids: parameters.map((id) => checkOneOf('A name in parameters', id, known)) };
}
