import { byId } from '../../shared/dom.js';
import { download, MEGABYTE, onDrop, onPick } from '../../shared/files.js';
import { guarded } from '../../shared/notice.js';
import type { Stage } from '../stage.js';
import type { FacePanel } from './face-panel.js';
import type { PictureGrid } from './picture-grid.js';

/** Room for the largest avatar as text inside an exported setup. */
const MAX_FILE_BYTES = 210 * MEGABYTE;

export const loadAvatarFiles = () => import('./avatar-files.js');

/** Takes dropped and chosen files, and exports the setup. */
export function mountFiles(stage: Stage, faces: FacePanel, play: (file: File) => Promise<void>): void {
  const { store } = stage;
  let grid: Promise<PictureGrid> | undefined;
  const loadGrid = () => {
    grid ??= import('./picture-grid.js').then(({ PictureGrid }) => new PictureGrid(store));
    return grid;
  };
  new MutationObserver(guarded(() => byId('pictures').hidden || loadGrid())).observe(byId('pictures'), {
    attributeFilter: ['hidden'],
  });

  const take = async (files: File[], isDropped = false) =>
    (await import('./take-files.js')).takeFiles(stage, { faces, loadGrid, play }, files, isDropped);

  onDrop('Drop an avatar, mouth pictures or a sound file', MAX_FILE_BYTES, (files) => take(files, true));
  for (const input of document.querySelectorAll<HTMLInputElement>('input[type=file]:not(#add-pictures)')) {
    onPick(input, MAX_FILE_BYTES, take);
  }
  byId('export').onclick = guarded(async () =>
    download('lipstream-setup.json', await (await loadAvatarFiles()).exportSetup(store), 'application/json'),
  );
}
