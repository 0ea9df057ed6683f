import { Terminal } from '../terminal.js';

export const LEVELS = ['Trace', 'Debug', 'Info', 'Warn', 'Error', 'Fatal'] as const;
type Level = (typeof LEVELS)[number];

const reaches = (level: Level, least: Level) => LEVELS.indexOf(level) >= LEVELS.indexOf(least);

/** The events that Rhubarb reports on standard error, in its three styles. */
export class RhubarbLog {
  consoleLevel: Level = 'Warn';
  readonly #terminal = new Terminal();
  readonly #entries: { time: Date; level: Level; message: string }[] = [];
  #percent = -1;
  readonly #style: 'plain' | 'quiet' | 'machine';

  constructor(style: 'plain' | 'quiet' | 'machine') {
    this.#style = style;
  }

  start(file: string): void {
    this.#record({ type: 'start', file }, 'Info', `Application startup. Input file: ${file}.`);
    if (this.#style === 'plain') this.#terminal.print(`Generating lip sync data for ${file}.`);
  }

  progress(share: number): void {
    const percent = Math.floor(share * 100);
    if (percent <= this.#percent) return;
    this.#percent = percent;
    this.#record({ type: 'progress', value: percent / 100 }, 'Trace', `Progress: ${percent}%`);
    if (this.#style === 'plain') this.#terminal.progress(share);
  }

  warn(message: string): void {
    const shown = reaches('Warn', this.consoleLevel);
    this.#record(shown ? { type: 'log' } : undefined, 'Warn', message);
    if (shown && this.#style !== 'machine') this.#terminal.print(`[Warn] ${message}`);
  }

  success(): void {
    this.#record({ type: 'success' }, 'Info', 'Application terminating normally.');
    if (this.#style === 'plain') this.#terminal.print('Done.');
  }

  failure(reason: string): void {
    const message = `Application terminating with error: ${reason}`;
    this.#record({ type: 'failure', reason }, 'Fatal', message);
    if (this.#style !== 'machine') this.#terminal.print(`[Fatal] ${message}`);
  }

  /** The contents of a log file. */
  text(least: Level): string {
    const kept = this.#entries.filter(({ level }) => reaches(level, least));
    return kept.map(({ time, level, message }) => `[${time.toISOString()}] [${level}] ${message}\n`).join('');
  }

  #record(event: object | undefined, level: Level, message: string): void {
    this.#entries.push({ time: new Date(), level, message });
    if (!event || this.#style !== 'machine') return;
    // The Spine plug-in takes a number without decimals for an integer, and fails on it.
    const line = JSON.stringify({ ...event, log: { level, message } });
    this.#terminal.print(line.replace(/(?<=^\{"type":"progress","value":)[\d.]+/, (value) => Number(value).toFixed(2)));
  }
}
