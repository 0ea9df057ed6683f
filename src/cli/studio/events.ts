import type { ServerResponse } from 'node:http';
import { MEGABYTE } from './http.js';

const MAX_UNREAD_BYTES = MEGABYTE;

/** Server-sent events for programs. One that stops reading is dropped. */
export class Events {
  readonly #listeners = new Set<ServerResponse>();

  serve(response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8', 'cache-control': 'no-store' });
    response.flushHeaders();
    this.#listeners.add(response);
    response.on('close', () => this.#listeners.delete(response));
  }

  send(type: string, detail: object): void {
    for (const response of this.#listeners) {
      if (response.writableLength > MAX_UNREAD_BYTES) response.destroy();
      else response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...detail })}\n\n`);
    }
  }
}
