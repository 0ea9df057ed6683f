import { byId, element } from '../shared/dom.js';
import { guarded, notify } from '../shared/notice.js';
import { type Draft, type DraftLabel, forgetDrafts, listDrafts, makeRoomFor, saveDraft } from './drafts.js';

const NOT_KEPT = 'This browser will not keep your work, so a reload loses it. Download the lipstream track as you go.';

/** Keeps the open work in the browser as it is done, and lists the earlier work. */
export class DraftsPanel {
  /** Whether the last save worked. */
  isKept = true;
  readonly #onOpen: (id: string) => void;
  #openId = '';
  /** The draft whose recording has been written. */
  #filedId = '';

  constructor(onOpen: (id: string) => void) {
    this.#onOpen = onOpen;
    this.#list().catch(() => {});
  }

  /** Later saves go to this draft. Without an id they go to a new one, and the one before stays as it is. */
  turnTo(id = `${Date.now()}-${Math.random()}`): void {
    this.#openId = id;
  }

  /** The write starts at once, since a reload may be next. */
  async save(file: File, draft: Draft): Promise<void> {
    const id = this.#openId;
    const isFirst = this.#filedId !== id;
    this.#filedId = id;
    try {
      await saveDraft(id, file, draft, isFirst);
      this.isKept = true;
      if (!isFirst) return;
      await makeRoomFor(id);
      await this.#list();
    } catch {
      if (this.isKept) notify(NOT_KEPT, 'warning');
      this.isKept = false;
      this.#filedId = '';
    }
  }

  #row({ id, name, savedAt, edits }: DraftLabel): HTMLElement {
    const when = new Date(savedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
    const forget = guarded(async () => {
      if (edits > 0 && !confirm(`Delete your edits of “${name}” from this browser?`)) return;
      await forgetDrafts([id]);
      await this.#list();
    });
    return element(
      'li',
      { className: 'row' },
      element('button', { type: 'button', className: 'file-name', onclick: () => this.#onOpen(id) }, name),
      element('span', { className: 'hint' }, `${edits || 'No'} ${edits === 1 ? 'edit' : 'edits'}, ${when}`),
      element('button', { type: 'button', className: 'quiet', ariaLabel: `Delete ${name}`, onclick: forget }, 'Delete'),
    );
  }

  async #list(): Promise<void> {
    const earlier = (await listDrafts()).filter(({ id }) => id !== this.#openId);
    byId('drafts').replaceChildren(...earlier.map((label) => this.#row(label)));
    byId('earlier').hidden = earlier.length === 0;
  }
}
