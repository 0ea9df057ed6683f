import type { WebSocket } from 'ws';
import { parseMessage } from '../../io/json.js';
import { MEGABYTE } from './http.js';

/** In the order in which they get to play the sound. demo/shared/studio.ts is the other end of these sockets. */
const ROLES = ['obs', 'overlay', 'stage'] as const;
const MAX_UNREAD_BYTES = 2 * MEGABYTE;
const CHECKS = 5;

export type PageMessage = Record<string, unknown>;

/** An open Stage or overlay. */
export class Page {
  readonly role: (typeof ROLES)[number];
  /** False until its browser lets it make sound. */
  canPlay = false;
  /** The number of its last change to the settings that was taken. */
  lastChange = 0;
  missedChecks = 0;
  readonly #socket: WebSocket;

  constructor(socket: WebSocket, role: string | null) {
    this.#socket = socket;
    this.role = ROLES.find((known) => known === role) ?? 'stage';
  }

  send(message: PageMessage): void {
    if (this.#socket.bufferedAmount > MAX_UNREAD_BYTES) this.drop();
    else this.#socket.send(JSON.stringify(message));
  }

  /** A page that is alive connects again, and is sent the whole state. */
  drop(): void {
    this.#socket.terminate();
  }
}

/** The open pages. One that stops answering is dropped. */
export class Pages {
  readonly all = new Set<Page>();
  onMessage = (_page: Page, _message: PageMessage) => {};
  onJoin = (_page: Page) => {};
  onLeave = (_page: Page) => {};
  readonly #timer: NodeJS.Timeout;

  constructor(patienceMs: number) {
    // Not the socket's own ping, which a browser answers even for a frozen page.
    this.#timer = setInterval(() => {
      for (const page of this.all) ++page.missedChecks > CHECKS ? page.drop() : page.send({ type: 'ping' });
    }, patienceMs / CHECKS);
  }

  /** The one page whose sound is heard. */
  get speaker(): Page | undefined {
    const able = [...this.all].filter(({ canPlay }) => canPlay);
    return able.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role))[0];
  }

  get overlays(): number {
    return [...this.all].filter(({ role }) => role !== 'stage').length;
  }

  serve(socket: WebSocket, role: string | null): void {
    const page = new Page(socket, role);
    this.all.add(page);
    socket.on('error', () => page.drop());
    socket.on('close', () => {
      this.all.delete(page);
      this.onLeave(page);
    });
    socket.on('message', (data) => {
      page.missedChecks = 0;
      this.onMessage(page, parseMessage(data) ?? {});
    });
    this.onJoin(page);
  }

  send(message: PageMessage): void {
    for (const page of this.all) page.send(message);
  }

  close(): void {
    clearInterval(this.#timer);
    for (const page of this.all) page.drop();
  }
}
