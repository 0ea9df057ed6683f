import type { Track } from 'lipstream/tracks';
import { byId } from '../shared/dom.js';
import { messageOf, notify } from '../shared/notice.js';
import { Scope } from '../timeline/scope/scope.js';
import { Transport } from '../timeline/scope/transport.js';
import { heightOfLanes, paintLanes } from './lanes.js';
import { Panel } from './panel.js';
import { type LiveId, Recorder, type Take } from './recorder.js';
import { playClassically, playTrack } from './tweens.js';
import { speak, type Voice } from './voice.js';

const PIXELS_PER_SECOND = 260;
/** The lanes grow this often during a run, which leaves the frames to the faces. */
const REPAINT_INTERVAL = 0.1;
const PEER_SOUND_DELAY = 0.1;
const LOW_FRAME_RATE = 25;
const MAX_LATE_FRAMES = 5;
/** Seconds without a frame in which a whole sound can be lost. */
const MAX_GAP = 0.15;

/** The seven faces and their lanes, for one voice at a time. */
export class Comparison {
  readonly #live: Record<LiveId, Panel> = {
    listening: new Panel('listening'),
    'head-audio': new Panel('head-audio'),
    wawa: new Panel('wawa'),
    loudness: new Panel('loudness'),
  };
  readonly #speaking = new Panel('speaking');
  readonly #crisp = new Panel('crisp');
  readonly #classic = new Panel('classic');
  readonly #panels = [...Object.values(this.#live), this.#speaking, this.#crisp, this.#classic];
  readonly #controls = byId('transport', HTMLFieldSetElement);
  readonly #scope: Scope = new Scope(byId('scope'), {
    label: 'The spectrogram of the voice, and under it the gap, jaw and width of each mouth',
    height: heightOfLanes(this.#panels.length),
    paint: (drawing) => this.#voice && paintLanes(drawing, this.#voice, this.#panels),
    press: (time) => this.#transport.scrub(time),
  });
  readonly #transport = new Transport(this.#controls, this.#scope, (time) => {
    for (const panel of this.#panels) panel.show(time);
  });
  readonly #recorder = new Recorder((id, error) => {
    const panel = this.#live[id];
    panel.note = 'could not start';
    notify(`${panel.name} could not start, so its face stays still. Reload to try again. ${messageOf(error)}`, 'error');
  });
  #voice: Voice | undefined;
  #spoken: { track: Track; updateRate: number } | undefined;
  #baking = new AbortController();
  #classicTween = 0;

  constructor() {
    for (const panel of Object.values(this.#live)) panel.note = 'press Run';
  }

  get voice(): Voice | undefined {
    return this.#voice;
  }

  setVoice(voice: Voice): void {
    this.#voice?.spectrogram.close();
    this.#voice = voice;
    this.#spoken = undefined;
    for (const panel of this.#panels) Object.assign(panel, { curve: undefined, updates: [] });
    this.#scope.reset(voice.duration, PIXELS_PER_SECOND);
    this.#transport.load(voice.wav, voice.duration);
    this.#controls.disabled = false;
  }

  /** Bakes the voice again. A later call overtakes an earlier one. */
  async setUpdateRate(updateRate: number): Promise<void> {
    if (!this.#voice) return;
    this.#baking.abort();
    this.#baking = new AbortController();
    const { signal } = this.#baking;
    const track = await speak(this.#voice, updateRate, signal).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (!track || signal.aborted) return;
    this.#spoken = { track, updateRate };
    Object.assign(this.#speaking, playTrack(track, updateRate));
    Object.assign(this.#crisp, playTrack(track, updateRate, 'crisp'));
    this.setClassicTween(this.#classicTween);
  }

  setClassicTween(seconds: number): void {
    this.#classicTween = seconds;
    if (!this.#spoken) return;
    Object.assign(this.#classic, playClassically(this.#spoken.track, this.#spoken.updateRate, seconds));
    this.#refresh();
  }

  delaySoundForPeers(delayed: boolean): void {
    this.#live['head-audio'].soundDelay = this.#live.wawa.soundDelay = delayed ? PEER_SOUND_DELAY : 0;
    this.#refresh();
  }

  /**
   * Plays the voice to the live faces, and resolves with how that went, in words. If drawing them costs too many frames,
   * it calls `onBusy` and starts again without, so that the replay is still fair.
   */
  async run(signal: AbortSignal, onBusy: () => void): Promise<string> {
    const voice = this.#voice;
    if (!voice) return 'Choose a voice first.';
    this.#transport.pause();
    this.#controls.disabled = true;
    try {
      let progress = await this.#record(voice, signal, true);
      if (progress.starved && !signal.aborted) {
        onBusy();
        progress = await this.#record(voice, signal, false);
      }
      if (progress.time < voice.duration - REPAINT_INTERVAL) return 'Stopped early. Press Run for the whole clip.';
      const rate = Math.round(progress.frames / voice.duration);
      const patchy = rate < LOW_FRAME_RATE || progress.longestGap > MAX_GAP;
      const advice = patchy ? 'The page stalled and missed shapes, so run it again.' : 'Now replay it slowly.';
      this.#transport.show(0);
      return `Recorded at ${rate} frames a second. ${advice}`;
    } finally {
      this.#controls.disabled = false;
      this.#refresh();
    }
  }

  async #record({ wav, duration }: Voice, signal: AbortSignal, drawing: boolean) {
    const progress = { time: 0, frames: 0, longestGap: 0, starved: false };
    const stop = new AbortController();
    let [paintedAt, lateFrames] = [0, 0];
    const onFrame = (time: number, take: Take) => {
      if (progress.frames++ === 0) {
        for (const [id, panel] of Object.entries(this.#live)) panel.curve = take[id as LiveId];
      }
      lateFrames = time - progress.time > 1 / LOW_FRAME_RATE ? lateFrames + 1 : 0;
      progress.longestGap = Math.max(progress.longestGap, time - progress.time);
      progress.time = time;
      if (!drawing) return;
      progress.starved = lateFrames >= MAX_LATE_FRAMES;
      if (progress.starved) stop.abort();
      this.#transport.show(time);
      if (time - paintedAt < REPAINT_INTERVAL) return;
      paintedAt = time;
      this.#scope.repaint();
    };
    await this.#recorder.record(wav, duration, { signal: AbortSignal.any([signal, stop.signal]), onFrame });
    return progress;
  }

  #refresh(): void {
    this.#scope.repaint();
    this.#transport.show(this.#transport.time);
  }
}
