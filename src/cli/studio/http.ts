import type { IncomingMessage, ServerResponse } from 'node:http';
import { type ErrorCode, LipSyncError, messageOf } from '../../core/errors.js';

export const MEGABYTE = 1_000_000;

/** A request that cannot be met, with its HTTP status. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const STATUSES: Partial<Record<ErrorCode, number>> = {
  'invalid-option': 400,
  'limit-exceeded': 413,
  'invalid-audio': 415,
};

export const asHttpError = (error: unknown): HttpError =>
  error instanceof HttpError
    ? error
    : new HttpError((error instanceof LipSyncError && STATUSES[error.code]) || 500, messageOf(error));

export function answer(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(`${JSON.stringify(body)}\n`);
}

export const tooLarge = (what: string, maxBytes: number): HttpError =>
  new HttpError(413, `${what} is over the limit of ${maxBytes / MEGABYTE} MB. Send less at a time.`);

/** The body's chunks. It leaves the connection open when it throws, so that the caller still gets an answer. */
export async function* bodyOf(request: IncomingMessage, maxBytes: number): AsyncGenerator<Buffer> {
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge('The body', maxBytes);
  let size = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge('The body', maxBytes);
      yield chunk;
    }
  } catch (error) {
    throw error instanceof HttpError ? error : new HttpError(400, 'The sender left before the body was whole.');
  } finally {
    request.resume();
  }
}

/**
 * Why a request is refused, if it is. Any site can make a browser call this computer, but the browser then names
 * that site, and a name that was pointed at 127.0.0.1 shows in `Host`. Programs send neither mark.
 */
export function objectionTo({ headers, method, socket, url = '' }: IncomingMessage): string | undefined {
  const ours = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`));
  if (!ours.some(({ host }) => host === headers.host?.toLowerCase())) return `Call the studio as ${ours[0].origin}.`;
  const followsLink = method === 'GET' && headers['sec-fetch-dest'] === 'document' && !url.includes('/api/');
  const isForeign =
    (headers.origin !== undefined && !ours.some(({ origin }) => origin === headers.origin)) ||
    (/^(cross|same)-site$/.test(String(headers['sec-fetch-site'])) && !followsLink);
  return isForeign ? 'Only programs on this computer and the studio’s own pages may call it.' : undefined;
}
