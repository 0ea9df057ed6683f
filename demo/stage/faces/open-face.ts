import type { RigChoice } from 'lipstream/rigs';
import type { FaceName } from '../setup/settings.js';
import { createCartoon } from './cartoon.js';
import type { Layout } from './picture-layout.js';
import type { View } from './view.js';

export const isModel = ({ name }: Pick<File, 'name'>): boolean => /\.(vrm|glb|gltf)$/i.test(name);
export const isPicture = ({ name }: File): boolean => /\.(a?png|gif|webp|jpe?g|avif)$/i.test(name);

async function withWebGl(create: (context: WebGL2RenderingContext) => Promise<View>): Promise<View> {
  const context = document.createElement('canvas').getContext('webgl2', { antialias: true });
  if (!context) {
    throw new Error('3D faces need WebGL, which is off here. Turn on hardware acceleration, or use a 2D face.');
  }
  try {
    return await create(context);
  } catch (error) {
    context.getExtension('WEBGL_lose_context')?.loseContext();
    throw error;
  }
}

/**
 * All but the cartoon are downloaded when first asked for. Pictures with no `layout` are placed by their names, and only
 * 3D faces take a `choice`.
 */
export async function openFace(
  face: FaceName,
  avatar: readonly File[],
  layout?: Layout,
  choice?: RigChoice,
): Promise<View> {
  if (face === 'cartoon') return createCartoon();
  if (face === 'head') return withWebGl(async (context) => (await import('./head.js')).createHeadView(context, choice));
  if (avatar.length === 0) throw new Error('Your own avatar is missing. Drop it on the Stage again.');
  const model = avatar.find(isModel);
  if (model) return withWebGl(async (context) => (await import('./model.js')).createModelView(context, model, choice));
  return (await import('./pictures.js')).createPictures(avatar, layout);
}
