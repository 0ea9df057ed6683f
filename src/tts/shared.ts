import type { AudioFormat } from '../audio/types.js';
import { LipSyncError, messageOf, quote } from '../core/errors.js';
import type { Milliseconds } from '../core/units.js';
import { parseMessage } from '../io/json.js';
import type { Line } from '../live/speak/line-types.js';
import type { LipSync } from '../live/types.js';
import type { Timings } from '../phonemes/vendors/timings.js';

/** What an adapter needs of `createLipSync()`'s result. */
export type Speaker = Pick<LipSync, 'speak'>;

export interface TimeoutOptions {
  /** Fails a line that has had its turn, and nothing to play, for this long. Default 30000; for local models, 120000. */
  timeoutMs?: Milliseconds | undefined;
}

export const SERVICE_TIMEOUT_MS = 30_000;
/** A model on the user's own processor can take a long time over one sentence. */
export const LOCAL_TIMEOUT_MS = 120_000;

const MAX_QUOTE = 300;
/** Services quote the key that they refuse. These are the forms of their keys, and of signed tokens. */
const KEYS =
  /\b(?:[se]k[-_][\w*-]{6,}|AIza[\w-]{20,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]+\.[\w.-]+|(?<=Bearer[ .]|security-token:)[\w.~+/=-]{8,}|[\da-f]{32,}\b)/g;

export function openLine(
  lips: Speaker,
  format: AudioFormat,
  { timeoutMs }: TimeoutOptions,
  usualMs = SERVICE_TIMEOUT_MS,
): Line {
  return lips.speak({ ...format, timeoutMs: timeoutMs ?? usualMs });
}

/** Wraps what a service sent as an error: text, an Error, or an object with the message somewhere inside. */
export function providerError(provider: string, detail: unknown): LipSyncError {
  if (detail instanceof LipSyncError) return detail;
  const text = describe(detail);
  // Our errors take secrets out of addresses. That is done before the text is cut, as the cause is never cut.
  const shown = new LipSyncError('provider-error', text.replace(KEYS, '…')).message;
  const message = `${provider} failed: ${shown.slice(0, MAX_QUOTE)}`;
  // A log shows the cause too, so one that had something to hide is left out. An event leads to its socket's address.
  const isClean = shown === text && !('target' in Object(detail));
  return new LipSyncError('provider-error', message, isClean ? { cause: detail } : undefined);
}

function describe(detail: unknown): string {
  if (typeof detail !== 'object' || detail === null) return messageOf(detail);
  const { message, error, detail: inner } = detail as Record<string, unknown>;
  const nested = message ?? error ?? inner;
  return nested ? describe(nested) : JSON.stringify(detail);
}

export function readMessage<Message>(provider: string, text: string): Message {
  const message = parseMessage(text);
  if (message) return message as Message;
  throw providerError(provider, `expected a JSON message, not ${quote(text)}.`);
}

/** What to say of a message that should have held audio. It names the fields, as their values may be private. */
export function unknownShape(message: unknown): string {
  const { type, ...fields } = Object(message);
  const names = [...(typeof type === 'string' ? [`type ${quote(type)}`] : []), ...Object.keys(fields).slice(0, 8)];
  return `this adapter does not know a message with ${names.join(', ') || 'no fields'}. Pass the service's messages unchanged, to the adapter made for them.`;
}

export function addTimings(line: Line, { alphabet, phonemes, words, characters }: Timings): void {
  if (alphabet && phonemes?.length) line.addPhonemes(phonemes, alphabet);
  if (words?.length) line.addWords(words);
  if (characters?.length) line.addCharacters(characters);
}

/** Runs `step`; if it throws, the line fails and the service's own code never sees the error. */
export function attempt(provider: string, line: Line, step: () => void): void {
  try {
    step();
  } catch (error) {
    line.fail(providerError(provider, error));
  }
}

export function cancelAll(lines: Iterable<Line>): Promise<unknown> {
  // Last first, so that no queued line starts for a moment.
  const all = [...lines].reverse();
  for (const line of all) line.cancel();
  return Promise.all(all.map(({ done }) => done));
}
