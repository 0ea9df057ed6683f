import { transfer } from 'comlink';
import type { Model } from '../../analysis/model.js';
import { PACKET_SIZE } from '../../analysis/packet.js';
import { Frame } from '../../blend/frame.js';
import { createRoute, openInbox, transferablesOf } from '../../threads/mail/mailbox.js';
import type { Inbox } from '../../threads/mail/types.js';
import {
  type Command,
  LISTEN_PROCESSOR,
  type Report,
  type SlotReport,
  SPEAK_PROCESSOR,
} from '../../threads/protocol.js';
import type { BlendWorker } from './blend-worker.js';

export type NodeKind = 'listening' | 'speaking';

/** Voices share nodes when they share all of these. */
export interface NodeResources {
  readonly context: AudioContext;
  readonly model: Model;
  readonly NodeClass: typeof AudioWorkletNode;
  readonly worker: BlendWorker;
}

export interface Member {
  readonly pipeline: number;
  onReport(report: Report): void;
  onFrame(frame: Float64Array): void;
  onCrash(): void;
}

/** Slots of a context's first node, its second, and the rest. An empty slot has a cost, and Chromium allows 32. */
const SLOTS = [1, 15, 32];
/** What a ring keeps for each slot. Frames must span the longest offset. */
const PACKETS_KEPT = 31;
const FRAMES_KEPT = 127;

const nodesOf = new WeakMap<AudioContext, Set<SharedNode>>();
let nextId = 1;

/** A worklet node with an input, or an output, for each of several voices, and its routes to the worker and back. */
export class SharedNode {
  readonly id = nextId++;
  readonly node: AudioWorkletNode;
  /** Numbers the message whose frames are being handed out. It stays 0 where frames come through shared memory. */
  message = 0;

  readonly #resources: NodeResources;
  readonly #kind: NodeKind;
  readonly #slots: (Member | undefined)[];
  readonly #members = new Map<number, Member>();
  #linkedTo: BlendWorker['api'] | undefined;
  #frames: Inbox | undefined;

  static withRoom(resources: NodeResources, kind: NodeKind): SharedNode {
    const { context, model, worker } = resources;
    const all = nodesOf.get(context) ?? new Set();
    const alike = [...all].filter(
      (node) =>
        node.#kind === kind && node.#resources.worker === worker && node.#resources.model.checksum === model.checksum,
    );
    const node =
      alike.find((other) => other.#slots.includes(undefined)) ??
      new SharedNode(resources, kind, SLOTS[Math.min(alike.length, SLOTS.length - 1)]);
    nodesOf.set(context, all.add(node));
    return node;
  }

  private constructor({ context, model, NodeClass, worker }: NodeResources, kind: NodeKind, size: number) {
    // Copied, so that the node does not keep its first voice alive.
    this.#resources = { context, model, NodeClass, worker };
    this.#kind = kind;
    this.#slots = Array(size).fill(undefined);
    const listens = kind === 'listening';
    this.node = new NodeClass(context, listens ? LISTEN_PROCESSOR : SPEAK_PROCESSOR, {
      numberOfInputs: listens ? size : 0,
      numberOfOutputs: listens ? 0 : size,
      ...(listens ? {} : { outputChannelCount: Array(size).fill(2) }),
      processorOptions: { model },
    });
    this.node.port.onmessage = ({ data }: MessageEvent<SlotReport>) => {
      const member = this.#members.get(data.pipeline);
      if (data.type === 'crash') member?.onCrash();
      else member?.onReport(data);
    };
    this.node.onprocessorerror = () => {
      nodesOf.get(context)?.delete(this);
      for (const member of [...this.#members.values()]) member.onCrash();
    };
  }

  /** Returns the member's slot. */
  join(member: Member): number {
    const slot = this.#slots.indexOf(undefined);
    this.#slots[slot] = member;
    this.#members.set(member.pipeline, member);
    this.post({ type: 'join', pipeline: member.pipeline, slot });
    return slot;
  }

  /** Joins the node to the worker, and the worker to the page, unless that worker is joined already. */
  link(): void {
    const { api } = this.#resources.worker;
    if (api === this.#linkedTo) return;
    this.#linkedTo = api;
    const packets = createRoute(PACKET_SIZE, Math.max(4, this.#slots.length) * PACKETS_KEPT);
    const frames = createRoute(Frame.size, this.#slots.length * FRAMES_KEPT);
    const byMessage = 'port' in frames.to;
    this.#frames?.close();
    if (byMessage) this.message++;
    this.#frames = openInbox(frames.to, {
      onRecord: (pipeline, frame) => this.#members.get(pipeline)?.onFrame(frame),
      onFlush: () => {
        if (byMessage) this.message++;
      },
    });
    const routes = { packets: packets.to, frames: frames.from };
    api.link(this.id, transfer(routes, Object.values(routes).flatMap(transferablesOf)));
    this.post({ type: 'link', address: packets.from }, transferablesOf(packets.from));
  }

  post(command: Command, transferred: Transferable[] = []): void {
    this.node.port.postMessage(command, transferred);
  }

  collect(): void {
    this.#frames?.collect();
  }

  /** The last to leave stops the node. */
  leave(pipeline: number): void {
    const member = this.#members.get(pipeline);
    if (!member) return;
    const slot = this.#slots.indexOf(member);
    this.#slots[slot] = undefined;
    this.#members.delete(pipeline);
    this.post({ type: 'leave', pipeline });
    if (this.#kind === 'speaking') this.node.disconnect(slot);
    if (this.#members.size > 0) return;
    nodesOf.get(this.#resources.context)?.delete(this);
    this.post({ type: 'stop' });
    this.node.port.onmessage = null;
    this.node.onprocessorerror = null;
    this.#frames?.close();
    this.#resources.worker.api.unlink(this.id);
  }
}
