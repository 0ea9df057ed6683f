import type { BlendOptions } from '../blend/options.js';
import type { LipSyncError } from '../core/errors.js';
import type { Pose } from '../core/pose.js';
import type { Tier } from '../core/tiers.js';
import type { Hertz, Milliseconds, Seconds } from '../core/units.js';
import type { Line, SpeakOptions } from './speak/line-types.js';

/** A native AudioContext, or one from standardized-audio-context. */
export interface ContextLike {
  readonly sampleRate: Hertz;
  readonly currentTime: number;
  readonly state: string;
}

/** A native AudioNode, or one from standardized-audio-context. */
export interface NodeLike {
  readonly context: ContextLike;
  readonly numberOfOutputs: number;
}

export type Source = MediaStream | MediaStreamTrack | HTMLMediaElement | NodeLike;

export interface Settings extends BlendOptions {
  /** Sets the tier's update rate too, unless `updateRate` comes with it. Default `full`. */
  tier?: Tier | undefined;
  /** Shows the mouth later (positive) or earlier, -200 to 1000 ms, on top of the reported output latency. */
  offsetMs?: Milliseconds | undefined;
}

export interface LipSyncOptions<Context extends ContextLike = AudioContext> extends Settings {
  /** Your own context, which is never closed for you. Without one, all voices share a context of ours. */
  context?: Context | undefined;
  /** A model file's bytes or address, in place of the built-in one. */
  model?: ArrayBuffer | Uint8Array | string | URL | undefined;
  /** Where you serve `lipstream/worklet.js`, for a Content Security Policy that forbids `blob:`. */
  workletUrl?: string | URL | undefined;
  /** The same for `lipstream/worker.js`. */
  workerUrl?: string | URL | undefined;
  /** On iOS, plays even with the ringer off, by setting the type of the page's audio session. */
  ignoreSilentSwitch?: boolean | undefined;
}

export interface ConnectOptions {
  /** Plays the source through `output`, this late (0 to 200 ms), and uses the time to look ahead. */
  delayMs?: Milliseconds | undefined;
  /** Whether the user hears the source, so that the mouth waits for a slow output. Default: yes for elements and nodes. */
  audible?: boolean | undefined;
}

export interface MicrophoneOptions extends Pick<ConnectOptions, 'delayMs'> {
  /** From `enumerateDevices()`. If that device cannot be opened, no other is. */
  deviceId?: string | undefined;
  /** Default false, like the two below: each adds delay and blurs consonants. */
  echoCancellation?: boolean | undefined;
  noiseSuppression?: boolean | undefined;
  autoGainControl?: boolean | undefined;
}

/** The device that opened. */
export interface Microphone {
  readonly deviceId: string;
  readonly label: string;
  readonly stream: MediaStream;
}

/** `active`, or why the mouth is still. */
export type Status =
  'active' | 'context-suspended' | 'no-input' | 'input-silent' | 'track-ended' | 'failed' | 'disposed';

/** One frame's way through the threads. Names that end in `At` are milliseconds since 1970. */
export interface Trace {
  readonly mode: 'listening' | 'speaking';
  /** Context time, in seconds, at which the tween to this frame starts. */
  readonly audioTime: Seconds;
  /** How far the blender stays behind the newest audio, in milliseconds; 0 when speaking. */
  readonly lookAheadMs: Milliseconds;
  /** When the worklet sent the evidence. Its clock counts whole milliseconds. */
  readonly analysedAt: Milliseconds;
  readonly workerAt: Milliseconds;
  readonly blendedAt: Milliseconds;
  readonly pageAt: Milliseconds;
  /** The processor's running total of time spent since tracing began, in milliseconds. */
  readonly busyMs: Milliseconds;
}

export interface LipSyncEvents {
  speechstart: undefined;
  speechend: undefined;
  status: Status;
  /**
   * A worker or worklet died. It is restarted; the status is `failed` if that does not work.
   * Or a connected element was given a file that cannot be listened to.
   */
  error: LipSyncError;
  /** Fires for every frame. Timing is only taken while there is a listener. */
  trace: Trace;
}

type GainOf<Context> = Context extends { createGain(): infer Gain } ? Gain : NodeLike;

/** One voice. */
export interface LipSync<Context extends ContextLike = AudioContext> {
  readonly context: Context;
  /** Carries what we play, and starts out connected to the speakers. Reconnect it as you like. */
  readonly output: GainOf<Context>;
  readonly status: Status;
  readonly tier: Tier;
  /** Loudness of what we play, 0 to 2. It does not change the mouth. */
  volume: number;
  /** Opens a microphone and listens to it in place of any earlier source. */
  useMicrophone(options?: MicrophoneOptions): Promise<Microphone>;
  /** Listens to `source` in place of any earlier one, and leaves its playback as it is. */
  connect(source: Source, options?: ConnectOptions): void;
  /** Stops listening, and closes a microphone that we opened. */
  disconnect(): void;
  /** Opens a line for streamed speech. While a line plays, it has the mouth. */
  speak(options: SpeakOptions): Line;
  /** Queues a whole clip. */
  play(clip: string | URL | Blob | AudioBuffer): Line;
  pause(): void;
  resume(): void;
  /** Cancels the playing line and all queued ones. */
  cancel(): void;
  /** As `cancel()`, and also shuts a listening mouth at once, for half a second. It is for a speaker who was cut off. */
  interrupt(): void;
  /** Changes the settings given and keeps the rest. */
  configure(settings: Settings): void;
  /** The pose for what is being heard now. The object is reused. It stays callable after `dispose()`. */
  sample(): Pose;
  /** Returns a function that removes the listener. */
  on<K extends keyof LipSyncEvents>(event: K, listener: (detail: LipSyncEvents[K]) => void): () => void;
  dispose(): Promise<void>;
}
