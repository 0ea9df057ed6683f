// One document carries a setup everywhere: in the browser's storage, an exported file, the overlay's link and the
// overlay file. This is its frame and its settings. The avatars' files are in setup.ts, which loads on demand.

import * as v from 'valibot';
import { overlaySettings, repairSettings, type Settings } from './settings.js';

const FORMAT = 'lipstream.stage';
const VERSION = 1;

const DOCUMENT = v.object({ format: v.literal(FORMAT), version: v.optional(v.unknown()) });
const CONTENT = v.object({ version: v.literal(VERSION), settings: v.record(v.string(), v.unknown()) });

export interface SetupDocument {
  readonly settings: Settings;
  /** Says which values were unusable, if any. */
  readonly warning?: string | undefined;
  readonly fields: Record<string, unknown>;
}

export const writeSettings = (settings: object, avatar?: object[], otherAvatars?: object): string =>
  JSON.stringify({ format: FORMAT, version: VERSION, settings, avatar, otherAvatars });

export const describeDamage = (source: string, damaged: readonly string[]): string | undefined =>
  damaged.length > 0 ? `${source} has unusable values, so defaults stand in for: ${damaged.join(', ')}.` : undefined;

/** `source` names the text in messages, as in "The link". */
export function readDocument(text: string, source: string): SetupDocument {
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
  return { settings, warning: describeDamage(source, damaged), fields: parsed };
}

/** The settings go in the fragment, which a browser never sends to the server. */
export function overlayLink(settings: Settings, base: string): string {
  const fragment = new URLSearchParams({ setup: writeSettings(overlaySettings(settings)) });
  return `${new URL('overlay.html', base)}#${fragment}`;
}
