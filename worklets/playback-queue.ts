import type { Engine } from '../src/analysis/engine.js';
import type { LineReport, PlaybackCommand } from '../src/threads/protocol.js';
import { Declicker } from './declicker.js';
import { QueuedLine } from './queued-line.js';

/** Firefox hands over outputs that still hold the last quantum. */
function silence(left: Float32Array, right: Float32Array, from: number, to: number): void {
  if (from === to) return;
  left.fill(0, from, to);
  right.fill(0, from, to);
}

/** Plays a queue of lines, sample-exact across chunks and from one line to the next. */
export class PlaybackQueue {
  readonly sampleRate: number;
  readonly lines: QueuedLine[] = [];
  /** The audio clock's sample at the start of the next quantum. */
  clock = 0;
  paused = false;
  /** Whether the last sound was cut off by a cancel or a pause. */
  interrupted = false;

  readonly #engine: Engine;
  readonly #report: (report: LineReport) => void;
  readonly #declicker: Declicker;
  /** The last samples played, left and right. */
  readonly #last = new Float32Array(2);

  constructor(engine: Engine, sampleRate: number, report: (report: LineReport) => void) {
    this.#engine = engine;
    this.sampleRate = sampleRate;
    this.#report = report;
    this.#declicker = new Declicker(sampleRate);
  }

  command(command: PlaybackCommand): void {
    if (command.type === 'pause') {
      this.#pause(command.paused);
      return;
    }
    if (command.type === 'open') {
      const cushion = Math.round((command.cushionMs * this.sampleRate) / 1000);
      this.lines.push(new QueuedLine(command.line, cushion, this.#engine, this.sampleRate));
      return;
    }
    const line = this.lines.find(({ id }) => id === command.line);
    if (!line) return;
    if (command.type === 'audio') {
      line.append(command.channels, command.sampleRate);
      line.readyAt = Math.min(line.readyAt, this.clock + line.cushion);
    } else if (command.type === 'end') {
      line.ended = true;
      if (line.readyAt === Number.POSITIVE_INFINITY) line.readyAt = this.clock;
    } else {
      // Reported now, not after the fade, so that it is answered even while the context is suspended.
      if (line.state === 'playing' && !this.paused) this.#cutOff(line);
      this.lines.splice(this.lines.indexOf(line), 1);
      this.#tell(line, 'cancelled', 0);
    }
  }

  render(left: Float32Array, right: Float32Array): void {
    let at = 0;
    while (!this.paused && this.lines.length > 0) {
      const line = this.lines[0];
      if (line.readyAt >= this.clock + left.length) break;
      const from = line.readyAt > this.clock + at ? (line.readyAt - this.clock) | 0 : at;
      silence(left, right, at, from);
      at = line.render(left, right, from, left.length);
      if (at > from) this.#played(line, left, right, from, at);
      if (line.remaining > 0) {
        if (at < left.length) this.#starve(line, at);
        break;
      }
      this.lines.shift();
      this.#tell(line, 'finished', at);
    }
    silence(left, right, at, left.length);
    this.#declicker.mix(left, right);
    this.clock += left.length;
  }

  #played(line: QueuedLine, left: Float32Array, right: Float32Array, from: number, to: number): void {
    if (line.state === 'stalled') this.#declicker.fadeIn();
    if (line.state !== 'playing') this.#tell(line, line.state === 'waiting' ? 'start' : 'resume', from, to - from);
    line.state = 'playing';
    this.interrupted = false;
    this.#declicker.shape(left, right, from, to);
    this.#last[0] = left[to - 1];
    this.#last[1] = right[to - 1];
  }

  #starve(line: QueuedLine, at: number): void {
    line.readyAt = Number.POSITIVE_INFINITY;
    if (line.state !== 'playing') return;
    line.state = 'stalled';
    this.#declicker.left.fill(this.#last[0]);
    this.#declicker.right.fill(this.#last[1]);
    this.#declicker.fadeOut(at);
    this.#tell(line, 'stall', at);
  }

  #pause(paused: boolean): void {
    if (paused === this.paused) return;
    this.paused = paused;
    const [line] = this.lines;
    if (line?.state !== 'playing') return;
    if (paused) this.#cutOff(line);
    else this.#declicker.fadeIn();
    this.#tell(line, paused ? 'pause' : 'unpause', 0);
  }

  #cutOff(line: QueuedLine): void {
    const { left, right } = this.#declicker;
    const end = line.render(left, right, 0, left.length);
    left.fill(end > 0 ? left[end - 1] : this.#last[0], end);
    right.fill(end > 0 ? right[end - 1] : this.#last[1], end);
    this.#declicker.fadeOut(0);
    this.interrupted = true;
  }

  /** `at` is the sample of this quantum; `since` of the line's played samples come after it. */
  #tell(line: QueuedLine, event: LineReport['event'], at: number, since = 0): void {
    const rate = this.sampleRate;
    this.#report({
      type: 'line',
      line: line.id,
      event,
      time: (this.clock + at) / rate,
      played: (line.played - since) / rate,
    });
  }
}
