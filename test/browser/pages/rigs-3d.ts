import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { createLipSync } from 'lipstream';
import { createRangeOfMotion } from 'lipstream/rigs';
import { bindThree } from 'lipstream/three';
import { bindVrm } from 'lipstream/vrm';
import { AmbientLight, Color, MeshBasicMaterial, OrthographicCamera, Scene, WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { createHead } from '../../../demo/faces/head-3d.js';

const SIZE = 128;
const renderer = new WebGLRenderer();
renderer.setSize(SIZE, SIZE);
const routine = createRangeOfMotion();

/** For each viseme, how many pixels of the picture are dark. */
function darkPixels(scene, camera, show) {
  const gl = renderer.getContext();
  const pixels = new Uint8Array(4 * SIZE * SIZE);
  scene.background = new Color('white');
  const counts = ['sil', 'PP', 'I', 'O', 'aa'].map((viseme) => {
    show(routine.sample(routine.steps.find(({ label }) => label === viseme).time));
    renderer.render(scene, camera);
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return [viseme, pixels.filter((red, index) => index % 4 === 0 && red < 70).length];
  });
  return Object.fromEntries(counts);
}

export async function renderFile(url) {
  const gltf = await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).loadAsync(url);
  const { vrm } = gltf.userData;
  const avatar = vrm ? bindVrm(vrm) : bindThree(gltf.scene);
  const scene = new Scene().add(gltf.scene);
  scene.overrideMaterial = new MeshBasicMaterial({ color: 'black' });
  return darkPixels(scene, new OrthographicCamera(-1, 1, 1, -1, -1, 1), (pose) => {
    avatar.update(pose);
    vrm?.update(1 / 60);
  });
}

export function renderHead() {
  const head = createHead();
  const avatar = bindThree(head);
  const scene = new Scene().add(head, new AmbientLight('white', 3));
  const mouthOnly = new OrthographicCamera(-0.28, 0.28, -0.32, -0.8, -2, 2);
  return { report: avatar.report, dark: darkPixels(scene, mouthOnly, (pose) => avatar.update(pose)) };
}

/** Lets the microphone drive avatars, and records their morphs by name on the audio clock. */
export async function listenWith(urls, seconds, settings) {
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
  const avatars = (await Promise.all(urls.map((url) => loader.loadAsync(url)))).map(({ scene, userData: { vrm } }) => ({
    vrm,
    binding: vrm ? bindVrm(vrm) : bindThree(scene),
    face: scene.getObjectByName('Face'),
  }));
  const lips = await createLipSync(settings);
  await lips.useMicrophone();
  const rows = [];
  for (const start = lips.context.currentTime; lips.context.currentTime < start + seconds; ) {
    const pose = lips.sample();
    const morphs = {};
    for (const { vrm, binding, face } of avatars) {
      binding.update(pose, 0);
      vrm?.update(0);
      for (const [name, at] of Object.entries(face.morphTargetDictionary))
        morphs[name] = face.morphTargetInfluences[at];
    }
    rows.push({ time: lips.context.currentTime - start, morphs });
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
  await lips.dispose();
  return rows;
}
