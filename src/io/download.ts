import { fileError, LipSyncError, messageOf } from '../core/errors.js';
import { openStream } from './streams.js';

export interface DownloadOptions {
  /** What messages call the file. Default: its address. */
  name?: string | undefined;
  maxBytes?: number | undefined;
  signal?: AbortSignal | undefined;
}

const MAX_QUOTE = 300;
/** A refusal's body may never end, so it is read only this long. */
const REFUSAL_WAIT_MS = 1000;

/** An address for a message. Its query may hold a token. */
export const shownAddress = (url: string | URL): string => String(url).split(/[?#]/)[0].slice(0, 200);

/** The status of a refusal, and the start of its body, where services give the reason. */
export async function describeRefusal(response: Response): Promise<string> {
  const chunks = response.bodyUsed ? undefined : openStream<Uint8Array>(response.body);
  const stop = () => Promise.resolve(chunks?.stop()).catch(() => {});
  const timer = setTimeout(stop, REFUSAL_WAIT_MS);
  const decoder = new TextDecoder();
  let body = '';
  try {
    for await (const chunk of chunks ?? []) {
      body += decoder.decode(chunk, { stream: true });
      if (body.length > 10 * MAX_QUOTE) break;
    }
  } catch {
    // The status alone has to do.
  }
  clearTimeout(timer);
  void stop();
  return `${response.status}. ${body.replace(/\s+/g, ' ').slice(0, MAX_QUOTE)}`.trim();
}

export async function checkResponse(response: Response, name = shownAddress(response.url) || 'The response') {
  if (response.ok) return response;
  const cause = `the server answered ${await describeRefusal(response)} Check the address and the request.`;
  throw fileError(name, undefined, cause, 'fetch-failed');
}

/** The whole body of an address, or of a response that the caller fetched. An abort rejects with its reason. */
export async function download(from: string | URL | Response, options: DownloadOptions = {}): Promise<Blob> {
  const isResponse = typeof from === 'object' && 'ok' in from;
  const url = isResponse ? from.url : String(from);
  const { name = shownAddress(url) || 'The response', maxBytes = Infinity, signal } = options;
  try {
    const response = await checkResponse(isResponse ? from : await fetch(url, { signal: signal ?? null }), name);
    if (maxBytes === Infinity) return await response.blob();
    const body = openStream<Uint8Array<ArrayBuffer>>(response.body);
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let size = 0;
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= maxBytes) continue;
      await body?.stop();
      throw fileError(
        name,
        undefined,
        `it is over the limit of ${maxBytes / 2 ** 20} MB. Split it into parts.`,
        'limit-exceeded',
      );
    }
    return new Blob(chunks);
  } catch (cause) {
    if (cause instanceof LipSyncError) throw cause;
    signal?.throwIfAborted();
    const reason = url ? messageOf(cause).replaceAll(url, name) : messageOf(cause);
    const message = `${name}: it could not be fetched (${reason}). Check the address and its CORS headers.`;
    throw new LipSyncError('fetch-failed', message, { cause });
  }
}

export async function downloadBytes(...request: Parameters<typeof download>): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await (await download(...request)).arrayBuffer());
}
