import { createStore, delMany, getMany, keys, setMany } from 'idb-keyval';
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
}

const MAX_DRAFTS = 20;
/** Kept apart, so that an edit does not write the recording again, nor a list read the tracks. */
const PARTS = ['label', 'draft', 'file'];
const OPEN_DRAFT = 'lipstream.timeline.open';

const database = createStore('lipstream.timeline', 'drafts');
/** Where storage is forbidden, opening it throws at once. */
const store: typeof database = async (mode, act) => database(mode, act);

/** The newest first. */
export async function listDrafts(): Promise<DraftLabel[]> {
  const labels = (await keys<string>(store)).filter((key) => key.startsWith('label/'));
  return (await getMany<DraftLabel>(labels, store))
    .filter((label) => label !== undefined)
    .sort((a, b) => b.savedAt - a.savedAt);
}

export async function loadDraft(id: string): Promise<{ draft: Draft; file: File }> {
  const [draft, file] = await getMany([`draft/${id}`, `file/${id}`], store);
  if (!draft || !file) throw new Error('That work is no longer in this browser. Drop its recording again.');
  return { draft, file };
}

export const forgetDrafts = (ids: readonly string[]): Promise<void> =>
  delMany(
    ids.flatMap((id) => PARTS.map((part) => `${part}/${id}`)),
    store,
  );

/** Saves the work that this tab has open. The recording is written only `withFile`. */
export async function saveDraft(id: string, file: File, draft: Draft, withFile: boolean): Promise<void> {
  const label: DraftLabel = { id, name: file.name, savedAt: Date.now(), edits: draft.track.edits.length };
  const parts = { [`label/${id}`]: label, [`draft/${id}`]: draft, ...(withFile && { [`file/${id}`]: file }) };
  await setMany(Object.entries(parts), store);
  sessionStorage.setItem(OPEN_DRAFT, id);
}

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
