import { byId } from '../../shared/dom.js';
import { download, MEGABYTE, onDrop, onPick } from '../../shared/files.js';
import { guarded } from '../../shared/notice.js';
import { isModel, isPicture } from '../faces/open-face.js';
import type { Stage } from '../stage.js';
import type { FacePanel } from './face-panel.js';
import type { PictureGrid } from './picture-grid.js';

/** Room for the largest avatar as text inside an exported setup. */
const MAX_FILE_BYTES = 210 * MEGABYTE;

export const loadAvatarFiles = () => import('./avatar-files.js');

const isSetup = ({ name }: File) => /\.json$/i.test(name);
const isLive2d = ({ name }: File) => /\.(model3\.json|moc3)$/i.test(name);
const isSound = ({ name, type }: File) =>
  /^(audio|video)\//.test(type) || /\.(wav|mp3|ogg|oga|opus|flac|m4a|aac|mp4|webm)$/i.test(name);

/** Sends each dropped or chosen file to the panel that wants it, and exports the setup. */
export function mountFiles({ store, performer }: Stage, faces: FacePanel, play: (file: File) => Promise<void>): void {
  let grid: Promise<PictureGrid> | undefined;
  const loadGrid = () => {
    grid ??= import('./picture-grid.js').then(({ PictureGrid }) => new PictureGrid(store));
    return grid;
  };
  new MutationObserver(guarded(() => byId('pictures').hidden || loadGrid())).observe(byId('pictures'), {
    attributeFilter: ['hidden'],
  });

  async function take(files: File[], isDropped = false): Promise<void> {
    const [setup, model, sound, live2d] = [isSetup, isModel, isSound, isLive2d].map((test) => files.find(test));
    const pictures = files.filter(isPicture);
    if (live2d) throw new Error(await (await import('./live2d-advice.js')).adviceOnLive2d(files));
    const { adoptAvatar, importSetup } = await loadAvatarFiles();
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

  onDrop('Drop an avatar, mouth pictures or a sound file', MAX_FILE_BYTES, (files) => take(files, true));
  for (const input of document.querySelectorAll<HTMLInputElement>('input[type=file]:not(#add-pictures)')) {
    onPick(input, MAX_FILE_BYTES, take);
  }
  byId('export').onclick = guarded(async () =>
    download('lipstream-setup.json', await (await loadAvatarFiles()).exportSetup(store), 'application/json'),
  );
}
