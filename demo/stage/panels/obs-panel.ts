import { SYNC_OFFSET_MS } from '../../overlay/obs.js';
import { byId } from '../../shared/dom.js';
import { guarded, notify } from '../../shared/notice.js';
import { IN_STUDIO } from '../../shared/studio.js';
import { overlayLink } from '../setup/document.js';
import { BACKGROUNDS } from '../setup/settings.js';
import type { Stage } from '../stage.js';

export function mountObsPanel({ store }: Stage): void {
  const link = byId('overlay-link', HTMLInputElement);
  const save = byId('save-overlay');
  byId('sync-offset').textContent = `${SYNC_OFFSET_MS} ms`;

  store.watch((settings) => {
    // No link is long enough for a model, so without the command the user's own avatar goes by file.
    const byFile = !IN_STUDIO && settings.face === 'own';
    if (IN_STUDIO) link.value = `${location.origin}/overlay.html`;
    else link.value = byFile ? '' : overlayLink(settings, location.href);
    for (const part of document.querySelectorAll<HTMLElement>('[data-route]')) {
      part.hidden = part.dataset.route !== (byFile ? 'file' : 'link');
    }
    save.classList.toggle('primary', byFile);
    byId('portrait').style.background = BACKGROUNDS[settings.background];
  });

  link.onfocus = () => link.select();
  byId('copy-link').onclick = async () => {
    try {
      await navigator.clipboard.writeText(link.value);
      notify('The link is copied. Paste it into the URL of a Browser source in OBS.');
    } catch {
      link.focus();
      notify('The browser would not copy the link. It is selected: copy it yourself.', 'warning');
    }
  };
  save.onclick = guarded(async () => (await import('./overlay-download.js')).downloadOverlay(store));
}
