// A setup is the settings and the user's own avatar. One document carries it everywhere:
// in the browser's storage, an exported file, the overlay's link and the overlay file.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import * as v from 'valibot';
import { overlaySettings, repairSettings, type Settings } from './settings.js';

const FORMAT = 'lipstream.stage';
const VERSION = 1;

const DOCUMENT = v.looseObject({ format: v.literal(FORMAT), version: v.optional(v.unknown()) });
const CONTENT = v.object({ version: v.literal(VERSION), settings: v.record(v.string(), v.unknown()) });
const AVATAR = v.nullish(v.array(v.object({ name: v.string(), base64: v.string() })), []);

export interface Setup {
  readonly settings: Settings;
  readonly avatar: File[];
  /** Says which values were unusable, if any. */
  readonly warning?: string | undefined;
}

export const writeSettings = (settings: object, avatar?: object[]): string =>
  JSON.stringify({ format: FORMAT, version: VERSION, settings, avatar });

export async function writeSetup(settings: object, avatar: readonly File[]): Promise<string> {
  const packed = avatar.map(async (file) => ({
    name: file.name,
    base64: toBase64(new Uint8Array(await file.arrayBuffer())),
  }));
  return writeSettings(settings, await Promise.all(packed));
}

/** `source` names the text in messages, as in "The link". */
export function readSetup(text: string, source: string): Setup {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new Error(`${source} is damaged or cut short.`);
  }
  if (!v.is(DOCUMENT, parsed)) throw new Error(`${source} was not made by the lipstream Stage.`);
  if (typeof parsed.version === 'number' && parsed.version > VERSION) {
    throw new Error(`${source} is from a newer version of the Stage.`);
  }
  if (!v.is(CONTENT, parsed) || Array.isArray(parsed.settings)) throw new Error(`${source} is damaged.`);

  const { settings, damaged } = repairSettings(parsed.settings);
  const warning = `${source} has unusable values, so defaults stand in for: ${damaged.join(', ')}.`;
  try {
    const avatar = v.parse(AVATAR, parsed.avatar).map(({ name, base64 }) => new File([fromBase64(base64)], name));
    return { settings, avatar, warning: damaged.length > 0 ? warning : undefined };
  } catch {
    throw new Error(`${source} holds a damaged avatar.`);
  }
}

/** Reads a file as editors save it: UTF-8, or UTF-16 with a byte order mark. */
export async function readSetupFile(file: File): Promise<Setup> {
  return readSetup(legacyHookDecode(await file.arrayBuffer()), `“${file.name}”`);
}

/** The settings go in the fragment, which a browser never sends to the server. */
export function overlayLink(settings: Settings, base: string): string {
  const fragment = new URLSearchParams({ setup: writeSettings(overlaySettings(settings)) });
  return `${new URL('overlay.html', base)}#${fragment}`;
}

export function readOverlayLink(fragment: string): Setup | undefined {
  const text = new URLSearchParams(fragment.slice(1)).get('setup');
  return text === null ? undefined : readSetup(text, 'The link');
}
