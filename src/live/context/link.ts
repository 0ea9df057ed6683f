import { transfer } from 'comlink';
import { PACKET_SIZE } from '../../analysis/packet.js';
import { Frame } from '../../blend/frame.js';
import { createRoute, openInbox, transferablesOf } from '../../threads/mail/mailbox.js';
import type { Address, Inbox } from '../../threads/mail/types.js';
import type { BlendWorker } from './blend-worker.js';

/** What a ring keeps for each slot. Frames must span the longest offset. */
const PACKETS_KEPT = 31;
const FRAMES_KEPT = 127;

let nextId = 1;

/** The routes from worklet nodes to the worker, and on to the page. */
export class Link {
  readonly id = nextId++;
  /** Who takes each pipeline's frames. */
  readonly readers = new Map<number, { onFrame(frame: Float64Array): void }>();
  /** Numbers the message whose frames are being handed out. It stays 0 where frames come through shared memory. */
  message = 0;

  readonly #worker: BlendWorker;
  readonly #slots: number;
  #linkedTo: BlendWorker['api'] | undefined;
  #frames: Inbox | undefined;

  /** Rings have room for so many `slots`. Ports serve any number. */
  constructor(worker: BlendWorker, slots: number) {
    this.#worker = worker;
    this.#slots = slots;
  }

  /** Makes new routes if the worker is new to us, and returns the end that the worklet must be given. */
  open(): Address | undefined {
    const { api } = this.#worker;
    if (api === this.#linkedTo) return undefined;
    this.#linkedTo = api;
    const packets = createRoute(PACKET_SIZE, Math.max(4, this.#slots) * PACKETS_KEPT);
    const frames = createRoute(Frame.size, this.#slots * FRAMES_KEPT);
    const byMessage = 'port' in frames.to;
    this.#frames?.close();
    if (byMessage) this.message++;
    this.#frames = openInbox(frames.to, {
      onRecord: (pipeline, frame) => this.readers.get(pipeline)?.onFrame(frame),
      onFlush: () => {
        if (byMessage) this.message++;
      },
    });
    const routes = { packets: packets.to, frames: frames.from };
    api.link(this.id, transfer(routes, Object.values(routes).flatMap(transferablesOf)));
    return packets.from;
  }

  /** Takes in the frames that are waiting in shared memory. */
  collect(): void {
    this.#frames?.collect();
  }

  close(): void {
    this.#frames?.close();
    this.#worker.api.unlink(this.id);
  }
}
