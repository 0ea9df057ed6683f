import { download } from '../../shared/files.js';
import { notify } from '../../shared/notice.js';
import { avatarOf, overlaySettings } from '../setup/settings.js';
import { writeSetup } from '../setup/setup.js';
import type { Store } from '../setup/store.js';

export async function downloadOverlay(store: Store): Promise<void> {
  const { settings } = store;
  // The studio's build leaves that module empty, so it cannot be imported by name.
  const { overlayFile } = await import('../../overlay/file.js');
  const setup = await writeSetup(overlaySettings(settings), await store.filesOf(avatarOf(settings)));
  download('lipstream-overlay.html', overlayFile(setup), 'text/html');
  notify('Keep the file in a folder where it can stay, then open it. It shows the address to paste into OBS.');
}
