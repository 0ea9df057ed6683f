import type { Model } from '../analysis/model.js';
import type { BlendSettings, ModeName } from '../blend/options.js';
import type { Hertz, Milliseconds, Seconds } from '../core/units.js';
import type { VisemeSpan } from '../phonemes/types.js';
import type { Address } from './mail/types.js';

// Everything that crosses threads, apart from packets (analysis/packet.ts) and frames (blend/frame.ts),
// which travel by routes of their own (mail/) and never wait for the page.

export const LISTEN_PROCESSOR = 'lipstream-listen';
export const SPEAK_PROCESSOR = 'lipstream-speak';

export interface ProcessorOptions {
  model: Model;
  /** Processors with the same number share one route to the worker. */
  link: number;
}

export interface ProcessorSettings {
  jawOnly: boolean;
  /** Listening: hops to wait before a moment is shown. Speaking: hops to work ahead of playback. */
  hops: number;
  updateRate: Hertz;
  tracing: boolean;
}

export type PlaybackCommand =
  | { type: 'open'; line: number; cushionMs: Milliseconds }
  | { type: 'audio'; line: number; channels: Float32Array[]; sampleRate: Hertz }
  | { type: 'end'; line: number }
  | { type: 'cancel'; line: number }
  | { type: 'pause'; paused: boolean };

export type SlotCommand =
  | { type: 'join'; slot: number }
  | { type: 'configure'; settings: ProcessorSettings }
  | { type: 'leave' }
  | PlaybackCommand;

export type Command =
  { type: 'link'; address: Address } | { type: 'stop'; unlink: boolean } | (SlotCommand & { pipeline: number });

export type InputState = 'none' | 'silent' | 'sound';

export interface LineReport {
  type: 'line';
  line: number;
  event: 'start' | 'stall' | 'resume' | 'pause' | 'unpause' | 'finished' | 'cancelled';
  /** Context time at which it happens, and the seconds of the line played by then. */
  time: Seconds;
  played: Seconds;
}

export type Report = { type: 'input'; state: InputState } | { type: 'crash' } | LineReport;

export type SlotReport = Report & { pipeline: number };

export interface BlenderSettings {
  blend: BlendSettings;
  mode: ModeName;
  /** Whether frames keep to the audio clock's `Cadence`. */
  onCadence: boolean;
}

/** The worker's control calls, made through comlink. A pipeline is one voice's listening, or its speaking. */
export interface WorkerApi {
  ping(): void;
  /** Takes a link's packets, and answers each pipeline's with frames. */
  link(link: number, routes: { packets: Address; frames: Address }): void;
  unlink(link: number): void;
  open(pipeline: number, link: number, settings: BlenderSettings): void;
  configure(pipeline: number, settings: BlenderSettings): void;
  addSpans(pipeline: number, line: number, spans: VisemeSpan[]): void;
  dropSpans(pipeline: number, line: number): void;
  close(pipeline: number): void;
}
