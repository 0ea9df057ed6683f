import type { LipSyncError } from '../core/errors.js';
import { providerError, readMessage } from './shared.js';

export interface SocketOptions {
  /** Hears errors that belong to no line. Without it, `receive()` throws them. A line's own error is in its `done`. */
  onError?: ((error: LipSyncError) => void) | undefined;
}

/** The adapter's end of a socket that you own. Its functions need no `this`. */
export interface SocketAdapter {
  /** Takes a message event, its data (text or binary), or an SDK's parsed message. Others' messages are ignored. */
  receive(message: unknown): void;
  /** Cancels every line of this adapter. Resolves once the service has been told. */
  interrupt(): Promise<void>;
  /** Call it when the socket closes: what has arrived plays out, and no line waits for more. */
  close(): void;
}

/** Parses messages of any form and hands them on in order, the closing of the socket included. */
export function createInbox<Message>(
  provider: string,
  { onError }: SocketOptions,
  handle: (message: Message) => void,
  handleClose: () => void,
): Pick<SocketAdapter, 'receive' | 'close'> {
  // A Blob can only be read later, so whatever follows one has to wait for it.
  let backlog: Promise<unknown> | undefined;

  function inOrder(step: () => unknown, waits = false): void {
    if (!backlog && !waits) return void step();
    const result = (backlog ?? Promise.resolve()).then(step);
    const mine = new Promise((settle) => void result.finally(() => settle(undefined))).then(() => {
      if (backlog === mine) backlog = undefined;
    });
    backlog = mine;
  }

  function deliver(data: unknown): void {
    try {
      const text =
        data instanceof ArrayBuffer || ArrayBuffer.isView(data) ? new TextDecoder().decode(data as Uint8Array) : data;
      handle(typeof text === 'object' && text !== null ? (text as Message) : readMessage(provider, String(text)));
    } catch (error) {
      if (!onError) throw providerError(provider, error);
      onError(providerError(provider, error));
    }
  }

  return {
    receive(message) {
      const event = message as MessageEvent | undefined;
      const data = event?.type === 'message' && 'data' in event ? event.data : message;
      if (data instanceof Blob) inOrder(async () => deliver(await data.text()), true);
      else inOrder(() => deliver(data));
    },
    close: () => inOrder(handleClose),
  };
}
