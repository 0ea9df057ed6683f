import { Frame } from '../blend/frame.js';
import { checkRange } from '../core/checks.js';
import { LipSyncError } from '../core/errors.js';
import type { Pose } from '../core/pose.js';
import type { Tier } from '../core/tiers.js';
import type { ContextLease } from './context/contexts.js';
import { DelayedEvents } from './delayed-events.js';
import { Emitter } from './emitter.js';
import { Listening } from './listen/listening.js';
import type { VoiceResources } from './pipeline.js';
import { PoseMixer } from './pose-mixer.js';
import { resolveSettings, type VoiceSettings } from './settings.js';
import { openClip } from './speak/clips.js';
import type { Line, SpeakOptions } from './speak/line-types.js';
import { Speaking } from './speak/speaking.js';
import type {
  ConnectOptions,
  LipSync,
  LipSyncEvents,
  Microphone,
  MicrophoneOptions,
  Settings,
  Source,
  Status,
} from './types.js';
import type { VoiceHost, VoiceMode } from './voice-mode.js';
import { Watchdog } from './watchdog.js';

/** A stopped or swapped track and a frozen clock fire no event, so they are looked for this often. */
const POLL_MS = 250;

export class Voice implements LipSync {
  readonly context: AudioContext;
  readonly output: GainNode;
  readonly #lease: ContextLease;
  readonly #host: VoiceHost & { settings: VoiceSettings; tracing: boolean };
  readonly #listening: Listening;
  readonly #speaking: Speaking;
  readonly #modes: readonly VoiceMode[];
  readonly #watchdog: Watchdog;
  readonly #mixer = new PoseMixer();
  readonly #events = new Emitter<LipSyncEvents>(['speechstart', 'speechend', 'status', 'error', 'trace']);
  readonly #poll = setInterval(() => this.#inspect(), POLL_MS);
  /** The modes whose newest frame is speech, and those whose speech is being shown. */
  readonly #speechAhead = new Set<VoiceMode>();
  readonly #speechShown = new Set<VoiceMode>();
  /** The audio time at which each mode's speech last starts or ends. */
  readonly #changedAt = { listening: 0, speaking: 0 };
  #announced: { status: Status; speech: boolean };
  #volume = 1;
  #disposal: Promise<void> | undefined;
  #disposed = false;

  constructor(resources: VoiceResources, lease: ContextLease, settings: VoiceSettings) {
    this.context = resources.context;
    this.output = resources.output;
    this.#lease = lease;
    this.#host = {
      ...resources,
      settings,
      tracing: false,
      delayed: new DelayedEvents(),
      onFrame: (mode, frame) => this.#onFrame(mode, frame),
      onChange: () => this.#announce(),
      onError: (error) => this.#events.emit('error', error),
      onCrash: (mode) => this.#watchdog.onCrash(mode),
    };
    this.#listening = new Listening(this.#host);
    this.#speaking = new Speaking(this.#host);
    this.#modes = [this.#listening, this.#speaking];
    this.#watchdog = new Watchdog(resources.worker, this.#modes, (error) => {
      this.#events.emit('error', error);
      this.#announce();
    });
    this.#announced = { status: this.status, speech: false };
  }

  get status(): Status {
    if (this.#disposed) return 'disposed';
    if (this.#watchdog.gaveUp || this.context.state === 'closed') return 'failed';
    this.#host.clock.update();
    if (!this.#host.clock.running) return 'context-suspended';
    return this.#speaking.lines.length > 0 ? 'active' : this.#listening.status;
  }

  get tier(): Tier {
    return this.#host.settings.tier;
  }

  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    this.#check('volume');
    this.#volume = checkRange('volume', volume, 0, 2);
    const { gain } = this.output;
    gain.cancelScheduledValues(0);
    // A ramp saves a click in mid-sound; otherwise it would let the start of the next line through.
    if (this.#speaking.busy || this.#listening.busy) gain.setTargetAtTime(volume, this.context.currentTime, 0.005);
    else gain.value = volume;
  }

  async useMicrophone(options: MicrophoneOptions = {}): Promise<Microphone> {
    this.#start('useMicrophone()');
    const microphone = await this.#listening.useMicrophone(options);
    // A page that is capturing may start audio without a click.
    this.#lease.wake();
    this.#announce();
    return microphone;
  }

  connect(source: Source, options: ConnectOptions = {}): void {
    this.#start('connect()');
    this.#listening.connect(source, options);
    this.#announce();
  }

  disconnect(): void {
    this.#check('disconnect()');
    this.#listening.disconnect();
    this.#announce();
  }

  speak(options: SpeakOptions = {}): Line {
    this.#start('speak()');
    const line = this.#speaking.open(options);
    this.#announce();
    return line;
  }

  play(clip: string | URL | Blob | AudioBuffer): Line {
    this.#start('play()');
    const puller = openClip(clip, this.context);
    const line = this.#speaking.open({ encoding: 'auto' });
    line.pull(() => puller);
    this.#announce();
    return line;
  }

  pause(): void {
    this.#check('pause()');
    this.#speaking.setPaused(true);
  }

  resume(): void {
    this.#check('resume()');
    this.#lease.wake();
    this.#speaking.setPaused(false);
  }

  cancel(): void {
    this.#check('cancel()');
    this.#speaking.cancel();
  }

  interrupt(): void {
    this.#check('interrupt()');
    this.#speaking.cancel();
    this.#host.clock.update();
    this.#mixer.cut(this.#host.clock);
  }

  configure(settings: Settings = {}): void {
    this.#check('configure()');
    this.#host.settings = resolveSettings(settings, this.#host.settings);
    for (const mode of this.#modes) mode.pipeline?.configure();
  }

  sample(): Pose {
    const { clock } = this.#host;
    this.#collect();
    clock.update();
    this.#listening.follow();
    this.#speaking.follow();
    this.#mixer.mix(this.#listening.pipeline, this.#speaking.pipeline, clock, clock.running && !this.#disposed);
    this.#mixer.pose.word = this.#speaking.word;
    return this.#mixer.pose;
  }

  on<K extends keyof LipSyncEvents>(event: K, listener: (detail: LipSyncEvents[K]) => void): () => void {
    this.#check('on()');
    const off = this.#events.on(event, listener);
    this.#syncTracing();
    return () => {
      off();
      this.#syncTracing();
    };
  }

  dispose(): Promise<void> {
    if (!this.#disposed) {
      this.#disposed = true;
      clearInterval(this.#poll);
      this.#host.delayed.clear();
      for (const mode of this.#modes) mode.close();
      this.#watchdog.close();
      this.output.disconnect();
      this.#disposal = this.#lease.release();
      this.#announce();
    }
    return this.#disposal ?? Promise.resolve();
  }

  #check(call: string): void {
    if (this.#disposed)
      throw new LipSyncError('disposed', `${call} was used after dispose(). Call createLipSync() again.`);
  }

  #start(call: string): void {
    this.#check(call);
    if (this.status === 'failed') {
      const message = `${call} cannot work: the context is closed or the engine keeps failing. Call createLipSync() again.`;
      throw new LipSyncError('engine-failed', message);
    }
    this.#lease.wake();
  }

  #syncTracing(): void {
    if (this.#disposed || this.#host.tracing === this.#events.has('trace')) return;
    this.#host.tracing = !this.#host.tracing;
    this.configure();
  }

  #collect(): void {
    this.#listening.pipeline?.collect();
    this.#speaking.pipeline?.collect();
  }

  #onFrame(mode: VoiceMode, frame: Float64Array): void {
    const speech = frame[Frame.speaking] > 0;
    if (speech !== this.#speechAhead.has(mode) || frame[Frame.analysedAt] > 0) this.#tell(mode, frame.slice());
  }

  /** Has a frame of its own, as a listener that calls sample() would write over the shared one. */
  #tell(mode: VoiceMode, frame: Float64Array): void {
    const { delayed, clock, tracing } = this.#host;
    const audioTime = frame[Frame.time];
    const speech = frame[Frame.speaking] > 0;
    if (speech !== this.#speechAhead.has(mode)) {
      this.#speechAhead[speech ? 'add' : 'delete'](mode);
      // A line that is cut off takes frames back, and its end must not overtake its start.
      const due = Math.max(audioTime, this.#changedAt[mode.mode]);
      this.#changedAt[mode.mode] = due;
      const wait = () => {
        clock.update();
        mode.follow();
        return clock.running && mode.pipeline ? due - mode.pipeline.timeline.time : 0;
      };
      delayed.add(wait, () => {
        this.#speechShown[speech ? 'add' : 'delete'](mode);
        this.#announce();
      });
    }
    if (!tracing || frame[Frame.analysedAt] === 0) return;
    const [analysedAt, busyMs, workerAt, blendedAt] = frame.subarray(Frame.analysedAt);
    const pageAt = performance.timeOrigin + performance.now();
    this.#events.emit('trace', {
      mode: mode.mode,
      lookAheadMs: mode.lookAheadMs,
      audioTime,
      analysedAt,
      busyMs,
      workerAt,
      blendedAt,
      pageAt,
    });
  }

  #inspect(): void {
    this.#collect();
    const { status } = this;
    if (status === 'failed')
      this.#speaking.abandon(
        new LipSyncError('engine-failed', 'The context closed or the engine failed. Call createLipSync() again.'),
      );
    else if (status !== 'context-suspended') {
      this.#watchdog.inspect();
      this.#listening.refresh();
      this.#speaking.wait(POLL_MS);
    }
    // No frame says that speech is over when a node was lost, or the last frames were dropped in a stall.
    for (const mode of this.#speechAhead) {
      mode.follow();
      if (mode.pipeline && (mode.busy || !mode.pipeline.timeline.spent)) continue;
      this.#speechAhead.delete(mode);
      // In the queue, so that it cannot overtake a start that is still waiting there.
      this.#host.delayed.add(
        () => 0,
        () => this.#speechShown.delete(mode),
      );
    }
    this.#announce();
  }

  #announce(): void {
    const { status } = this;
    const speech =
      this.#speechShown.size > 0 && status !== 'disposed' && status !== 'failed' && status !== 'context-suspended';
    const before = this.#announced;
    this.#announced = { status, speech };
    if (speech !== before.speech) this.#events.emit(speech ? 'speechstart' : 'speechend', undefined);
    if (status !== before.status && status === this.#announced.status) this.#events.emit('status', status);
  }
}
