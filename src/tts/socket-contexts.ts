import type { AudioFormat } from '../audio/types.js';
import { optionError } from '../core/errors.js';
import type { Line } from '../live/speak/line-types.js';
import { cancelAll, providerError, type Speaker } from './shared.js';

interface Context {
  readonly line: Line;
  /** Seconds of timing data so far, for services whose times restart. */
  offset: number;
}

/** The lines of one socket, by the context id that the caller chose. Messages for any other id find nothing. */
export class SocketContexts {
  readonly #receiving = new Map<string, Context>();
  readonly #playing = new Set<Line>();
  readonly #provider: string;
  readonly #lips: Speaker;
  readonly #format: AudioFormat;
  readonly #abandon: (id: string) => void;

  /** `abandon` is called for a context whose line stopped while the service was still sending. */
  constructor(provider: string, lips: Speaker, format: AudioFormat, abandon: (id: string) => void) {
    this.#provider = provider;
    this.#lips = lips;
    this.#format = format;
    this.#abandon = abandon;
  }

  open(id: string): Line {
    if (typeof id !== 'string' || this.#receiving.has(id)) {
      throw optionError(`Give each line a new context id as a string, not ${JSON.stringify(id)}.`);
    }
    const line = this.#lips.speak(this.#format);
    this.#receiving.set(id, { line, offset: 0 });
    this.#playing.add(line);
    void line.done.then(() => {
      this.#playing.delete(line);
      if (this.#receiving.get(id)?.line !== line) return;
      this.#receiving.delete(id);
      this.#abandon(id);
    });
    return line;
  }

  get(id: string): Context | undefined {
    return this.#receiving.get(id);
  }

  /** The service has sent all of a context, or given up on it. */
  finish(id: string, error?: unknown): void {
    const line = this.#receiving.get(id)?.line;
    this.#receiving.delete(id);
    if (error) line?.fail(providerError(this.#provider, error));
    else line?.end();
  }

  /** Returns whether there was any to finish. */
  finishAll(error?: unknown): boolean {
    const ids = [...this.#receiving.keys()];
    for (const id of ids) this.finish(id, error);
    return ids.length > 0;
  }

  async interrupt(): Promise<void> {
    await cancelAll(this.#playing);
  }
}
