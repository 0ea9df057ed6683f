import { Terminal } from '../terminal.js';
import type { Outcome } from './job.js';

/** Tells a person, or a program, how a batch is going. */
export class BakeReport {
  readonly counts = { baked: 0, skipped: 0, failed: 0 };
  readonly #terminal = new Terminal();
  readonly #running = new Map<string, number>();
  readonly #startedAt = performance.now();
  #audioSeconds = 0;
  #percent = 0;
  readonly #style: 'json' | 'quiet' | 'plain';
  readonly #files: number;
  readonly #machine: NodeJS.WritableStream;

  /** JSON lines go to `machine`. */
  constructor(style: 'json' | 'quiet' | 'plain', files: number, machine: NodeJS.WritableStream) {
    this.#style = style;
    this.#files = files;
    this.#machine = machine;
    this.#emit({ type: 'start', version: 1, files });
  }

  /** A warning that is about no single line. */
  note(message: string): void {
    this.#emit({ type: 'warning', message });
    this.#say(`lipstream: warning: ${message}`);
  }

  progress(name: string, share: number): void {
    this.#running.set(name, share);
    this.#showProgress();
  }

  finished(name: string, output: string | undefined, outcome: Outcome): void {
    this.#running.delete(name);
    this.counts[outcome.status]++;
    if (outcome.status === 'failed') {
      const { code, message } = outcome;
      this.#emit({ type: 'failed', input: name, code, message });
      const named = message.startsWith(name) || message.startsWith(`Cannot read ${name}:`);
      this.#say(named ? `lipstream: ${message}` : `lipstream: ${name}: ${message}`);
    } else {
      const { status, receipt, warnings } = outcome;
      if (status === 'baked') this.#audioSeconds += receipt.duration;
      this.#emit({ type: status, input: name, output, duration: receipt.duration, warnings });
      for (const { message } of warnings) this.#say(`lipstream: warning: ${name}: ${message}`);
    }
    this.#showProgress();
  }

  end(): void {
    const { baked, skipped, failed } = this.counts;
    const seconds = (performance.now() - this.#startedAt) / 1000;
    this.#terminal.clear();
    this.#emit({ type: 'done', ...this.counts, seconds: Number(seconds.toFixed(3)) });
    if (this.#style !== 'plain') return;
    const parts = [
      `Baked ${baked} ${baked === 1 ? 'file' : 'files'}`,
      baked > 0 && ` (${this.#audioSeconds.toFixed(1)} s of audio) in ${seconds.toFixed(1)} s`,
      skipped > 0 && `, ${skipped} unchanged`,
      failed > 0 && `, ${failed} failed`,
    ];
    this.#say(`${parts.filter(Boolean).join('')}.`);
  }

  #showProgress(): void {
    const done = this.counts.baked + this.counts.skipped + this.counts.failed;
    const share = [...this.#running.values()].reduce((sum, each) => sum + each, done) / this.#files;
    if (this.#style === 'plain') this.#terminal.progress(share, `${done} of ${this.#files}`);
    if (Math.floor(share * 100) <= this.#percent) return;
    this.#percent = Math.floor(share * 100);
    this.#emit({ type: 'progress', value: this.#percent / 100 });
  }

  #emit(event: object): void {
    if (this.#style === 'json') this.#machine.write(`${JSON.stringify(event)}\n`);
  }

  #say(line: string): void {
    if (this.#style !== 'json') this.#terminal.print(line);
  }
}
