import { DEAD_DB, HOP_RATE } from '../analysis/evidence.js';
import { leadHops } from '../blend/lead.js';
import type { LipSyncError } from '../errors.js';
import type { TimedWord } from '../pose.js';
import { Channel } from './channel.js';
import type { SpeakOptions } from './line-types.js';
import { type LineReport, SPEAK_PROCESSOR } from './protocol.js';
import type { Host, Side } from './side.js';
import { SpokenLine, type Stage } from './spoken-line.js';

const NODE = { numberOfInputs: 0, outputChannelCount: [2] };

/** A voice's speaking side: the page's view of the worklet's queue of lines. */
export class Speaking implements Side {
  readonly mode = 'speaking';
  readonly lookAheadMs = 0;
  channel: Channel | undefined;
  /** Lines whose end has not been heard, in order. */
  readonly lines: SpokenLine[] = [];
  readonly #host: Host;
  #nextLine = 1;
  #paused = false;

  readonly #stage: Stage = {
    post: (command, transferred) => this.channel?.post(command, transferred),
    setSpans: (line, spans) => {
      const { api } = this.#host.worker;
      if (this.channel)
        void (spans ? api.addSpans(this.channel.id, line, spans) : api.dropSpans(this.channel.id, line));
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

  constructor(host: Host) {
    this.#host = host;
  }

  get busy(): boolean {
    return this.lines.some((line) => line.sounding);
  }

  /** The word at the moment last followed. */
  get word(): TimedWord | undefined {
    return this.lines.length > 0 && this.channel ? this.lines[0].wordAt(this.channel.timeline) : undefined;
  }

  open(options: SpeakOptions): SpokenLine {
    const line = new SpokenLine(this.#nextLine++, options, this.#stage);
    this.channel ??= this.#createChannel();
    this.channel.post({ type: 'open', line: line.id, cushionMs: line.cushionMs });
    this.lines.push(line);
    return line;
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    this.channel?.post({ type: 'pause', paused });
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
    if (!this.channel) return;
    const { clock, settings } = this.#host;
    // A negative offset is made up for in the worklet, which can look further ahead.
    this.channel.wantedDelay = clock.latency + Math.max(0, settings.offset);
    this.channel.follow();
  }

  rebuild(error: LipSyncError): void {
    this.channel?.close();
    this.channel = undefined;
    this.abandon(error);
  }

  close(): void {
    this.cancel();
    this.channel?.close();
    this.abandon();
  }

  #createChannel(): Channel {
    const host = this.#host;
    const channel = new Channel(host, SPEAK_PROCESSOR, NODE, {
      settings: () => ({
        blend: { ...host.settings.blend, gate: DEAD_DB },
        mode: 'lookingAhead',
        jawOnly: host.settings.tier === 'jaw',
        hops: leadHops(host.settings.blend.updateRate) + Math.round(Math.max(0, -host.settings.offset) * HOP_RATE),
        tracing: host.tracing,
      }),
      onReport: (report) => report.type === 'line' && this.#onReport(report),
      onFrame: (frame) => host.onFrame(this, frame),
      onCrash: () => host.onCrash(this),
    });
    channel.node.connect(host.output);
    channel.post({ type: 'pause', paused: this.#paused });
    return channel;
  }

  #onReport(report: LineReport): void {
    const line = this.lines.find(({ id }) => id === report.line);
    if (!line) return;
    const { agenda, clock } = this.#host;
    line.expect(report);
    // A cancelled line's caller is waiting to tell their service how much was played.
    const wait = () => {
      const seconds = report.time - this.#stage.heard();
      return line.cancelReported || !clock.running ? 0 : seconds;
    };
    agenda.add(wait, () => line.hear(report));
  }
}
