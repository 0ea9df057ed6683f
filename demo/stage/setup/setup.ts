// A setup is the settings and the user's own avatars.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import * as v from 'valibot';
import { readDocument, writeSettings } from './document.js';
import type { Settings } from './settings.js';

const AVATAR = v.nullish(v.array(v.object({ name: v.string(), base64: v.string() })), []);
const OTHER_AVATARS = v.optional(v.record(v.string(), v.unknown()), {});

export interface Setup {
  readonly settings: Settings;
  /** The files of the avatar that was chosen last. */
  readonly avatar: File[];
  /** The files of the others, by their ids in the settings. */
  readonly otherAvatars?: Record<string, File[]>;
  /** Says which values were unusable, if any. */
  readonly warning?: string | undefined;
}

const pack = (files: readonly File[]) =>
  Promise.all(
    files.map(async (file) => ({ name: file.name, base64: toBase64(new Uint8Array(await file.arrayBuffer())) })),
  );

const unpack = (packed: unknown) =>
  v.parse(AVATAR, packed).map(({ name, base64 }) => new File([fromBase64(base64)], name));

export async function writeSetup(
  settings: object,
  avatar: readonly File[],
  otherAvatars: Record<string, readonly File[]> = {},
): Promise<string> {
  const others = await Promise.all(Object.entries(otherAvatars).map(async ([id, files]) => [id, await pack(files)]));
  return writeSettings(settings, await pack(avatar), Object.fromEntries(others));
}

/** `source` names the text in messages, as in "The link". */
export function readSetup(text: string, source: string): Setup {
  const { settings, warning, fields } = readDocument(text, source);
  try {
    const others = Object.entries(v.parse(OTHER_AVATARS, fields.otherAvatars)).map(([id, files]) => [
      id,
      unpack(files),
    ]);
    return { settings, avatar: unpack(fields.avatar), otherAvatars: Object.fromEntries(others), warning };
  } catch {
    throw new Error(`${source} holds a damaged avatar.`);
  }
}

/** Reads a file as editors save it: UTF-8, or UTF-16 with a byte order mark. */
export async function readSetupFile(file: File): Promise<Setup> {
  return readSetup(legacyHookDecode(await file.arrayBuffer()), `“${file.name}”`);
}

export function readOverlayLink(fragment: string): Setup | undefined {
  const text = new URLSearchParams(fragment.slice(1)).get('setup');
  return text === null ? undefined : readSetup(text, 'The link');
}
