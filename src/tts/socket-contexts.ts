import type { AudioFormat } from '../audio/types.js';
import { type LipSyncError, optionError } from '../core/errors.js';
import type { Line } from '../live/speak/line-types.js';
import { cancelAll, openLine, providerError, type Speaker, type TimeoutOptions } from './shared.js';
import type { Receiving } from './socket.js';

interface Context {
  readonly line: Line;
  /** Seconds of timing data so far, for services whose times restart. */
  offset: number;
}

/** The lines of one socket, by the context id that the caller chose. Messages for any other id find nothing. */
export class SocketContexts implements Receiving {
  readonly #receiving = new Map<string, Context>();
  readonly #playing = new Set<Line>();
  readonly #provider: string;
  readonly #lips: Speaker;
  readonly #format: AudioFormat;
  readonly #options: TimeoutOptions;
  readonly #abandon: (id: string) => void;
  /** Why no line can be opened any more. */
  #closed: LipSyncError | undefined;

  /** `abandon` is called for a context whose line stopped while the service was still sending. */
  constructor(
    provider: string,
    lips: Speaker,
    format: AudioFormat,
    options: TimeoutOptions,
    abandon: (id: string) => void,
  ) {
    this.#provider = provider;
    this.#lips = lips;
    this.#format = format;
    this.#options = options;
    this.#abandon = abandon;
  }

  open(id: string): Line {
    if (typeof id !== 'string' || this.#receiving.has(id)) {
      throw optionError(`Give each line a new context id as a string, not ${JSON.stringify(id)}.`);
    }
    const line = openLine(this.#lips, this.#format, this.#options);
    if (this.#closed) {
      line.fail(this.#closed);
      return line;
    }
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

  get lines(): Line[] {
    return [...this.#receiving.values()].map(({ line }) => line);
  }

  onClose(why: string): void {
    this.#receiving.clear();
    this.#closed ??= providerError(this.#provider, `${why} Open a new socket, with a new adapter.`);
  }

  async interrupt(): Promise<void> {
    await cancelAll(this.#playing);
  }
}
