import { type VRM, VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import { LipSyncError } from 'lipstream';
import type { RigChoice } from 'lipstream/rigs';
import { bindThree } from 'lipstream/three';
import { bindVrm } from 'lipstream/vrm';
import { LoadingManager, type Object3D, type WebGLRenderer } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACO_GLTF_CONFIG, DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { messageOf } from '../../shared/notice.js';
import { lowerArm, type Puppet } from './framing.js';
import { createScene } from './scene.js';
import type { View } from './view.js';

const UPPER_ARM = /(left|right)_?(upper_?)?arm$|upper_?arm_?[lr]?$/i;

async function parse(file: File, renderer: WebGLRenderer): Promise<GLTF> {
  // A model may name files anywhere on the internet. None is fetched.
  let outside: string | undefined;
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/.test(url)) return url;
    outside = url;
    return 'data:,';
  });
  const draco = new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG);
  const ktx2 = new KTX2Loader().detectSupport(renderer);
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(draco).setKTX2Loader(ktx2);
  loader.register((parser) => new VRMLoaderPlugin(parser));
  try {
    const gltf = await loader.parseAsync(await file.arrayBuffer(), '');
    if (outside !== undefined || !gltf.scene) throw new Error('it has no scene');
    return gltf;
  } catch (error) {
    const cause =
      outside === undefined
        ? `is not a VRM or GLB model, or is damaged (${messageOf(error)})`
        : `needs another file, “${outside}”`;
    throw new Error(`“${file.name}” ${cause}. Export it again as a single VRM or GLB file.`);
  } finally {
    draco.dispose();
    ktx2.dispose();
  }
}

function vrmPuppet(vrm: VRM, choice: RigChoice): Puppet {
  VRMUtils.rotateVRM0(vrm);
  for (const side of ['left', 'right'] as const) {
    const { humanoid } = vrm;
    lowerArm(humanoid.getNormalizedBoneNode(`${side}UpperArm`), humanoid.getNormalizedBoneNode(`${side}LowerArm`));
  }
  vrm.humanoid.update();
  vrm.scene.updateMatrixWorld(true);
  vrm.springBoneManager?.reset();
  const expressions = vrm.expressionManager?.expressions.filter(({ binds }) => binds.length > 0) ?? [];
  return {
    root: vrm.scene,
    binding: bindVrm(vrm, choice),
    // Hair and clothes fly apart on a long step, as after a hidden scene.
    settle: (deltaSeconds) => vrm.update(Math.min(deltaSeconds, 0.05)),
    expressed: () => expressions.map(({ weight }) => weight),
  };
}

function plainPuppet(root: Object3D, choice: RigChoice): Puppet {
  for (const bone of root.getObjectsByProperty('isBone', true)) {
    const elbow = bone.children.find(({ name }) => /(fore|lower)_?arm/i.test(name));
    if (UPPER_ARM.test(bone.name)) lowerArm(bone, elbow);
  }
  return { root, binding: bindThree(root, choice) };
}

export const createModelView = (context: WebGL2RenderingContext, file: File, choice: RigChoice = {}): Promise<View> =>
  createScene(context, async (renderer) => {
    const { scene, userData } = await parse(file, renderer);
    try {
      return userData.vrm ? vrmPuppet(userData.vrm, choice) : plainPuppet(scene, choice);
    } catch (error) {
      if (!(error instanceof LipSyncError)) throw error;
      // The pages have no place for a mapping.
      throw new Error(
        error.message.replace('pass a mapping that names them', 'give them such names and export it again'),
      );
    }
  });
