import { Engine } from '../src/analysis/engine.js';
import { QUANTUM } from '../src/analysis/evidence.js';
import type { Command, ProcessorOptions, Report, SlotReport } from '../src/threads/protocol.js';
import { Post } from './post.js';
import type { Slot, SlotHost } from './slot.js';

export type SlotClass = new (host: SlotHost, pipeline: number, index: number) => Slot;

/** Runs several voices. A browser charges more for calling a processor, and for each message, than a quiet voice costs. */
export class SharedProcessor extends AudioWorkletProcessor implements SlotHost {
  readonly engine: Engine;
  readonly post: Post;
  clock = -QUANTUM;
  readonly #SlotClass: SlotClass;
  #slots: Slot[] = [];
  #running = true;
  /** Whether an output may still hold the sound of a voice that has left. */
  #stale = false;

  constructor({ model, link }: ProcessorOptions, SlotClass: SlotClass) {
    super();
    this.engine = Engine.for(model);
    this.post = Post.of(link);
    this.#SlotClass = SlotClass;
    this.port.onmessage = ({ data }: MessageEvent<Command>) => this.#obey(data);
  }

  report(pipeline: number, report: Report): void {
    this.port.postMessage({ ...report, pipeline } satisfies SlotReport);
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    if (!this.#running) return false;
    // Chromium leaves `currentFrame` a quantum behind while the page is changing the graph.
    this.clock = Math.max(currentFrame, this.clock + QUANTUM);
    if (this.#stale) for (const channel of outputs.flat()) channel.fill(0);
    this.#stale = false;
    const slots = this.#slots;
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      // The only clock here counts whole milliseconds. Over many quanta its ticks still add up to the true time.
      const started = slot.tracing ? Date.now() : 0;
      try {
        slot.render(inputs, outputs);
      } catch {
        this.#remove(slot);
        this.report(slot.pipeline, { type: 'crash' });
      }
      if (i === slots.length - 1) this.post.afterProcess((this.clock / QUANTUM) | 0);
      if (started) slot.busyMs += Date.now() - started;
    }
    return true;
  }

  #obey(command: Command): void {
    if (command.type === 'link') this.post.open(command.address);
    else if (command.type === 'stop') {
      if (command.unlink) this.post.close();
      this.#running = false;
      this.port.close();
    } else if (command.type === 'join') this.#slots.push(new this.#SlotClass(this, command.pipeline, command.slot));
    else {
      const slot = this.#slots.find(({ pipeline }) => pipeline === command.pipeline);
      if (!slot) return;
      if (command.type === 'leave') this.#remove(slot);
      else if (command.type === 'configure') {
        slot.tracing = command.settings.tracing;
        slot.configure(command.settings);
      } else slot.command?.(command);
    }
  }

  #remove(slot: Slot): void {
    this.#slots = this.#slots.filter((other) => other !== slot);
    this.#stale = true;
  }
}
