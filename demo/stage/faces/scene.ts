import {
  DirectionalLight,
  HemisphereLight,
  type Mesh,
  type MeshStandardMaterial,
  PerspectiveCamera,
  Scene,
  WebGLRenderer,
} from 'three';
import { tuningOf } from '../setup/settings.js';
import { findShot, type Puppet } from './framing.js';
import { findMoods } from './shown-moods.js';
import type { View } from './view.js';

/** A long lens, as for a portrait. */
const FIELD_DEGREES = 20;
const MAX_METALNESS = 0.3;

function light(scene: Scene): void {
  const key = new DirectionalLight(0xffffff, 1.8);
  key.position.set(1, 1.5, 3);
  scene.add(key, new HemisphereLight(0xffffff, 0x887777, 1.6));
  // Full metal is black with nothing to reflect, and it is what glTF makes of a material that does not say.
  const meshes = scene.getObjectsByProperty('isMesh', true) as Mesh[];
  for (const material of meshes.flatMap((mesh) => mesh.material) as MeshStandardMaterial[]) {
    if (material.metalness > MAX_METALNESS) material.metalness = MAX_METALNESS;
  }
}

/** Frames and lights the puppet that `load` makes. */
export async function createScene(
  context: WebGL2RenderingContext,
  load: (renderer: WebGLRenderer) => Puppet | Promise<Puppet>,
): Promise<View> {
  const canvas = context.canvas as HTMLCanvasElement;
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.setClearAlpha(0);
  const puppet = await load(renderer);
  const scene = new Scene().add(puppet.root);
  // A skinned mesh is culled by where it was before it was posed.
  scene.traverse((node) => Object.assign(node, { frustumCulled: false }));
  light(scene);
  const shot = findShot(puppet);
  const camera = new PerspectiveCamera(FIELD_DEGREES);

  return {
    kind: 'model',
    element: canvas,
    notes: puppet.binding.report.notes,
    moods: findMoods(puppet),
    configure(settings, width, height) {
      const tuning = tuningOf(settings);
      if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
      const aspect = width / height;
      const span = Math.max(shot.height, shot.width / aspect) / tuning.zoom;
      const distance = span / 2 / Math.tan((FIELD_DEGREES * Math.PI) / 360);
      // The top of the picture stays put, so zooming out shows more body and not more sky.
      const middle = shot.center.y + Math.min(0, (shot.height - span) * 0.42) - (tuning.height * span) / 2;
      camera.position.set(shot.center.x - (tuning.side * span * aspect) / 2, middle, shot.center.z + distance);
      Object.assign(camera, { aspect, near: distance / 10, far: distance * 10 }).updateProjectionMatrix();
    },
    draw(pose, deltaSeconds) {
      puppet.binding.update(pose, deltaSeconds);
      puppet.settle?.(deltaSeconds);
      renderer.render(scene, camera);
    },
    dispose() {
      puppet.binding.dispose();
      renderer.dispose();
      // Frees the textures and buffers with it.
      renderer.forceContextLoss();
    },
  };
}
