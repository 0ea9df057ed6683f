import { HttpError, MEGABYTE } from './http.js';
import type { Page, PageMessage, Pages } from './pages.js';
import type { Outcome, PostedLine } from './posted-line.js';

const MAX_LINES = 100;
const MAX_BYTES = 200 * MEGABYTE;
/** A speech server is asked for the line that plays and the next one, and not for the whole queue at once. */
const LINES_AHEAD = 2;

const noSpeaker = () =>
  new HttpError(503, 'No page can play sound. Open the overlay in OBS, or open the Stage and click on it.');

export const describeEnd = ({ id }: PostedLine, { reason, playedMs, error }: Outcome): object => ({
  id,
  reason,
  playedMs,
  error: error?.message,
});

/** Plays posted lines one at a time. Every page moves its lips, and one is heard. */
export class LineQueue {
  readonly lines: PostedLine[] = [];
  onStart = (_line: PostedLine) => {};
  onEnd = (_line: PostedLine, _outcome: Outcome) => {};
  readonly #pages: Pages;
  #playing: { line: PostedLine; speaker: Page; startedAt?: number } | undefined;

  constructor(pages: Pages) {
    this.#pages = pages;
  }

  add(line: PostedLine): void {
    if (!this.#pages.speaker) throw noSpeaker();
    if (this.lines.length >= MAX_LINES) {
      throw new HttpError(429, `The queue is full, at ${MAX_LINES} lines. Wait for one to end, or interrupt.`);
    }
    this.lines.push(line);
    line.onAudio = () => {
      if (this.lines.reduce((sum, { size }) => sum + size, 0) <= MAX_BYTES) return this.#advance();
      throw new HttpError(
        429,
        `The queue is full, at ${MAX_BYTES / MEGABYTE} MB. Wait for a line to end, or interrupt.`,
      );
    };
    void line.done.then((outcome) => this.#remove(line, outcome));
    this.#advance();
  }

  /** Ends the line that plays and all that wait. Returns how many there were. */
  interrupt(): number {
    for (const line of this.lines) line.end({ reason: 'cancelled', playedMs: this.#playedMs(line) });
    return this.lines.length;
  }

  /** Takes a page's word that a line has started or ended. */
  hear(page: Page, { type, id, playedMs, error }: PageMessage): void {
    const playing = this.#playing;
    if (playing?.speaker !== page || playing.line.id !== id) return;
    if (type === 'start') {
      playing.startedAt = performance.now();
      this.onStart(playing.line);
      return;
    }
    const failure = error ? new HttpError(502, String(error)) : undefined;
    playing.line.end({ reason: failure ? 'failed' : 'finished', playedMs: Number(playedMs) || 0, error: failure });
  }

  /** For a page that has left, or can no longer play. */
  lose(page: Page): void {
    const playing = this.#playing;
    if (playing?.speaker !== page) return;
    const error = new HttpError(503, 'The page that played the line was closed, or stopped answering.');
    playing.line.end({ reason: 'failed', playedMs: this.#playedMs(playing.line), error });
  }

  #playedMs(line: PostedLine): number {
    const startedAt = this.#playing?.line === line ? this.#playing.startedAt : undefined;
    return startedAt === undefined ? 0 : Math.floor(performance.now() - startedAt);
  }

  #remove(line: PostedLine, outcome: Outcome): void {
    const playedMs = outcome.playedMs || this.#playedMs(line);
    this.lines.splice(this.lines.indexOf(line), 1);
    if (this.#playing?.line === line) {
      this.#playing = undefined;
      if (outcome.reason !== 'finished') this.#pages.send({ type: 'stop' });
    }
    this.onEnd(line, Object.assign(outcome, { playedMs }));
    this.#advance();
  }

  #advance(): void {
    for (const line of this.lines.slice(0, LINES_AHEAD)) if (!line.outcome) void line.receive();
    const [line] = this.lines;
    if (this.#playing || !line?.isPlayable || line.outcome) return;
    const { speaker, all } = this.#pages;
    if (!speaker) {
      line.fail(noSpeaker());
      return;
    }
    this.#playing = { line, speaker };
    const { id, request, isWholeFile } = line;
    for (const page of all) {
      if (page.canPlay) page.send({ type: 'line', id, ...request, isWholeFile, isHeard: page === speaker });
    }
  }
}
