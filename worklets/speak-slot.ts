import { QUANTUM } from '../src/analysis/evidence.js';
import type { PlaybackCommand, ProcessorSettings } from '../src/threads/protocol.js';
import { PlaybackAnalyser } from './playback-analyser.js';
import { PlaybackQueue } from './playback-queue.js';
import { Slot } from './slot.js';

/** Plays lines on one output. */
export class SpeakSlot extends Slot {
  readonly #queue = new PlaybackQueue(this.host.engine, sampleRate, (report) =>
    this.host.report(this.pipeline, report),
  );
  readonly #analyser = new PlaybackAnalyser(this.#queue, this.index, (packet) => {
    this.write(packet);
    this.host.post.mustFlush = true;
  });

  configure({ jawOnly, hops }: ProcessorSettings): void {
    this.#analyser.jawOnly = jawOnly;
    this.#analyser.lead = hops;
  }

  override command(command: PlaybackCommand): void {
    const queue = this.#queue;
    const [playing] = queue.lines;
    queue.clock = Math.max(this.host.clock + QUANTUM, currentFrame);
    queue.command(command);
    if (queue.lines[0] !== playing || command.type === 'pause') this.#analyser.takeBack();
  }

  render(_inputs: Float32Array[][], outputs: Float32Array[][]): void {
    const output = outputs[this.index];
    // Chromium gives an output no channels until its connection has reached this thread.
    if (output.length === 0) return;
    this.#queue.clock = this.host.clock;
    this.#analyser.advance(QUANTUM);
    this.#queue.render(output[0], output[1]);
  }
}
