import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { createDecoder } from '../../audio/decoder.js';
import { sniff } from '../../audio/sniff.js';
import type { AudioFormat } from '../../audio/types.js';
import { asHttpError, HttpError, MEGABYTE, tooLarge } from './http.js';

export const MAX_LINE_BYTES = 50 * MEGABYTE;
/** Enough for `sniff` to see several frames. */
const HEAD_BYTES = 8192;
/** Only a browser decodes these, and only as a whole file. */
const WHOLE_FILES: readonly unknown[] = ['MP4', 'WebM', 'AAC'];

export interface LineRequest {
  readonly format: AudioFormat;
  readonly text?: string | undefined;
  readonly emotion?: string | undefined;
}

export interface Outcome {
  readonly reason: 'finished' | 'cancelled' | 'failed';
  readonly playedMs: number;
  readonly error?: HttpError | undefined;
}

/** Where a line's audio comes from. */
export interface AudioSource {
  open(signal: AbortSignal): AsyncIterable<Uint8Array>;
  /** The error for a source that has gone quiet. */
  stalled(): HttpError;
  /** The error for bytes that are no audio. */
  unplayable(error: HttpError): HttpError;
}

/** One line from the API. It holds its audio once, for all the pages that read it. */
export class PostedLine {
  readonly id = randomUUID();
  readonly request: LineRequest;
  readonly done: Promise<Outcome>;
  outcome: Outcome | undefined;
  size = 0;
  /** Whether a page can start on it. */
  isPlayable = false;
  isWholeFile = false;
  /** Called when more audio has come. It may throw to fail the line. */
  onAudio = () => {};
  readonly #source: AudioSource;
  readonly #patienceMs: number;
  readonly #stop = new AbortController();
  /** Each page's response, and how many chunks it has been sent. */
  readonly #readers = new Map<ServerResponse, number>();
  #chunks: Uint8Array[] = [];
  #isComplete = false;
  #receiving: Promise<void> | undefined;
  #resolve!: (outcome: Outcome) => void;

  constructor(request: LineRequest, source: AudioSource, patienceMs: number) {
    this.request = request;
    this.#source = source;
    this.#patienceMs = patienceMs;
    this.done = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  /** Starts to take the audio, unless it has started. Resolves when all of it is here, or the line is over. */
  receive(): Promise<void> {
    this.#receiving ??= new Promise((resolve) => {
      const stall = setTimeout(() => this.fail(this.#source.stalled()), this.#patienceMs);
      const finish = () => resolve(clearTimeout(stall));
      void this.done.then(finish);
      this.#read(stall).then(finish, (cause) => {
        const error = asHttpError(cause);
        this.fail(error.status === 415 ? this.#source.unplayable(error) : error);
      });
    });
    return this.#receiving;
  }

  /** Streams the audio to a page, no faster than the page reads. */
  sendTo(response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'application/octet-stream', 'cache-control': 'no-store' });
    this.#readers.set(response, 0);
    response.on('drain', () => this.#pump()).on('close', () => this.#readers.delete(response));
    this.#pump();
  }

  fail(error: HttpError): void {
    this.end({ reason: 'failed', playedMs: 0, error });
  }

  end(outcome: Outcome): void {
    if (this.outcome) return;
    this.outcome = outcome;
    this.#chunks = [];
    this.size = 0;
    this.#stop.abort();
    // A page that reads gets a clean end. One that does not must not keep the audio alive.
    for (const response of this.#readers.keys()) response.writableLength > 0 ? response.destroy() : response.end();
    this.#resolve(outcome);
  }

  async #read(stall: NodeJS.Timeout): Promise<void> {
    // The pages decode the line. This decoder only proves that it is audio, while the sender can still be told.
    let isAudio = false;
    const probe = createDecoder(this.request.format, () => {
      isAudio = true;
    });
    try {
      for await (const chunk of this.#source.open(this.#stop.signal)) {
        if (this.outcome) return;
        stall.refresh();
        this.#chunks.push(chunk);
        this.size += chunk.length;
        if (this.size > MAX_LINE_BYTES) throw tooLarge('The audio', MAX_LINE_BYTES);
        if (!isAudio && !this.isWholeFile) {
          const head = Buffer.concat(this.#chunks, Math.min(this.size, HEAD_BYTES));
          this.isWholeFile = WHOLE_FILES.includes(sniff(head, false, false));
          if (!this.isWholeFile) await probe.write(chunk);
        }
        this.isPlayable = isAudio;
        this.#pump();
        this.onAudio();
      }
      if (!isAudio && !this.isWholeFile) await probe.end();
      if (!isAudio && !this.isWholeFile) throw new HttpError(415, 'The audio is empty.');
      this.isPlayable = this.#isComplete = true;
      this.#pump();
      this.onAudio();
    } finally {
      probe.abort();
    }
  }

  #pump(): void {
    if (this.outcome) return;
    for (let [response, sent] of this.#readers) {
      while (sent < this.#chunks.length && !response.writableNeedDrain) response.write(this.#chunks[sent++]);
      this.#readers.set(response, sent);
      if (this.#isComplete && sent === this.#chunks.length) response.end();
    }
  }
}
