import { optionError } from '../core/errors.js';
import type { Milliseconds } from '../core/units.js';
import { parseMessage } from '../io/json.js';

const OPEN = 1;
const CLOSE_WAIT_MS = 1000;

export type Message = Record<string, unknown>;

export function checkSocketUrl(url: string | URL): string {
  if (/^wss?:\/\//i.test(String(url))) {
    try {
      return new URL(url).href;
    } catch {
      // Refused below.
    }
  }
  throw optionError(`url must look like ws://127.0.0.1:1234, not ${JSON.stringify(url)}.`);
}

/** Node has a WebSocket of its own only from version 22. */
export async function loadWebSocket(): Promise<typeof WebSocket> {
  return globalThis.WebSocket ?? ((await import('ws')).default as unknown as typeof WebSocket);
}

/** One WebSocket connection that carries JSON objects. */
export class MessageSocket {
  /** Resolves to false if the connection never opens. */
  readonly opened: Promise<boolean>;
  readonly closed: Promise<void>;
  onMessage: (message: Message) => void = () => {};
  readonly #socket: WebSocket;
  #markClosed = () => {};

  constructor(socket: WebSocket) {
    this.#socket = socket;
    this.closed = new Promise((resolve) => {
      this.#markClosed = resolve;
      // An error says nothing useful in a browser, and ends the connection as a close does.
      socket.onclose = socket.onerror = () => resolve();
    });
    this.opened = new Promise((resolve) => {
      socket.onopen = () => resolve(true);
      this.closed.then(() => resolve(false));
    });
    socket.onmessage = ({ data }) => {
      const message = parseMessage(data);
      if (message) this.onMessage(message);
    };
  }

  /** True while earlier messages are still waiting, when a frame is better skipped than queued. */
  get busy(): boolean {
    return this.#socket.bufferedAmount > 0;
  }

  send(message: Message): void {
    if (this.#socket.readyState === OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Settles as `work` does, or with `undefined` if the connection ends or `ms` pass first. */
  async within<T>(ms: Milliseconds | undefined, work: Promise<T>): Promise<T | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<undefined>((resolve) => {
      if (ms !== undefined) timer = setTimeout(resolve, ms, undefined);
    });
    try {
      return await Promise.race([work, late, this.closed.then(() => undefined)]);
    } finally {
      clearTimeout(timer);
    }
  }

  async close(): Promise<void> {
    this.#socket.close();
    await this.within(CLOSE_WAIT_MS, this.closed);
    (this.#socket as { terminate?(): void }).terminate?.();
    this.#markClosed();
  }
}
