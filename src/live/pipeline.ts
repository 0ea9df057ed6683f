import { transfer } from 'comlink';
import type { Model } from '../analysis/model.js';
import { Frame } from '../blend/frame.js';
import { Timeline } from '../blend/timeline.js';
import { ANY_FRACTION } from '../core/units.js';
import type { BlenderSettings, Command, ProcessorSettings, Report } from '../threads/protocol.js';
import type { AudioClock } from './context/audio-clock.js';
import type { BlendWorker } from './context/blend-worker.js';

/** What one voice's two pipelines share. */
export interface VoiceResources {
  readonly context: AudioContext;
  readonly output: GainNode;
  readonly clock: AudioClock;
  readonly model: Model;
  readonly NodeClass: typeof AudioWorkletNode;
  readonly worker: BlendWorker;
}

export interface PipelineHooks {
  settings(): ProcessorSettings & BlenderSettings;
  onReport(report: Report): void;
  onFrame(frame: Float64Array): void;
  onCrash(): void;
}

/** A change of delay is followed at this pace, so that the mouth never jumps or runs backwards. */
const SLEW = 0.7;
/** Frames later than this many seconds would look to the timeline as if they had stopped. */
const TOO_LATE = 0.2;

let nextId = 1;

/** One way through: a worklet node, its blender in the worker, and the frames that come out. */
export class Pipeline {
  readonly id = nextId++;
  readonly node: AudioWorkletNode;
  readonly timeline = new Timeline();
  /** Frames ever received. */
  frames = 0;
  /** Seconds by which the pose should be shown after the freshest frame. */
  wantedDelay = ANY_FRACTION;

  readonly #resources: VoiceResources;
  readonly #hooks: PipelineHooks;
  #port: MessagePort | undefined;
  #delay = ANY_FRACTION;
  #followedAt = Number.NEGATIVE_INFINITY;
  /** The newest frame's audio time, less the wall-clock time at which it came. */
  #arrival = Number.POSITIVE_INFINITY;

  constructor(resources: VoiceResources, processor: string, options: AudioWorkletNodeOptions, hooks: PipelineHooks) {
    this.#resources = resources;
    this.#hooks = hooks;
    this.node = new resources.NodeClass(resources.context, processor, {
      ...options,
      processorOptions: { model: resources.model },
    });
    this.node.port.onmessage = ({ data }) => hooks.onReport(data);
    this.node.onprocessorerror = () => hooks.onCrash();
    this.link();
  }

  /** Joins the node to the worker, and the worker to the page. */
  link(): void {
    const packets = new MessageChannel();
    const frames = new MessageChannel();
    const { blend, mode } = this.#hooks.settings();
    this.#port?.close();
    this.#port = frames.port2;
    frames.port2.onmessage = ({ data: frame }: MessageEvent<Float64Array>) => {
      this.frames++;
      this.#arrival = frame[Frame.time] - performance.now() / 1000;
      this.timeline.push(frame);
      this.#hooks.onFrame(frame);
    };
    const forWorker = (port: MessagePort) => transfer(port, [port]);
    this.#resources.worker.api.open(this.id, { blend, mode }, forWorker(packets.port2), forWorker(frames.port1));
    this.post({ type: 'link', port: packets.port1 }, [packets.port1]);
    this.configure();
  }

  configure(): void {
    const { blend, mode, ...settings } = this.#hooks.settings();
    this.post({ type: 'configure', settings });
    this.#resources.worker.api.configure(this.id, { blend, mode });
  }

  post(command: Command, transferred: Transferable[] = []): void {
    this.node.port.postMessage(command, transferred);
  }

  /** Sets the timeline's time to the moment to show. The clock must be up to date. */
  follow(): void {
    const { clock } = this.#resources;
    const step = SLEW * (clock.wall - this.#followedAt);
    this.#followedAt = clock.wall;
    this.#delay += Math.max(-step, Math.min(step, this.wantedDelay - this.#delay));
    const wanted = clock.fresh - this.#delay;
    // WebKit passes every message between threads through the page's own, so a busy page gets all its frames late.
    // A late mouth is better than a still one.
    const arrived = clock.wall + this.#arrival;
    this.timeline.time = wanted - arrived > TOO_LATE ? arrived : wanted;
  }

  /** Nothing is awaited: a closed context never answers. */
  close(): void {
    this.post({ type: 'stop' });
    this.node.port.onmessage = null;
    this.node.onprocessorerror = null;
    this.node.disconnect();
    this.#port?.close();
    this.#resources.worker.api.close(this.id);
  }
}
