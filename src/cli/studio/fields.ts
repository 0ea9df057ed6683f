import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { checkOneOf, checkRange } from '../../core/checks.js';
import { messageOf, optionError, quote } from '../../core/errors.js';
import { EMOTION_NAMES } from '../../face/emotions.js';
import { parseMessage } from '../../io/json.js';
import { decodeText } from '../../io/text.js';
import { bodyOf, HttpError, MEGABYTE } from './http.js';

const MAX_TEXT_BYTES = 0.1 * MEGABYTE;
/** Within OpenAI's limit for one request. */
const MAX_TEXT_LENGTH = 4000;

export async function readText(request: IncomingMessage): Promise<string> {
  const bytes = await buffer(bodyOf(request, MAX_TEXT_BYTES));
  try {
    return decodeText(bytes, 'The body', /charset="?([\w-]+)/i.exec(request.headers['content-type'] ?? '')?.[1]);
  } catch (error) {
    throw new HttpError(400, messageOf(error));
  }
}

export async function readJson(request: IncomingMessage, example: string): Promise<object> {
  const body = parseMessage((await readText(request)).trim() || '{}');
  if (body && !Array.isArray(body)) return body;
  throw optionError(`The body must be a JSON object, such as ${example}.`);
}

/** A request's values, from its query and its body. A name that means nothing is an error, as it may be misspelt. */
export class Fields {
  readonly #values: Record<string, unknown>;

  constructor(known: readonly string[], query: URLSearchParams, body: object) {
    this.#values = { ...Object.fromEntries(query), ...body };
    for (const name of Object.keys(this.#values)) checkOneOf('A field', name, known);
  }

  text(name: string): string | undefined {
    const value = this.#values[name] ?? undefined;
    if (value !== undefined && typeof value !== 'string')
      throw optionError(`${name} must be text, not ${quote(value)}.`);
    if (value === undefined || value.length <= MAX_TEXT_LENGTH) return value;
    throw new HttpError(413, `${name} is over the limit of ${MAX_TEXT_LENGTH} characters. Send it as several lines.`);
  }

  number(name: string, min: number, max: number): number | undefined {
    const value = this.#values[name] ?? undefined;
    if (value === undefined) return undefined;
    return checkRange(name, typeof value === 'string' ? Number(value) || value : value, min, max);
  }

  flag(name: string): boolean {
    const value = checkOneOf(name, String(this.#values[name] ?? false).toLowerCase() || 'true', ['true', 'false']);
    return value === 'true';
  }

  emotion(): string | undefined {
    const name = this.text('emotion');
    return name === undefined ? name : checkOneOf('emotion', name.toLowerCase(), EMOTION_NAMES);
  }
}
