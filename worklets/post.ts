import { openOutbox } from '../src/threads/mail/mailbox.js';
import type { Address, Outbox } from '../src/threads/mail/types.js';

const posts = new Map<number, Post>();

/** The way to the worker for all processors of a link. What they write in a quantum leaves in one message. */
export class Post {
  /** Set to have the worker woken at the end of the quantum. */
  mustFlush = false;
  readonly #link: number;
  #outbox: Outbox | undefined;
  /** Processors that have run in this quantum, and in the one before. */
  #ran = 0;
  #ranBefore = 0;
  #quantum = 0;

  static of(link: number): Post {
    const post = posts.get(link) ?? new Post(link);
    posts.set(link, post);
    return post;
  }

  private constructor(link: number) {
    this.#link = link;
  }

  open(address: Address): void {
    this.#outbox?.close();
    this.#outbox = openOutbox(address);
  }

  write(pipeline: number, packet: Float64Array, length: number): void {
    this.#outbox?.write(pipeline, packet, length);
  }

  /** Each processor calls this when it is done. No browser says which is the last, but their number seldom changes. */
  afterProcess(quantum: number): void {
    if (quantum !== this.#quantum) {
      this.#quantum = quantum;
      this.#ranBefore = this.#ran;
      this.#ran = 0;
    }
    if (++this.#ran < this.#ranBefore || !this.mustFlush) return;
    this.mustFlush = false;
    this.#outbox?.flush();
  }

  close(): void {
    this.#outbox?.close();
    this.#outbox = undefined;
    posts.delete(this.#link);
  }
}
