import { Curve } from './curve.js';
import { type Feed, type Listener, startHeadAudio, startLipstream, startLoudness, startWawa } from './listeners.js';

export type LiveId = 'listening' | 'head-audio' | 'wawa' | 'loudness';

/** What each live face showed on every animation frame. One that failed to start is missing. */
export type Take = Partial<Record<LiveId, Curve>>;

export interface RecordOptions {
  signal: AbortSignal;
  /** Called for every animation frame, with the take as far as it has come. */
  onFrame(time: number, take: Take): void;
}

const MAX_FRAME_RATE = 360;
/** Silence before the clip, in which the listeners forget the last one and the audio clock settles. */
const SETTLE_MS = 400;
/** wawa-lipsync's spectrum fades by the call, not by the clock. */
const SETTLE_FRAMES = 30;

/** Plays clips in real time to all the live faces at once, and keeps what they show. */
export class Recorder {
  readonly #audio = new Audio();
  readonly #listeners: { id: LiveId; listen: Listener }[] = [];
  readonly #onFailure: (id: LiveId, error: unknown) => void;
  #restartWawa: (() => void) | undefined;
  #started: Promise<AudioContext> | undefined;

  constructor(onFailure: (id: LiveId, error: unknown) => void) {
    this.#onFailure = onFailure;
  }

  /** Resolves when the clip has ended or `signal` is aborted. Wait for that before the next call. */
  async record(wav: Blob, duration: number, { signal, onFrame }: RecordOptions): Promise<void> {
    const audio = this.#audio;
    URL.revokeObjectURL(audio.src);
    audio.src = URL.createObjectURL(wav);
    this.#started ??= this.#start();
    const context = await this.#started;
    void context.resume();
    const curves = this.#listeners.map(() => new Curve(Math.ceil(duration * MAX_FRAME_RATE)));
    const take: Take = Object.fromEntries(this.#listeners.map(({ id }, i) => [id, curves[i]]));
    let playing = false;
    const frame = (elapsedMs: number) => {
      const time = audio.currentTime;
      for (let i = 0; i < curves.length; i++) {
        const weights = this.#listeners[i].listen(elapsedMs);
        if (playing) curves[i].push(time, weights);
      }
      if (playing) onFrame(time, take);
    };
    try {
      const settled = performance.now() + SETTLE_MS;
      let frames = 0;
      await animate(frame, () => ++frames > SETTLE_FRAMES && performance.now() > settled, signal);
      if (signal.aborted) return;
      this.#restartWawa?.();
      // Not awaited: the frames must not stop while playback gets going.
      let refusal: unknown;
      audio.play().catch((error) => (refusal = error));
      playing = true;
      await animate(frame, () => audio.paused || refusal !== undefined, signal);
      if (refusal) throw new Error('The browser would not play the sound. Press Run to try again.', { cause: refusal });
    } finally {
      audio.pause();
      // In Chromium, a suspend that overtakes a resume leaves the context "running" with its clock stopped for good.
      if (context.state === 'running') await context.suspend();
    }
  }

  async #start(): Promise<AudioContext> {
    const wawa = await startWawa(this.#audio).catch((error) => this.#onFailure('wawa', error));
    if (wawa) this.#listeners.push({ id: 'wawa', listen: wawa.listener });
    this.#restartWawa = wawa?.restart;
    const feed = wawa?.feed ?? this.#ownFeed();
    const add = (id: LiveId, start: (feed: Feed) => Promise<Listener>) =>
      start(feed).then(
        (listen) => this.#listeners.push({ id, listen }),
        (error) => this.#onFailure(id, error),
      );
    await Promise.all([
      add('listening', startLipstream),
      add('head-audio', startHeadAudio),
      add('loudness', startLoudness),
    ]);
    return feed.context;
  }

  #ownFeed(): Feed {
    const context = new AudioContext();
    const node = context.createMediaElementSource(this.#audio);
    node.connect(context.destination);
    return { context, node };
  }
}

/** Calls `frame` on every animation frame until `isOver`. An abort ends it even in a hidden tab, which has none. */
function animate(frame: (elapsedMs: number) => void, isOver: () => boolean, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    let last = performance.now();
    const tick = () => {
      if (signal.aborted) return;
      const now = performance.now();
      try {
        frame(now - last);
      } catch (error) {
        return reject(error);
      }
      last = now;
      if (isOver()) resolve();
      else requestAnimationFrame(tick);
    };
    if (signal.aborted) resolve();
    signal.addEventListener('abort', () => resolve());
    requestAnimationFrame(tick);
  });
}
