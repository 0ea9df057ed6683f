import { Frame } from '../blend/frame.js';
import { Timeline } from '../blend/timeline.js';
import { ANY_FRACTION } from '../core/units.js';
import type { BlenderSettings, ProcessorSettings, Report, SlotCommand } from '../threads/protocol.js';
import type { AudioClock } from './context/audio-clock.js';
import { type NodeKind, type NodeResources, SharedNode } from './context/shared-node.js';

/** What one voice's two pipelines share. */
export interface VoiceResources extends NodeResources {
  readonly output: GainNode;
  readonly clock: AudioClock;
}

export interface PipelineHooks {
  settings(): Omit<ProcessorSettings, 'updateRate'> & BlenderSettings;
  onReport(report: Report): void;
  onFrame(frame: Float64Array): void;
  onCrash(): void;
}

/** A change of delay is followed at this pace, so that the mouth never jumps or runs backwards. */
const SLEW = 0.7;
/** Frames later than this many seconds would look to the timeline as if they had stopped. */
const TOO_LATE = 0.2;

let nextId = 1;

/** One way through: a slot of a worklet node, its blender in the worker, and the frames that come out. */
export class Pipeline {
  readonly id = nextId++;
  readonly node: AudioWorkletNode;
  /** Which of the node's inputs or outputs is ours. */
  readonly slot: number;
  readonly timeline = new Timeline();
  /** Frames ever received. */
  frames = 0;
  /** Seconds by which the pose should be shown after the freshest frame. */
  wantedDelay = ANY_FRACTION;

  readonly #resources: VoiceResources;
  readonly #hooks: PipelineHooks;
  readonly #shared: SharedNode;
  #delay = ANY_FRACTION;
  #followedAt = Number.NEGATIVE_INFINITY;
  /** The audio time of the newest message's first frame, less the wall-clock time at which it came. */
  #arrival = Number.POSITIVE_INFINITY;
  #message = 0;

  constructor(resources: VoiceResources, kind: NodeKind, hooks: PipelineHooks) {
    this.#resources = resources;
    this.#hooks = hooks;
    this.#shared = SharedNode.withRoom(resources, kind);
    this.node = this.#shared.node;
    this.slot = this.#shared.join({ ...hooks, pipeline: this.id, onFrame: (frame) => this.#receive(frame) });
    this.link();
  }

  /** Starts the blender, in a worker that is new to it. */
  link(): void {
    const { blend, mode, onCadence } = this.#hooks.settings();
    this.#shared.openLink();
    this.#resources.worker.api.open(this.id, this.#shared.link.id, { blend, mode, onCadence });
    this.configure();
  }

  configure(): void {
    const { blend, mode, onCadence, ...settings } = this.#hooks.settings();
    this.post({ type: 'configure', settings: { ...settings, updateRate: blend.updateRate } });
    this.#resources.worker.api.configure(this.id, { blend, mode, onCadence });
  }

  post(command: SlotCommand, transferred: Transferable[] = []): void {
    this.#shared.post({ ...command, pipeline: this.id }, transferred);
  }

  /** Takes in the frames that are waiting in shared memory. */
  collect(): void {
    this.#shared.link.collect();
  }

  plug(): void {
    this.#shared.plug(this.slot, this.#resources.output);
  }

  unplug(): void {
    this.#shared.unplug(this.slot);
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
    this.#shared.leave(this.id);
    this.#resources.worker.api.close(this.id);
  }

  #receive(frame: Float64Array): void {
    const { message } = this.#shared.link;
    this.frames++;
    if (this.#message !== message) this.#arrival = frame[Frame.time] - performance.now() / 1000;
    this.#message = message;
    this.timeline.push(frame);
    this.#hooks.onFrame(frame);
  }
}
