import { HOP_RATE } from '../../analysis/evidence.js';
import { lookAheadOf, modeAt } from '../../blend/options.js';
import { checkRange } from '../../core/checks.js';
import { LipSyncError } from '../../core/errors.js';
import type { InputState } from '../../threads/protocol.js';
import { Pipeline } from '../pipeline.js';
import type { ConnectOptions, Microphone, MicrophoneOptions, Source, Status } from '../types.js';
import type { VoiceHost, VoiceMode } from '../voice-mode.js';
import { closeMicrophone, openMicrophone } from './microphone.js';
import { tapSource } from './sources.js';
import { type Tap, unplug } from './tap.js';

const checkDelay = ({ delayMs }: ConnectOptions) =>
  delayMs === undefined ? undefined : checkRange('delayMs', delayMs, 0, 200) / 1000;

/** A voice's listening mode: one source at a time. */
export class Listening implements VoiceMode {
  readonly mode = 'listening';
  pipeline: Pipeline | undefined;
  readonly #host: VoiceHost;
  #tap: Tap | undefined;
  #microphone: Microphone | undefined;
  #delayNode: DelayNode | undefined;
  /** Seconds by which we hold the sound back. */
  #delay = 0;
  #audible = false;
  #input: InputState | undefined;
  /** Counts changes of source, so that a microphone that opens too late is not used. */
  #turn = 0;
  #closed = false;

  constructor(host: VoiceHost) {
    this.#host = host;
  }

  get busy(): boolean {
    return this.#input === 'sound';
  }

  get status(): Status {
    if (!this.#tap) return 'no-input';
    if (this.#tap.ended()) return 'track-ended';
    if (this.#input === 'sound') return 'active';
    return this.#input === 'silent' || (this.#input === 'none' && this.#tap.isStream) ? 'input-silent' : 'no-input';
  }

  get lookAheadMs(): number {
    return (1000 * this.#hops) / HOP_RATE;
  }

  /** As much as the sound's delay pays for, once the hop itself and the tween have had their share. */
  get #hops(): number {
    const spare = Math.floor((this.#delay - 1 / this.#host.settings.blend.updateRate) * HOP_RATE + 1e-6) - 2;
    return Math.max(lookAheadOf(this.#host.settings.blend), spare);
  }

  async useMicrophone(options: MicrophoneOptions): Promise<Microphone> {
    checkDelay(options);
    const turn = ++this.#turn;
    const microphone = await openMicrophone(options);
    try {
      if (this.#closed)
        throw new LipSyncError('disposed', 'dispose() came before the microphone opened, so it was closed again.');
      if (turn !== this.#turn)
        throw new LipSyncError(
          'invalid-source',
          'The source was changed before the microphone opened, so it was closed again.',
        );
      this.connect(microphone.stream, { delayMs: options.delayMs });
    } catch (error) {
      closeMicrophone(microphone);
      throw error;
    }
    this.#microphone = microphone;
    return microphone;
  }

  connect(source: Source, options: ConnectOptions): void {
    const { context, output, onError } = this.#host;
    const delay = checkDelay(options);
    // Tapped first, so that a refused source leaves the current one connected.
    const tap = tapSource(context, source, { audible: options.audible ?? true, onError });
    const kept =
      this.#microphone?.stream.getTracks().some((track) => track === source) || this.#microphone?.stream === source;
    this.disconnect(kept);
    this.#tap = tap;
    this.#delay = delay ?? 0;
    this.#audible = options.audible ?? (tap.audible || delay !== undefined);
    if (delay !== undefined) {
      tap.takeOver?.();
      this.#delayNode = context.createDelay(1);
      // A whole number of samples, or the node would interpolate and dull the sound.
      this.#delayNode.delayTime.value = Math.round(delay * context.sampleRate) / context.sampleRate;
      tap.node.connect(this.#delayNode).connect(output);
    }
    this.#plug(tap);
  }

  disconnect(keepMicrophone = false): void {
    const tap = this.#tap;
    this.#turn++;
    this.#unplug();
    if (tap && this.#delayNode) unplug(tap.node, this.#delayNode);
    this.#delayNode?.disconnect();
    tap?.close();
    this.#tap = this.#delayNode = undefined;
    if (keepMicrophone) return;
    closeMicrophone(this.#microphone);
    this.#microphone = undefined;
  }

  refresh(): void {
    this.#tap?.refresh?.();
  }

  follow(): void {
    if (!this.pipeline) return;
    const { clock, settings } = this.#host;
    // The analysis is late already, so only a sound that is heard later still makes the mouth wait.
    const lag = (this.#hops + 2) / HOP_RATE + 1 / settings.blend.updateRate;
    const wait = this.#audible ? Math.max(0, this.#delay + clock.latency - lag) : 0;
    this.pipeline.wantedDelay = Math.max(0, wait + settings.offset);
    this.pipeline.follow();
  }

  rebuild(): void {
    this.#unplug();
    this.pipeline?.close();
    this.pipeline = this.#input = undefined;
    if (this.#tap) this.#plug(this.#tap);
  }

  close(): void {
    this.#closed = true;
    this.disconnect();
    this.pipeline?.close();
  }

  #plug(tap: Tap): void {
    const host = this.#host;
    this.pipeline?.configure();
    this.pipeline ??= new Pipeline(host, 'listening', {
      settings: () => ({
        blend: host.settings.blend,
        mode: modeAt(this.#hops),
        onCadence: true,
        jawOnly: host.settings.tier === 'jaw',
        hops: this.#hops,
        tracing: host.tracing,
      }),
      onReport: (report) => {
        if (report.type === 'input') this.#input = report.state;
        host.onChange();
      },
      onFrame: (frame) => host.onFrame(this, frame),
      onCrash: () => host.onCrash(this),
    });
    tap.node.connect(this.pipeline.node, 0, this.pipeline.slot);
  }

  #unplug(): void {
    if (this.#tap && this.pipeline) unplug(this.#tap.node, this.pipeline.node, this.pipeline.slot);
  }
}
