import { checkRange } from '../core/checks.js';
import { LipSyncError, messageOf, optionError } from '../core/errors.js';
import type { Pose } from '../core/pose.js';
import { startTicker } from './ticker.js';

/** A voice, a track player, or a function such as `() => face.update(lips.sample())`. */
export type PoseSource = { sample(): Pose } | (() => Pose);

/** `authorizing` waits for the user to allow us in the other app. `failed` and `closed` are final. */
export type LinkStatus = 'connecting' | 'authorizing' | 'connected' | 'failed' | 'closed';

export interface LinkOptions {
  /** Frames sent per second, 10 to 120. Default 60. */
  fps?: number | undefined;
  onStatus?: ((status: LinkStatus) => void) | undefined;
  /** Hears of what goes wrong after connecting. Default: `console.warn`. */
  onError?: ((error: LipSyncError) => void) | undefined;
  /** Hears that frames get through again, after an error that left the link `connected`. */
  onRecover?: (() => void) | undefined;
}

/** Sends a pose to another app, on a timer of its own, until it is closed. */
export interface Link {
  readonly status: LinkStatus;
  /** Rests the mouth in the other app and disconnects. */
  close(): Promise<void>;
}

export function linkError(message: string, cause?: unknown): LipSyncError {
  return new LipSyncError('link-failed', message, { cause });
}

/** What every link has: a status, error reports that do not repeat, and the frame timer. */
export class LinkState {
  status: LinkStatus = 'connecting';
  readonly #sample: () => Pose;
  readonly #fps: number;
  readonly #options: LinkOptions;
  #lastReport = '';
  #stopTicker: (() => void) | undefined;

  constructor(source: PoseSource, options: LinkOptions) {
    if (typeof source !== 'function' && typeof source?.sample !== 'function') {
      throw optionError('A link needs a source first: a voice, a track player, or a function that returns a pose.');
    }
    this.#sample = typeof source === 'function' ? source : () => source.sample();
    this.#fps = checkRange('fps', options.fps ?? 60, 10, 120);
    this.#options = options;
  }

  get ended(): boolean {
    return this.status === 'closed' || this.status === 'failed';
  }

  set(status: LinkStatus): void {
    if (this.ended || status === this.status) return;
    this.status = status;
    if (status === 'connected') this.#lastReport = '';
    if (this.ended) this.#stopTicker?.();
    this.#options.onStatus?.(status);
  }

  report(error: LipSyncError): void {
    if (error.message === this.#lastReport) return;
    this.#lastReport = error.message;
    (this.#options.onError ?? console.warn)(error);
  }

  recover(): void {
    if (!this.#lastReport) return;
    this.#lastReport = '';
    this.#options.onRecover?.();
  }

  startSending(send: (pose: Pose) => void): void {
    if (this.ended) return;
    this.#stopTicker = startTicker(1000 / this.#fps, () => {
      if (this.status !== 'connected') return;
      try {
        send(this.#sample());
      } catch (error) {
        this.report(linkError(`A frame was skipped, because the link's source failed: ${messageOf(error)}`, error));
      }
    });
  }
}
