// Sends each dropped or chosen file to the panel that wants it. It loads with the first file.

import { isModel, isPicture } from '../faces/open-face.js';
import type { Stage } from '../stage.js';
import { adoptAvatar, importSetup } from './avatar-files.js';
import type { FacePanel } from './face-panel.js';
import type { PictureGrid } from './picture-grid.js';

export interface Takers {
  readonly faces: FacePanel;
  readonly loadGrid: () => Promise<PictureGrid>;
  readonly play: (file: File) => Promise<void>;
}

const isSetup = ({ name }: File) => /\.json$/i.test(name);
const isLive2d = ({ name }: File) => /\.(model3\.json|moc3)$/i.test(name);
const isSound = ({ name, type }: File) =>
  /^(audio|video)\//.test(type) || /\.(wav|mp3|ogg|oga|opus|flac|m4a|aac|mp4|webm)$/i.test(name);

export async function takeFiles(
  { store, performer }: Stage,
  { faces, loadGrid, play }: Takers,
  files: File[],
  isDropped: boolean,
): Promise<void> {
  const [setup, model, sound, live2d] = [isSetup, isModel, isSound, isLive2d].map((test) => files.find(test));
  const pictures = files.filter(isPicture);
  if (live2d) throw new Error(await (await import('./live2d-advice.js')).adviceOnLive2d(files));
  if (model) await adoptAvatar(store, faces, [model]);
  else if (isDropped && pictures.length === 1 && performer.view?.kind === 'pictures') {
    await (await loadGrid()).add(pictures);
  } else if (pictures.length > 0) await adoptAvatar(store, faces, pictures);
  else if (setup) await importSetup(store, faces, setup);
  else if (!sound) {
    const usable = 'a VRM or GLB avatar, pictures of mouths, a sound file or an exported setup';
    throw new Error(`The Stage cannot use “${files[0].name}”. It takes ${usable}.`);
  }
  if (sound) await play(sound);
}
