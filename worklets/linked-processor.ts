import { Packet, PacketKind } from '../src/analysis/packet.js';
import type { Command, PlaybackCommand, ProcessorSettings, Report } from '../src/threads/protocol.js';

/** A message costs more than a jaw voice's whole analysis, so it sends one hop in three. */
const JAW_REPEATS = 2;

/** What both processors share: commands from the page, packets to the worker, and stopping. */
export abstract class LinkedProcessor extends AudioWorkletProcessor {
  #worker: MessagePort | undefined;
  #running = true;
  #tracing = false;
  #busyMs = 0;
  #repeats = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<Command>) => {
      if (data.type === 'link' || data.type === 'stop') {
        this.#worker?.close();
        this.#worker = data.type === 'link' ? data.port : undefined;
        this.#running = data.type === 'link';
        if (!this.#running) this.port.close();
      } else if (data.type === 'configure') {
        this.#tracing = data.settings.tracing;
        this.configure(data.settings);
      } else this.command?.(data);
    };
  }

  protected abstract configure(settings: ProcessorSettings): void;
  protected abstract render(input: Float32Array[], output: Float32Array[]): void;
  protected command?(command: PlaybackCommand): void;

  protected send(packet: Float64Array): void {
    if (this.#repeats-- > 0) return;
    this.#repeats = packet[Packet.kind] === PacketKind.jaw ? JAW_REPEATS : 0;
    packet[Packet.repeats] = this.#repeats;
    packet[Packet.sentAt] = this.#tracing ? Date.now() : 0;
    packet[Packet.busyMs] = this.#busyMs;
    this.#worker?.postMessage(packet);
  }

  protected report(report: Report): void {
    this.port.postMessage(report);
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    if (!this.#running) return false;
    // The only clock here counts whole milliseconds. Over many quanta its ticks still add up to the true time.
    const started = this.#tracing ? Date.now() : 0;
    this.render(inputs[0], outputs[0]);
    if (started) this.#busyMs += Date.now() - started;
    return true;
  }
}
