import { CHOOSE_SPEAKER } from '../phonemes/speakers.js';

const BAR_WIDTH = 24;
const REDRAW_MS = 80;
const CLEAR_LINE = '\r\x1b[K';

/** Lines on standard error, above a progress bar that shows only on a terminal. */
export class Terminal {
  readonly #animated = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #drawnAt = -Infinity;

  print(line: string): void {
    this.clear();
    process.stderr.write(`${printable(line)}\n`);
  }

  progress(share: number, label = ''): void {
    if (!this.#animated || performance.now() - this.#drawnAt < REDRAW_MS) return;
    this.#drawnAt = performance.now();
    const bar = '#'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
    const line = `[${bar}] ${`${Math.floor(share * 100)}`.padStart(3)}%  ${label}`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }

  clear(): void {
    if (this.#drawnAt > -Infinity) process.stderr.write(CLEAR_LINE);
    this.#drawnAt = -Infinity;
  }
}

/** Names and quotes come from files, and must not steer the terminal. */
export const printable = (line: string): string => line.replace(/\p{Cc}/gu, '?');

/** A message of the library's, naming the flag that does what it suggests. */
export const inCommandWords = (message: string): string =>
  message
    .replace(CHOOSE_SPEAKER, 'Choose one with --speaker')
    .replace('pass a mapping that', 'give --rig a mapping file that');
