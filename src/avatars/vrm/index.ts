import { LipSyncError } from '../../core/errors.js';
import type { Binding, BindOptions } from '../../rigs/binding.js';
import type { Skeleton } from '../detection/bones.js';
import { planAvatar } from '../detection/plan.js';
import { Driver, type Turnable } from '../driving/driver.js';
import { Joint } from '../driving/joint.js';
import { jawBonePart } from '../driving/skeleton-binding.js';
import { descendants, hasMorphs, type MorphMesh, meshPart, type ThreeObject, threeAccess } from '../three/scene.js';
import { VrmControls, type VrmExpressionManager } from './expressions.js';
import { LOOK_GAIN } from './look.js';

export type { Binding, BindOptions, RigReport } from '../../rigs/binding.js';

type BoneName = 'head' | 'jaw' | 'leftEye' | 'leftUpperArm' | 'rightUpperArm';

interface LookAt {
  yaw: number;
  pitch: number;
  readonly target?: unknown;
  readonly applier: object;
}

/** What lipstream needs of three-vrm's `VRM`. */
interface Vrm {
  readonly scene: ThreeObject;
  readonly expressionManager?: VrmExpressionManager | undefined;
  readonly lookAt?: LookAt | undefined;
  readonly humanoid: {
    readonly autoUpdateHumanBones: boolean;
    getNormalizedBoneNode(name: BoneName): ThreeObject | null;
    getRawBoneNode(name: BoneName): ThreeObject | null;
  };
}

const COMBINED = 'If you call VRMUtils.combineMorphs, leave it out: it drops the morphs that no expression uses.';

const LOOK_DEGREES = (LOOK_GAIN * 180) / Math.PI;

class Look implements Turnable {
  readonly angles = new Float64Array(3);
  #turned = false;
  readonly #lookAt: LookAt;

  constructor(lookAt: LookAt) {
    this.#lookAt = lookAt;
  }

  apply(): void {
    // An app that has set a target owns the eyes.
    if (this.#lookAt.target || !Number.isFinite(this.angles[0] + this.angles[1])) return;
    this.#lookAt.yaw = this.angles[0] * LOOK_DEGREES;
    this.#lookAt.pitch = 0 - this.angles[1] * LOOK_DEGREES;
    this.#turned = true;
  }

  release(): void {
    if (!this.#turned) return;
    this.angles.fill(0);
    this.apply();
    this.#turned = false;
  }
}

/** Finds the face on a VRM 0.x or 1.0 loaded by three-vrm. Update it after any mixer and before `vrm.update()`. */
export function bindVrm(vrm: Vrm, options: BindOptions = {}): Binding {
  if (!vrm?.scene || !vrm.humanoid) {
    const cure = 'Register VRMLoaderPlugin on the loader and pass gltf.userData.vrm.';
    throw new LipSyncError('invalid-avatar', `bindVrm needs a VRM from three-vrm. ${cure}`);
  }
  const meshes = descendants(vrm.scene).filter(hasMorphs);
  const readMorphs = () => meshes.map((mesh) => mesh.morphTargetDictionary);
  let morphs = readMorphs();
  let binding = bindMorphs(vrm, meshes, options);
  let disposed = false;
  return {
    get report() {
      return binding.report;
    },
    update(pose, deltaSeconds) {
      // VRMUtils.combineMorphs replaces a mesh's morphs, and may be called after us.
      for (let m = 0; m < meshes.length && !disposed; m++) {
        if (meshes[m].morphTargetDictionary === morphs[m]) continue;
        binding.dispose();
        binding = bindMorphs(vrm, meshes, options);
        morphs = readMorphs();
      }
      binding.update(pose, deltaSeconds);
    },
    dispose() {
      disposed = true;
      binding.dispose();
    },
  };
}

function bindMorphs(vrm: Vrm, meshes: readonly MorphMesh[], options: BindOptions): Binding {
  const { scene, humanoid, expressionManager, lookAt } = vrm;
  const bone = (name: BoneName) =>
    (humanoid.autoUpdateHumanBones ? humanoid.getNormalizedBoneNode(name) : humanoid.getRawBoneNode(name)) ?? undefined;
  const [left, right] = [bone('leftUpperArm'), bone('rightUpperArm')];
  const skeleton: Skeleton<ThreeObject> = {
    head: bone('head'),
    jaw: bone('jaw'),
    sides: left && right && [left, right],
  };
  const access = threeAccess(scene);

  const controls = expressionManager && new VrmControls(expressionManager);
  const expressions = controls?.expressionPart();
  const plan = planAvatar(
    {
      meshes: meshes.map((mesh) => controls?.meshPart(mesh) ?? meshPart(mesh)),
      expressions,
      cure: COMBINED,
      jaw: jawBonePart(skeleton, access),
      hasHead: Boolean(skeleton.head),
      hasEyes: Boolean(lookAt && (bone('leftEye') || expressions?.names.includes('lookLeft'))),
    },
    options,
  );
  const body = {
    head: skeleton.head && new Joint(skeleton.head, skeleton, access),
    eyes: lookAt && plan.turnsEyes ? [new Look(lookAt)] : [],
    dispose: () => controls?.dispose(),
  };
  return new Driver(plan, body, options);
}
