const STRING = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)/.source;
const COMMENT = new RegExp(`${STRING}|(?:#|//).*|/\\*[^]*?(?:\\*/|$)`, 'g');
const TRAILING_COMMA = new RegExp(`${STRING}|,(?=\\s*[\\]}])`, 'g');

/** Turns comments, which may start with `#` too, and trailing commas into spaces, so that all else keeps its line. */
export function toStrictJson(text: string): string {
  const blank = (match: string, string: string | undefined) => string ?? match.replace(/./g, ' ');
  return text.replace(COMMENT, blank).replace(TRAILING_COMMA, blank);
}

export type Reviver = (key: string, value: unknown) => unknown;

/** `JSON.parse`, but comments and trailing commas pass. */
export function parseJson(text: string, reviver?: Reviver): unknown {
  try {
    return JSON.parse(text, reviver);
  } catch {
    return JSON.parse(toStrictJson(text), reviver);
  }
}

/** A message from another program, which must be a JSON object, or else undefined. */
export function parseMessage(text: unknown): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(String(text));
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
