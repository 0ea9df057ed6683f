import type { RigChoice } from 'lipstream/rigs';
import { bindThree } from 'lipstream/three';
import { createHead } from '../../faces/head-3d.js';
import { createScene } from './scene.js';
import type { View } from './view.js';

export const createHeadView = (context: WebGL2RenderingContext, choice?: RigChoice): Promise<View> =>
  createScene(context, () => {
    const root = createHead();
    return { root, binding: bindThree(root, choice) };
  });
