import { HOP_RATE } from '../analysis/evidence.js';
import { Packet, PacketKind } from '../analysis/packet.js';
import { BITE, CONTACT } from '../core/articulators.js';
import { FF, PP, VISEME_COUNT } from '../core/visemes.js';
import { Blender } from './blender.js';
import { SLACK } from './cadence.js';
import { SEALED } from './closure.js';
import { Frame, type FrameSink } from './frame.js';
import type { BlendMode } from './modes.js';
import { MouthMover } from './mouth-mover.js';
import type { BlendSettings } from './options.js';

const HOP = 1 / HOP_RATE;
/** A change of style in mid-speech is spread over ten hops. */
const STYLE_STEP = 0.1;
/** The most that speech changes a weight in a second. */
const FASTEST_WEIGHT = 50;

/** Copies values into the frame in the making, but not over a closure that no frame has shown yet. */
class ClosureKeeper {
  readonly #values: Float64Array;
  readonly #kept: Float64Array;
  readonly #shut: number;
  readonly #bite: number;
  #keeping = false;
  #shown = false;
  #sealed = false;

  constructor(values: Float64Array, kept: Float64Array, shut: number, bite: number) {
    this.#values = values;
    this.#kept = kept;
    this.#shut = shut;
    this.#bite = bite;
  }

  copy(halted: boolean): void {
    const closure = Math.max(this.#values[this.#shut], this.#values[this.#bite]);
    const tighter = closure >= Math.max(this.#kept[this.#shut], this.#kept[this.#bite]);
    this.#sealed = closure >= SEALED;
    if (halted) this.#keeping = false;
    if (!this.#keeping || (this.#sealed && tighter)) this.#kept.set(this.#values);
    if (!this.#sealed) this.#shown = false;
    else if (!this.#shown) this.#keeping = true;
  }

  frameSent(): void {
    this.#shown = this.#sealed;
    this.#keeping = false;
  }
}

/** Blends every packet, and yields frames at the update rate without losing a closure between two. */
export class FrameMaker {
  /** Whether frames keep to the `Cadence`. Otherwise they count from the first packet. */
  onCadence = false;
  readonly #blender: Blender;
  readonly #mover: MouthMover;
  readonly #send: FrameSink;
  readonly #frame = new Float64Array(Frame.size);
  readonly #sent = new Float64Array(VISEME_COUNT);
  readonly #visemes: ClosureKeeper;
  readonly #mouth: ClosureKeeper;
  #settings: BlendSettings;
  #interval: number;
  #due = Number.NEGATIVE_INFINITY;
  #lastTime = Number.NEGATIVE_INFINITY;

  constructor(settings: BlendSettings, mode: BlendMode, send: FrameSink) {
    this.#settings = settings;
    this.#blender = new Blender(settings, mode.visemes);
    this.#mover = new MouthMover(settings, mode.motion);
    this.#visemes = new ClosureKeeper(this.#blender.weights, this.#frame, PP, FF);
    this.#mouth = new ClosureKeeper(this.#mover.mouth, this.#frame.subarray(Frame.mouth), CONTACT, BITE);
    this.#interval = 1 / settings.updateRate;
    this.#send = send;
  }

  configure(settings: BlendSettings, mode: BlendMode): void {
    this.#settings = settings;
    this.#blender.configure(settings, mode.visemes);
    this.#mover.configure(settings, mode.motion);
  }

  push(packet: Float64Array): void {
    const blender = this.#blender;
    const frame = this.#frame;
    const time = packet[Packet.time];
    const step = blender.reach > 0 ? STYLE_STEP : 1;
    const crispness = frame[Frame.crispness] + (this.#settings.style === 'crisp' ? step : -step);
    blender.step(packet);
    this.#mover.step(packet, blender);
    this.#visemes.copy(packet[Packet.kind] === PacketKind.halt);
    this.#mouth.copy(packet[Packet.kind] === PacketKind.halt);
    frame[Frame.crispness] = Math.max(0, Math.min(1, crispness));
    frame[Frame.claim] = Math.max(0, Math.min(1, frame[Frame.claim] + (packet[Packet.line] > 0 ? 0.15 : -0.05)));

    // After a sleep the grid starts afresh. Each frame is made from the last packet at or before its time.
    const rate = this.#settings.updateRate;
    if (this.#due < time - SLACK) this.#due = this.onCadence ? Math.ceil((time - SLACK) * rate) / rate : time;
    // A line that was cut off takes back what it sent ahead.
    if (time < this.#lastTime + SLACK)
      this.#due -= this.#interval * Math.floor((this.#due - time + SLACK) / this.#interval);
    this.#lastTime = time;
    if (this.#due > time + HOP - SLACK) return;
    // What changed in a long interval would pop in a short tween, so a higher rate waits for a calm moment.
    let change = 0;
    for (let v = 0; v < VISEME_COUNT; v++) {
      change = Math.max(change, Math.abs(frame[v] - this.#sent[v]));
      this.#sent[v] = frame[v];
    }
    this.#interval = Math.max(1 / rate, Math.min(this.#interval, change / FASTEST_WEIGHT));
    if (this.onCadence) {
      const late = Math.ceil((this.#due + this.#interval - SLACK) * rate) / rate - this.#due - this.#interval;
      if (Math.abs(late) > 1e-6) this.#interval += late;
    }
    frame[Frame.level] = blender.level;
    frame[Frame.speaking] = blender.speaking ? 1 : 0;
    frame[Frame.time] = this.#due;
    frame[Frame.interval] = this.#interval;
    frame[Frame.analysedAt] = packet[Packet.sentAt];
    frame[Frame.busyMs] = packet[Packet.busyMs];
    this.#due += this.#interval;
    this.#visemes.frameSent();
    this.#mouth.frameSent();
    this.#send(frame);
  }
}
