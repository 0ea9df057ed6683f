import { Engine } from '../src/analysis/engine.js';
import type { PlaybackCommand, ProcessorOptions, ProcessorSettings } from '../src/threads/protocol.js';
import { LinkedProcessor } from './linked-processor.js';
import { PlaybackAnalyser } from './playback-analyser.js';
import { PlaybackQueue } from './playback-queue.js';

export class SpeakProcessor extends LinkedProcessor {
  readonly #queue: PlaybackQueue;
  readonly #analyser: PlaybackAnalyser;

  constructor({ processorOptions }: { processorOptions: ProcessorOptions }) {
    super();
    this.#queue = new PlaybackQueue(Engine.for(processorOptions.model), sampleRate, (report) => this.report(report));
    this.#analyser = new PlaybackAnalyser(this.#queue, (packet) => this.send(packet));
  }

  protected configure({ jawOnly, hops }: ProcessorSettings): void {
    this.#analyser.jawOnly = jawOnly;
    this.#analyser.lead = hops;
  }

  protected override command(command: PlaybackCommand): void {
    this.#queue.clock = Math.max(this.#queue.clock, currentFrame);
    this.#queue.command(command);
  }

  protected render(_input: Float32Array[], output: Float32Array[]): void {
    this.#queue.clock = currentFrame;
    this.#analyser.advance(output[0].length);
    this.#queue.render(output[0], output[1]);
  }
}
