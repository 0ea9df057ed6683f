import type { Model } from '../analysis/model.js';
import type { BlendSettings, ModeName } from '../blend/options.js';
import type { Hertz, Milliseconds, Seconds } from '../core/units.js';
import type { VisemeSpan } from '../phonemes/types.js';

// Everything that crosses threads, apart from packets (analysis/packet.ts) and frames (blend/frame.ts),
// which travel on ports of their own and never wait for the page.

export const LISTEN_PROCESSOR = 'lipstream-listen';
export const SPEAK_PROCESSOR = 'lipstream-speak';

export interface ProcessorOptions {
  model: Model;
}

export interface ProcessorSettings {
  jawOnly: boolean;
  /** Listening: hops to wait before a moment is shown. Speaking: hops to work ahead of playback. */
  hops: number;
  tracing: boolean;
}

export type PlaybackCommand =
  | { type: 'open'; line: number; cushionMs: Milliseconds }
  | { type: 'audio'; line: number; channels: Float32Array[]; sampleRate: Hertz }
  | { type: 'end'; line: number }
  | { type: 'cancel'; line: number }
  | { type: 'pause'; paused: boolean };

export type Command =
  | { type: 'link'; port: MessagePort }
  | { type: 'configure'; settings: ProcessorSettings }
  | { type: 'stop' }
  | PlaybackCommand;

export type InputState = 'none' | 'silent' | 'sound';

export interface LineReport {
  type: 'line';
  line: number;
  event: 'start' | 'stall' | 'resume' | 'pause' | 'unpause' | 'finished' | 'cancelled';
  /** Context time at which it happens, and the seconds of the line played by then. */
  time: Seconds;
  played: Seconds;
}

export type Report = { type: 'input'; state: InputState } | LineReport;

export interface BlenderSettings {
  blend: BlendSettings;
  mode: ModeName;
}

/** The worker's control calls, made through comlink. A pipeline is one voice's listening, or its speaking. */
export interface WorkerApi {
  ping(): void;
  open(pipeline: number, settings: BlenderSettings, packets: MessagePort, frames: MessagePort): void;
  configure(pipeline: number, settings: BlenderSettings): void;
  addSpans(pipeline: number, line: number, spans: VisemeSpan[]): void;
  dropSpans(pipeline: number, line: number): void;
  close(pipeline: number): void;
}
