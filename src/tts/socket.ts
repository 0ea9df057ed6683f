import { LipSyncError } from '../core/errors.js';
import type { Line } from '../live/speak/line-types.js';
import { attempt, providerError, readMessage, type TimeoutOptions } from './shared.js';

export interface SocketOptions extends TimeoutOptions {
  /** Hears errors that belong to no line. Without it, `receive()` throws them. A line's own error is in its `done`. */
  onError?: ((error: LipSyncError) => void) | undefined;
}

/** The adapter's end of a socket that you own. Its functions need no `this`. */
export interface SocketAdapter {
  /** Takes a message event, its data (text or binary), or an SDK's parsed message. Others' messages are ignored. */
  receive(message: unknown): void;
  /** Cancels every line of this adapter. Resolves once the service has been told. */
  interrupt(): Promise<void>;
  /**
   * Takes the socket's close event. What has arrived plays out, and a line that was cut short then fails.
   * With no event, such a line counts as finished.
   */
  close(event?: unknown): void;
}

/** What an adapter is still receiving. */
export interface Receiving {
  readonly lines: readonly Line[];
  onClose(why: string): void;
}

/** Close codes that are no fault: done, leaving the page, and none given. */
const CALM_CODES = [1000, 1001, 1005];
const DROPPED = 1006;
/** Base64 longer than any id or hash. */
const BASE64 = /^[\w+/-]{256}/;

/** Whether an unknown message is speech that would be lost, and not just the app's own talk on the same socket. */
export function carriesAudio(value: unknown, depth = 7): boolean {
  if (typeof value === 'string') return BASE64.test(value);
  return (
    typeof value === 'object' && depth > 0 && Object.values(value ?? {}).some((inner) => carriesAudio(inner, depth - 1))
  );
}

function describeClose(code: number, reason: string): string {
  if (code === DROPPED && !reason) return 'the connection dropped.';
  return `the socket closed with code ${code}${reason ? ` (${reason})` : ''}.`;
}

/**
 * Parses messages of any form and hands them on in order, the closing of the socket included.
 * What `handle` throws fails the lines that are still receiving. An error that it returns belongs to no line.
 */
export function createInbox<Message>(
  provider: string,
  { onError }: SocketOptions,
  handle: (message: Message) => unknown,
  receiving: Receiving,
): Pick<SocketAdapter, 'receive' | 'close'> {
  // A Blob can only be read later, so whatever follows one has to wait for it.
  let backlog: Promise<unknown> | undefined;
  /** The error in the latest message, which explains a close that follows it. */
  let lastWords = '';

  function inOrder(step: () => unknown, waits = false): void {
    if (!backlog && !waits) return void step();
    const result = (backlog ?? Promise.resolve()).then(step);
    const mine = new Promise((settle) => void result.finally(() => settle(undefined))).then(() => {
      if (backlog === mine) backlog = undefined;
    });
    backlog = mine;
  }

  function deliver(data: unknown): void {
    let stray: unknown;
    lastWords = '';
    try {
      const text =
        data instanceof ArrayBuffer || ArrayBuffer.isView(data) ? new TextDecoder().decode(data as Uint8Array) : data;
      stray = handle(
        typeof text === 'object' && text !== null ? (text as Message) : readMessage(provider, String(text)),
      );
    } catch (cause) {
      const error = providerError(provider, cause);
      const { lines } = receiving;
      lastWords = error.message.replace(`${provider} failed: `, '');
      for (const line of lines) line.fail(error);
      if (lines.length === 0) stray = error;
    }
    if (!(stray instanceof LipSyncError)) return;
    if (!onError) throw stray;
    onError(stray);
  }

  function close(event: unknown, nodeReason: unknown): void {
    // The `ws` package gives a code and a reason in place of an event.
    const { code, reason } = typeof event === 'number' ? { code: event, reason: nodeReason } : Object(event);
    const { lines } = receiving;
    const why = code ? describeClose(code, String(reason ?? '') || lastWords) : 'the socket is closed.';
    const error = providerError(provider, why);
    receiving.onClose(why);
    for (const line of lines) {
      if (code) line.fail(error, { playOut: true });
      else attempt(provider, line, () => line.end());
    }
    // Not thrown, as the caller may be about to reconnect.
    if (code && !CALM_CODES.includes(code) && lines.length === 0 && !lastWords) (onError ?? console.error)(error);
  }

  return {
    receive(message) {
      const event = message as MessageEvent | undefined;
      const data = event?.type === 'message' && 'data' in event ? event.data : message;
      if (data instanceof Blob) inOrder(async () => deliver(await data.text()), true);
      else inOrder(() => deliver(data));
    },
    close: (event?: unknown, reason?: unknown) => inOrder(() => close(event, reason)),
  };
}
