import type { Model } from '../../analysis/model.js';
import { canShare, transferablesOf } from '../../threads/mail/mailbox.js';
import {
  type Command,
  LISTEN_PROCESSOR,
  type ProcessorOptions,
  type Report,
  type SlotReport,
  SPEAK_PROCESSOR,
} from '../../threads/protocol.js';
import type { BlendWorker } from './blend-worker.js';
import { Link } from './link.js';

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

const nodesOf = new WeakMap<AudioContext, Set<SharedNode>>();

/** A worklet node with an input, or an output, for each of several voices. */
export class SharedNode {
  readonly node: AudioWorkletNode;
  readonly link: Link;

  readonly #resources: NodeResources;
  readonly #kind: NodeKind;
  readonly #slots: (Member | undefined)[];
  readonly #members = new Map<number, Member>();
  /** Chromium runs a node that has outputs only while they lead to the speakers, or have no connection at all. */
  readonly #muted: GainNode | undefined;
  readonly #plugged = new Set<number>();

  static withRoom(resources: NodeResources, kind: NodeKind): SharedNode {
    const { context, model, worker } = resources;
    const all = nodesOf.get(context) ?? new Set();
    const linked = [...all].filter((node) => node.#resources.worker === worker);
    const alike = linked.filter((node) => node.#kind === kind && node.#resources.model.checksum === model.checksum);
    const roomy = alike.find((node) => node.#slots.includes(undefined));
    if (roomy) return roomy;
    const size = SLOTS[Math.min(alike.length, SLOTS.length - 1)];
    // A ring cannot grow, so each node has its own.
    const link = linked.length === 0 || canShare() ? new Link(worker, size) : linked[0].link;
    const node = new SharedNode(resources, kind, size, link);
    nodesOf.set(context, all.add(node));
    return node;
  }

  private constructor({ context, model, NodeClass, worker }: NodeResources, kind: NodeKind, size: number, link: Link) {
    // Copied, so that the node does not keep its first voice alive.
    this.#resources = { context, model, NodeClass, worker };
    this.#kind = kind;
    this.#slots = Array(size).fill(undefined);
    this.link = link;
    const listens = kind === 'listening';
    this.node = new NodeClass(context, listens ? LISTEN_PROCESSOR : SPEAK_PROCESSOR, {
      numberOfInputs: listens ? size : 0,
      numberOfOutputs: listens ? 0 : size,
      ...(listens ? {} : { outputChannelCount: Array(size).fill(2) }),
      processorOptions: { model, link: link.id } satisfies ProcessorOptions,
    });
    this.#muted = listens ? undefined : context.createGain();
    if (this.#muted) this.#muted.gain.value = 0;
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
    this.link.readers.set(member.pipeline, member);
    this.post({ type: 'join', pipeline: member.pipeline, slot });
    return slot;
  }

  /** Joins the node to the worker, and the worker to the page, unless that worker is joined already. */
  openLink(): void {
    const address = this.link.open();
    if (address) this.post({ type: 'link', address }, transferablesOf(address));
  }

  post(command: Command, transferred: Transferable[] = []): void {
    this.node.port.postMessage(command, transferred);
  }

  /** The node then runs, even if `output` leads nowhere. */
  plug(slot: number, output: AudioNode): void {
    this.#plugged.add(slot);
    this.node.connect(output, slot);
    this.#rewire();
  }

  /** A node whose outputs are all unplugged costs nothing. */
  unplug(slot: number): void {
    if (!this.#plugged.delete(slot)) return;
    this.node.disconnect(slot);
    this.#rewire();
  }

  /** The last to leave stops the node. */
  leave(pipeline: number): void {
    const member = this.#members.get(pipeline);
    if (!member) return;
    const slot = this.#slots.indexOf(member);
    this.#slots[slot] = undefined;
    this.#members.delete(pipeline);
    this.link.readers.delete(pipeline);
    this.post({ type: 'leave', pipeline });
    this.unplug(slot);
    if (this.#members.size > 0) return;
    nodesOf.get(this.#resources.context)?.delete(this);
    const unlink = this.link.readers.size === 0;
    this.post({ type: 'stop', unlink });
    // It has to run once more, to say that it has stopped.
    if (this.#muted) this.node.disconnect();
    this.node.port.onmessage = null;
    this.node.onprocessorerror = null;
    if (unlink) this.link.close();
  }

  #rewire(): void {
    if (!this.#muted) return;
    this.node.connect(this.#muted, 0);
    if (this.#plugged.size > 0) this.#muted.connect(this.#resources.context.destination);
    else this.#muted.disconnect();
  }
}
