import { LipSyncError } from '../core/errors.js';
import type { BlendWorker } from './context/blend-worker.js';
import type { VoiceMode } from './voice-mode.js';

/** Inspections in a row that may find no new frame. They are counted, not timed, so a stalled page raises no alarm. */
const PATIENCE = 12;
/** This many deaths within the period mean that restarting does not help. */
const MAX_DEATHS = 4;
const PERIOD_MS = 30_000;

/** Notices a dead worker or worklet, reports it, and starts another. */
export class Watchdog {
  gaveUp = false;
  readonly #worker: BlendWorker;
  readonly #modes: readonly VoiceMode[];
  readonly #report: (error: LipSyncError) => void;
  #deaths: number[] = [];
  #frames = 0;
  #misses = 0;

  constructor(worker: BlendWorker, modes: readonly VoiceMode[], report: (error: LipSyncError) => void) {
    this.#worker = worker;
    this.#modes = modes;
    this.#report = report;
    worker.join(this.#onRestart);
  }

  /** A worker that the browser kills fires no event: its frames just stop. */
  inspect(): void {
    const frames = this.#modes.reduce((sum, mode) => sum + (mode.pipeline?.frames ?? 0), 0);
    this.#misses = frames === this.#frames && this.#modes.some((mode) => mode.busy) ? this.#misses + 1 : 0;
    this.#frames = frames;
    if (this.#misses >= PATIENCE) this.#worker.restart();
  }

  onCrash(mode: VoiceMode): void {
    const error = this.#count('audio worklet');
    if (!this.gaveUp) mode.rebuild(error);
    this.#report(error);
  }

  close(): void {
    this.#worker.leave(this.#onRestart);
  }

  readonly #onRestart = (): void => {
    const error = this.#count('worker');
    this.#misses = 0;
    if (!this.gaveUp) for (const mode of this.#modes) mode.pipeline?.link();
    this.#report(error);
  };

  #count(what: string): LipSyncError {
    const now = performance.now();
    this.#deaths = [...this.#deaths.filter((time) => now - time < PERIOD_MS), now];
    this.gaveUp ||= this.#deaths.length >= MAX_DEATHS;
    const outcome = this.gaveUp
      ? 'keeps stopping. Call dispose(), then createLipSync() again'
      : 'stopped and was restarted';
    return new LipSyncError('engine-failed', `The ${what} ${outcome}.`);
  }
}
