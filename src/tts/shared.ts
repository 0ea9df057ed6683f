import { LipSyncError, messageOf, quote } from '../core/errors.js';
import { parseMessage } from '../io/json.js';
import type { Line } from '../live/speak/line-types.js';
import type { LipSync } from '../live/types.js';
import type { Timings } from '../phonemes/vendors/timings.js';

/** What an adapter needs of `createLipSync()`'s result. */
export type Speaker = Pick<LipSync, 'speak'>;

const MAX_QUOTE = 300;

/** Wraps what a service sent as an error: text, an Error, or an object with the message somewhere inside. */
export function providerError(provider: string, detail: unknown): LipSyncError {
  if (detail instanceof LipSyncError) return detail;
  const text = describe(detail).slice(0, MAX_QUOTE);
  return new LipSyncError('provider-error', `${provider} failed: ${text}`, { cause: detail });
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
