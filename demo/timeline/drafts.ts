import { createStore, delMany, getMany, keys, promisifyRequest } from 'idb-keyval';
import type { Track } from 'lipstream/tracks';

/** The work on one recording. */
export interface Draft {
  readonly track: Track;
  readonly transcript: string;
  readonly isEnglish: boolean;
  /** The edits, as JSON, that the user has in a file. */
  readonly downloadedEdits: string;
}

export interface DraftLabel {
  readonly id: string;
  readonly name: string;
  readonly savedAt: number;
  readonly edits: number;
  /** Differs after each save. */
  readonly revision?: string;
}

/** Where one tab keeps the work that it has open. */
export interface Slot {
  id: string;
  /** The revision that it opened. */
  readonly opened?: string | undefined;
  /** How the revisions that it writes begin. */
  readonly writer: string;
}

const MAX_DRAFTS = 20;
/** Kept apart, so that an edit does not write the recording again, nor a list read the tracks. */
const PARTS = ['label', 'draft', 'file'];
const OPEN_DRAFT = 'lipstream.timeline.open';

const database = createStore('lipstream.timeline', 'drafts');
/** Where storage is forbidden, opening it throws at once. */
const store: typeof database = async (mode, act) => database(mode, act);

const unique = () => `${Date.now()}-${Math.random()}`;

export const newSlot = (): Slot => ({ id: unique(), writer: unique() });

/** The newest first. */
export async function listDrafts(): Promise<DraftLabel[]> {
  const labels = (await keys<string>(store)).filter((key) => key.startsWith('label/'));
  return (await getMany<DraftLabel>(labels, store))
    .filter((label) => label !== undefined)
    .sort((a, b) => b.savedAt - a.savedAt);
}

export async function loadDraft(id: string): Promise<{ draft: Draft; file: File; slot: Slot }> {
  const [label, draft, file] = await getMany(
    PARTS.map((part) => `${part}/${id}`),
    store,
  );
  if (!draft || !file) throw new Error('That work is no longer in this browser. Drop its recording again.');
  return { draft, file, slot: { id, opened: label?.revision, writer: unique() } };
}

export const forgetDrafts = (ids: readonly string[]): Promise<void> =>
  delMany(
    ids.flatMap((id) => PARTS.map((part) => `${part}/${id}`)),
    store,
  );

/**
 * Saves this tab's work. If another tab has changed the draft meanwhile, the slot moves to a copy, and both are kept. If
 * it has deleted the draft, that is made again. One transaction looks and writes, so no tab can come between.
 */
export function saveDraft(slot: Slot, file: File, draft: Draft): Promise<'updated' | 'added' | 'copied'> {
  return store('readwrite', async (drafts) => {
    const asked = slot.id;
    const kept = await promisifyRequest<DraftLabel | undefined>(drafts.get(`label/${asked}`));
    const isOurs = kept && (kept.revision === slot.opened || kept.revision?.startsWith(`${slot.writer}/`));
    // A save that was queued before this one may have made the copy already.
    const isTaken = kept && !isOurs && slot.id === asked;
    if (isTaken) slot.id = unique();
    const { id, writer } = slot;
    const revision = `${writer}/${unique()}`;
    const label: DraftLabel = { id, name: file.name, savedAt: Date.now(), edits: draft.track.edits.length, revision };
    drafts.put(label, `label/${id}`);
    drafts.put(draft, `draft/${id}`);
    if (!isOurs) drafts.put(file, `file/${id}`);
    await promisifyRequest(drafts.transaction);
    return isOurs ? 'updated' : isTaken ? 'copied' : 'added';
  });
}

/** Has a reload of this tab open that draft. */
export const noteOpenDraft = (id: string): void => sessionStorage.setItem(OPEN_DRAFT, id);

/** Past the limit the oldest drafts go, and those without edits before any other. */
export async function makeRoomFor(id: string): Promise<void> {
  const others = (await listDrafts()).filter((label) => label.id !== id);
  others.sort((a, b) => Math.sign(b.edits) - Math.sign(a.edits));
  await forgetDrafts(others.slice(MAX_DRAFTS - 1).map((label) => label.id));
}

/** The draft that this tab had open before a reload. */
export async function openDraftId(): Promise<string | undefined> {
  const id = sessionStorage.getItem(OPEN_DRAFT);
  return (await listDrafts()).find((label) => label.id === id)?.id;
}
