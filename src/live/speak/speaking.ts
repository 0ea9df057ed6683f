import { DEAD_DB, HOP_RATE } from '../../analysis/evidence.js';
import { leadHops } from '../../blend/lead.js';
import type { LipSyncError } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import type { Milliseconds } from '../../core/units.js';
import type { LineReport } from '../../threads/protocol.js';
import { Pipeline } from '../pipeline.js';
import type { VoiceHost, VoiceMode } from '../voice-mode.js';
import type { SpeakOptions } from './line-types.js';
import { type LineHost, SpokenLine } from './spoken-line.js';

/** A browser charges for every connected output, silent or not. By this long after a line the mouth is at rest. */
const UNPLUG_AFTER_MS = 1500;

/** A voice's speaking mode: the page's view of the worklet's queue of lines. */
export class Speaking implements VoiceMode {
  readonly mode = 'speaking';
  readonly lookAheadMs = 0;
  pipeline: Pipeline | undefined;
  /** Lines whose end has not been heard, in order. */
  readonly lines: SpokenLine[] = [];
  readonly #host: VoiceHost;
  #nextLine = 1;
  #paused = false;
  #idleMs = 0;

  readonly #lineHost: LineHost = {
    post: (command, transferred) => this.pipeline?.post(command, transferred),
    setSpans: (line, spans) => {
      const { api } = this.#host.worker;
      if (this.pipeline)
        void (spans ? api.addSpans(this.pipeline.id, line, spans) : api.dropSpans(this.pipeline.id, line));
    },
    heard: () => {
      const { clock, settings } = this.#host;
      clock.update();
      return clock.fresh - Math.max(0, clock.latency + settings.offset);
    },
    queuedSamples: () => this.lines.reduce((sum, line) => sum + line.queuedSamples, 0),
    onSettled: (line) => {
      this.lines.splice(this.lines.indexOf(line), 1);
      this.#host.onChange();
    },
  };

  constructor(host: VoiceHost) {
    this.#host = host;
  }

  get busy(): boolean {
    return this.lines.some((line) => line.sounding);
  }

  /** The word at the moment last followed. */
  get word(): TimedWord | undefined {
    return this.lines.length > 0 && this.pipeline ? this.lines[0].wordAt(this.pipeline.timeline) : undefined;
  }

  open(options: SpeakOptions): SpokenLine {
    const line = new SpokenLine(this.#nextLine++, options, this.#lineHost);
    this.pipeline ??= this.#createPipeline();
    this.pipeline.plug();
    this.#idleMs = 0;
    this.pipeline.post({ type: 'open', line: line.id, cushionMs: line.cushionMs });
    this.lines.push(line);
    return line;
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.pipeline?.post({ type: 'pause', paused });
  }

  /** Tells the line whose turn it is that `ms` have passed. */
  wait(ms: Milliseconds): void {
    if (!this.#paused) this.lines[0]?.takeTurn(ms, this.lines.length > 1);
    if (this.lines.length > 0 || this.#idleMs >= UNPLUG_AFTER_MS) return;
    this.#idleMs += ms;
    if (this.#idleMs >= UNPLUG_AFTER_MS) this.pipeline?.unplug();
  }

  /** Last first, so that no queued line gets to start between two messages. */
  cancel(): void {
    for (const line of [...this.lines].reverse()) line.cancel();
  }

  /** Ends every line without the worklet's word, for when it will never come. */
  abandon(error?: LipSyncError): void {
    for (const line of [...this.lines]) line.abandon(error);
  }

  follow(): void {
    if (!this.pipeline) return;
    const { clock, settings } = this.#host;
    // A negative offset is made up for in the worklet, which can look further ahead.
    this.pipeline.wantedDelay = clock.latency + Math.max(0, settings.offset);
    this.pipeline.follow();
  }

  rebuild(error: LipSyncError): void {
    this.pipeline?.close();
    this.pipeline = undefined;
    this.abandon(error);
  }

  close(): void {
    this.cancel();
    this.pipeline?.close();
    this.abandon();
  }

  #createPipeline(): Pipeline {
    const host = this.#host;
    const pipeline = new Pipeline(host, 'speaking', {
      settings: () => ({
        blend: { ...host.settings.blend, gate: DEAD_DB },
        mode: 'lookingAhead',
        onCadence: false,
        jawOnly: host.settings.tier === 'jaw',
        hops: leadHops(host.settings.blend.updateRate) + Math.round(Math.max(0, -host.settings.offset) * HOP_RATE),
        tracing: host.tracing,
      }),
      onReport: (report) => report.type === 'line' && this.#onReport(report),
      onFrame: (frame) => host.onFrame(this, frame),
      onCrash: () => host.onCrash(this),
    });
    pipeline.post({ type: 'pause', paused: this.#paused });
    return pipeline;
  }

  #onReport(report: LineReport): void {
    const line = this.lines.find(({ id }) => id === report.line);
    if (!line) return;
    const { delayed, clock } = this.#host;
    line.reported = report.event;
    // A cancelled line's caller is waiting to tell their service how much was played.
    const wait = () => {
      const seconds = report.time - this.#lineHost.heard();
      return line.reported === 'cancelled' || !clock.running ? 0 : seconds;
    };
    delayed.add(wait, () => line.hear(report));
  }
}
