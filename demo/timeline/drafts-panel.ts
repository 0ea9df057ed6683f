import { byId, element } from '../shared/dom.js';
import { guarded, notify } from '../shared/notice.js';
import {
  type Draft,
  type DraftLabel,
  forgetDrafts,
  listDrafts,
  makeRoomFor,
  newSlot,
  noteOpenDraft,
  type Slot,
  saveDraft,
} from './drafts.js';

const NOT_KEPT = 'This browser will not keep your work, so a reload loses it. Download the lipstream track as you go.';
const COPIED = 'Another tab has changed this work too. Both versions are kept, and the other is under Earlier work.';

/** Keeps the open work in the browser as it is done, and lists the earlier work. */
export class DraftsPanel {
  /** Whether the last save worked. */
  isKept = true;
  readonly #onOpen: (id: string) => void;
  #slot = newSlot();

  constructor(onOpen: (id: string) => void) {
    this.#onOpen = onOpen;
    this.#list().catch(() => {});
  }

  /** Later saves go to a new draft, and the one before stays as it is. */
  turnToNew(): void {
    this.#slot = newSlot();
  }

  /** Later saves go to this draft. Opening it changes nothing, as another tab may be at work on it. */
  async turnTo(slot: Slot): Promise<void> {
    this.#slot = slot;
    this.isKept = true;
    noteOpenDraft(slot.id);
    await this.#list();
  }

  /** The write starts at once, since a reload may be next. */
  async save(file: File, draft: Draft): Promise<void> {
    const slot = this.#slot;
    try {
      const outcome = await saveDraft(slot, file, draft);
      noteOpenDraft(this.#slot.id);
      this.isKept = true;
      if (outcome === 'updated') return;
      if (outcome === 'copied') notify(COPIED, 'warning');
      await makeRoomFor(slot.id);
      await this.#list();
    } catch {
      if (this.isKept) notify(NOT_KEPT, 'warning');
      this.isKept = false;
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
    const earlier = (await listDrafts()).filter(({ id }) => id !== this.#slot.id);
    byId('drafts').replaceChildren(...earlier.map((label) => this.#row(label)));
    byId('earlier').hidden = earlier.length === 0;
  }
}
