import type { LipSyncError } from '../core/errors.js';
import type { Milliseconds } from '../core/units.js';
import type { DelayedEvents } from './delayed-events.js';
import type { Pipeline, VoiceResources } from './pipeline.js';
import type { VoiceSettings } from './settings.js';

/** What a voice offers its listening mode and its speaking mode. */
export interface VoiceHost extends VoiceResources {
  readonly settings: VoiceSettings;
  readonly tracing: boolean;
  readonly delayed: DelayedEvents;
  onFrame(mode: VoiceMode, frame: Float64Array): void;
  /** Something that the status depends on has changed. */
  onChange(): void;
  onError(error: LipSyncError): void;
  onCrash(mode: VoiceMode): void;
}

export interface VoiceMode {
  readonly mode: 'listening' | 'speaking';
  /** Made on first use. */
  readonly pipeline: Pipeline | undefined;
  /** Whether frames should be arriving. */
  readonly busy: boolean;
  readonly lookAheadMs: Milliseconds;
  /** Brings the pipeline's time up to the clock's. */
  follow(): void;
  /** Starts again with a new node, after the old one crashed. */
  rebuild(error: LipSyncError): void;
  close(): void;
}
