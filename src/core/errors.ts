export type ErrorCode =
  // Calls
  | 'invalid-option'
  | 'disposed'
  | 'limit-exceeded'
  | 'missing-dependency'
  // The browser
  | 'insecure-context'
  | 'unsupported'
  | 'blocked-by-csp'
  | 'engine-failed'
  | 'microphone-denied'
  | 'microphone-unavailable'
  | 'cross-origin-media'
  | 'invalid-source'
  // Speech
  | 'invalid-model'
  | 'invalid-audio'
  | 'invalid-timing'
  | 'line-ended'
  | 'fetch-failed'
  | 'provider-error'
  // Files and faces
  | 'invalid-file'
  | 'unsupported-version'
  | 'invalid-mapping'
  | 'invalid-avatar'
  | 'no-mouth'
  | 'link-failed';

/** The parts of an address that may hold a token: its user, and its query or fragment. */
const SECRETS = /(?<=:\/\/)[^\s/?#@]*@|(?<=:\/\/[^\s"?#]*)[?#][^\s"]*[^\s".,):]|\?[\w%.-]+=[^\s"]*[^\s".,):]/g;

/** Every error that lipstream raises. Branch on `code`; `message` names the cause and the cure. */
export class LipSyncError extends Error {
  override readonly name = 'LipSyncError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message.replace(SECRETS, ''), options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A value of the user's, made short and printable for a message. */
export function quote(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
}

export const optionError = (message: string): LipSyncError => new LipSyncError('invalid-option', message);

/** An error that reads `name, line 3: cause`. */
export function fileError(name: string, line: number | undefined, cause: string, code?: ErrorCode): LipSyncError {
  return new LipSyncError(code ?? 'invalid-file', `${name}${line === undefined ? '' : `, line ${line}`}: ${cause}`);
}

/** For a part of the library that is fetched on demand. `otherCure` follows the usual one. */
export function notLoaded(part: string, cause: unknown, otherCure = '', code?: ErrorCode): LipSyncError {
  const message = `The ${part} did not load (${messageOf(cause)}). Deploy all of your build's chunks${otherCure}.`;
  return new LipSyncError(code ?? 'missing-dependency', message, { cause });
}

/** Keeps an error of ours as it is, and wraps any other. */
export const asOurs = (cause: unknown, code: ErrorCode, prefix = ''): LipSyncError =>
  cause instanceof LipSyncError ? cause : new LipSyncError(code, prefix + messageOf(cause), { cause });
