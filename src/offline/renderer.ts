import { Analyser } from '../analysis/analyser.js';
import { Engine } from '../analysis/engine.js';
import { FORESIGHT, FULL_LOOK_AHEAD, HOP_RATE, LEVEL, MOMENT, WINDOW, writeSilence } from '../analysis/evidence.js';
import { Listener } from '../analysis/listener.js';
import type { Model } from '../analysis/model.js';
import { createPacket, Packet } from '../analysis/packet.js';
import { Frame } from '../blend/frame.js';
import { FrameMaker } from '../blend/frame-maker.js';
import { leadHops } from '../blend/lead.js';
import { MODES } from '../blend/modes.js';
import { type BlendSettings, lookAheadOf, modeAt } from '../blend/options.js';
import { PhonemeEvidence } from '../blend/phoneme-evidence.js';
import { Timeline } from '../blend/timeline.js';
import { ARTICULATOR_COUNT } from '../core/articulators.js';
import { createRestPose, type FullPose, finishPose } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { SIL, VISEME_COUNT } from '../core/visemes.js';
import type { VisemeSpan } from '../phonemes/types.js';

export interface RendererOptions {
  model: Model;
  /** Without one there is no audio, and `end()` renders `spans` alone. */
  sampleRate?: number | undefined;
  /** Show what listening would: the pose at time t uses no sample after t. */
  live?: boolean | undefined;
  settings: BlendSettings;
  spans?: readonly VisemeSpan[] | undefined;
  /** Poses per second. Default 100. */
  fps?: number | undefined;
  /** Called in order, from time 0 to the end of the audio, with a reused pose. */
  onPose(pose: FullPose, time: Seconds): void;
}

/** The level given to phonemes that come with no audio. */
const SCRIPTED_DB = -20;
/** With no audio to end it: how long a last phoneme lasts, and the time left to ease to rest. */
const LAST_PHONEME = 0.1;
const TAIL = 0.3;

/** Runs the worklet's, the worker's and the page's classes in a row, with no clock but the samples. */
export class Renderer {
  readonly #options: RendererOptions;
  readonly #timeline = new Timeline();
  readonly #frames: FrameMaker;
  readonly #phonemes: PhonemeEvidence;
  readonly #listener: Listener | undefined;
  readonly #analyser: Analyser | undefined;
  readonly #packet = createPacket();
  readonly #pose = createRestPose();
  #moment = -FORESIGHT;
  #poses = 0;
  #samples = 0;
  /** Seconds of input so far. */
  #duration = 0;

  constructor(options: RendererOptions) {
    const { model, sampleRate, live, settings, spans = [] } = options;
    const closed = (span: VisemeSpan) =>
      span.end < Number.POSITIVE_INFINITY ? span : { ...span, end: span.start + LAST_PHONEME };
    this.#options = options;
    this.#phonemes = new PhonemeEvidence(sampleRate ? spans : spans.map(closed));
    const lookAhead = live && sampleRate ? lookAheadOf(settings) : FULL_LOOK_AHEAD;
    this.#frames = new FrameMaker(settings, MODES[modeAt(lookAhead)], (frame) => {
      this.#showUpTo(frame[Frame.time]);
      this.#timeline.push(frame);
    });
    if (!sampleRate) this.#duration = spans.reduce((end, span) => Math.max(end, closed(span).end + TAIL), 0);
    else if (live) this.#listener = new Listener(Engine.for(model), sampleRate, (packet) => this.#frames.push(packet));
    else this.#analyser = new Analyser(Engine.for(model), sampleRate);
    if (this.#listener) this.#listener.lookAhead = lookAhead;
  }

  push(channels: readonly Float32Array[]): void {
    const length = channels[0]?.length ?? 0;
    this.#samples += length;
    this.#duration = this.#samples / (this.#options.sampleRate as number);
    this.#listener?.push(channels, length);
    this.#analyse(channels, length);
  }

  end(): void {
    const { sampleRate, settings } = this.#options;
    const hopsLeft = FULL_LOOK_AHEAD + leadHops(settings.updateRate) + 1;
    if (sampleRate) this.#analyse([], Math.ceil((hopsLeft * sampleRate) / HOP_RATE));
    else while (this.#moment < this.#duration * HOP_RATE + hopsLeft) this.#blendNext();
    this.#showUpTo(this.#duration);
  }

  #analyse(channels: readonly Float32Array[], length: number): void {
    const analyser = this.#analyser;
    for (let at = 0; analyser && at < length; ) {
      at = analyser.push(channels, at, length);
      while (this.#moment + FULL_LOOK_AHEAD < analyser.tape.length) this.#blendNext();
    }
  }

  #blendNext(): void {
    const packet = this.#packet;
    const tape = this.#analyser?.tape;
    packet[Packet.time] = (this.#moment - leadHops(this.#options.settings.updateRate)) / HOP_RATE;
    packet[Packet.moment] = this.#moment;
    packet[Packet.known] = tape ? tape.readWindow(this.#moment, packet, Packet.window) : WINDOW;
    packet[Packet.foresight] = 0;
    tape?.readForesight(this.#moment, packet, Packet.foresight);
    if (tape) this.#phonemes.fuse(packet);
    else this.#fillFromPhonemes();
    this.#moment++;
    this.#frames.push(packet);
  }

  #fillFromPhonemes(): void {
    const packet = this.#packet;
    for (let at = Packet.window; at < packet.length; at += MOMENT) writeSilence(packet, at);
    this.#phonemes.fuse(packet);
    packet[Packet.foresight] = Number(this.#phonemes.speaksAt(this.#moment + FORESIGHT));
    for (let at = Packet.window; at < packet.length; at += MOMENT) {
      if (packet[at + SIL] > 0.5) continue;
      packet[at + SIL] = 0;
      packet[at + LEVEL] = SCRIPTED_DB;
    }
  }

  #showUpTo(seconds: Seconds): void {
    const { fps = HOP_RATE, onPose } = this.#options;
    const timeline = this.#timeline;
    const pose = this.#pose;
    for (; this.#poses / fps <= Math.min(seconds, this.#duration) + 1e-9; this.#poses++) {
      timeline.time = this.#poses / fps;
      timeline.read();
      for (let v = 0; v < VISEME_COUNT; v++) pose.visemes[v] = timeline.values[v];
      for (let a = 0; a < ARTICULATOR_COUNT; a++) pose.mouth[a] = timeline.values[Frame.mouth + a];
      pose.coarticulation = 1 - timeline.values[Frame.crispness];
      finishPose(pose);
      pose.level = timeline.values[Frame.level];
      pose.speaking = timeline.values[Frame.speaking] > 0;
      onPose(pose, timeline.time);
    }
  }
}
