import { Downmix } from '../../analysis/downmix.js';
import { byteLengthOf } from '../../audio/chunks.js';
import { createDecoder } from '../../audio/decoder.js';
import type { AudioChunk, DecodedAudio } from '../../audio/types.js';
import { checkRange } from '../../core/checks.js';
import { asOurs, LipSyncError } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import type { Milliseconds, Seconds } from '../../core/units.js';
import type { Puller } from '../../io/streams.js';
import { toVisemeSpans } from '../../phonemes/spans.js';
import type { Alphabet, TimedPhoneme, VisemeSpan } from '../../phonemes/types.js';
import { Captions } from '../../phonemes/words.js';
import type { LineReport, PlaybackCommand } from '../../threads/protocol.js';
import { Emitter } from '../emitter.js';
import { ChunkFeed } from './chunk-feed.js';
import { openChunks, type Piece } from './clips.js';
import type { ChunkSource, FailOptions, Line, LineEvents, LineResult, SpeakOptions } from './line-types.js';

/** What a line needs of its voice. */
export interface LineHost {
  post(command: PlaybackCommand, transferred?: Transferable[]): void;
  /** Adds to a line's spans, or without any, forgets them. */
  setSpans(line: number, spans?: VisemeSpan[]): void;
  /** The context time that is being heard. */
  heard(): number;
  queuedSamples(): number;
  onSettled(line: SpokenLine): void;
}

/** Unplayed samples in all lines of one voice: 256 MB, or 44 minutes of mono at 24 kHz. */
const MAX_QUEUED_SAMPLES = 64e6;
/** A pipe reads this many seconds ahead of playback. */
const PIPE_AHEAD = 15;
const BYTES_PER_SAMPLE: Readonly<Record<string, number>> = { float32: 4, mulaw: 1, alaw: 1 };

/**
 * A line is `open` for audio until `end()`, `flushing` while the rest is decoded, and `complete` once the worklet has
 * it all. A cancel or a failure makes it `cancelled` from any of those.
 */
type Intake = 'open' | 'flushing' | 'complete' | 'cancelled';

/** What the listener hears of it. `held` is a stall or a pause. */
type Playback = 'waiting' | 'playing' | 'held' | 'over';

const playsAfter = (event: LineReport['event'] | undefined) =>
  event === 'start' || event === 'resume' || event === 'unpause';

/** A line with no time-out is only warned about, as its owner may mean to keep it open. */
const WARN_AFTER_MS = 30_000;
/** The clock may be off by this many seconds. */
const CLOCK_DOUBT = 0.03;

const BROKE = "The audio's source broke: ";

export class SpokenLine implements Line {
  readonly id: number;
  readonly cushionMs: Milliseconds;
  readonly done: Promise<LineResult>;
  /** The worklet's latest report, which comes a little before it is heard. */
  reported: LineReport['event'] | undefined;

  readonly #host: LineHost;
  readonly #feed: ChunkFeed;
  readonly #bytesPerSample: number;
  readonly #timeoutMs: Milliseconds;
  readonly #events = new Emitter<LineEvents>(['start', 'stall', 'resume', 'end', 'warning']);
  #captions = new Captions();
  #resolve!: (result: LineResult) => void;
  #intake: Intake = 'open';
  #playback: Playback = 'waiting';
  #error: LipSyncError | undefined;
  /** What was sent to the worklet, and the samples in each second of it. */
  #sent: Seconds = 0;
  #samplesPerSecond = 0;
  #lastPhonemeAt = 0;
  /** The last report that was heard. */
  #mark = { time: 0, played: 0 };
  /** Where playback ran dry, while the worklet's report of that is still on its way. */
  #dryAt: Seconds = Number.POSITIVE_INFINITY;
  #playedMs = 0;
  #starvedMs = 0;

  constructor(id: number, options: SpeakOptions, host: LineHost) {
    this.id = id;
    this.#host = host;
    this.cushionMs = checkRange('cushionMs', options.cushionMs ?? 30, 0, 500);
    this.#timeoutMs = checkRange('timeoutMs', options.timeoutMs ?? Infinity, 250, Infinity);
    this.#bytesPerSample = BYTES_PER_SAMPLE[options.encoding ?? ''] ?? 2;
    const decoder = createDecoder(options, (audio) => this.#send(audio));
    this.#feed = new ChunkFeed(decoder, (error) => this.fail(error));
    this.done = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  get sounding(): boolean {
    return playsAfter(this.reported);
  }

  get #stopped(): boolean {
    return this.#intake === 'cancelled' || this.#playback === 'over';
  }

  /** Where playback would be by the clock, if it never ran dry. */
  get #position(): Seconds {
    return this.#mark.played + (this.#playback === 'playing' ? Math.max(0, this.#host.heard() - this.#mark.time) : 0);
  }

  get playedMs(): number {
    const now = Math.floor(1000 * Math.min(this.#sent, this.#dryAt, this.#position) + 1e-6);
    this.#playedMs = Math.max(this.#playedMs, now);
    return this.#playedMs;
  }

  get queuedSamples(): number {
    if (this.#stopped) return 0;
    return (this.#sent - this.playedMs / 1000) * this.#samplesPerSecond + this.#feed.waiting / this.#bytesPerSample;
  }

  on<K extends keyof LineEvents>(event: K, listener: (detail: LineEvents[K]) => void): () => void {
    return this.#events.on(event, listener);
  }

  write(chunk: AudioChunk): void {
    if (this.#intake === 'flushing' || this.#intake === 'complete') {
      throw new LipSyncError('line-ended', 'write() came after end(). Open a new line with speak().');
    }
    if (this.#stopped) return;
    if (byteLengthOf(chunk) > 0) this.#starvedMs = 0;
    this.#checkRoom(byteLengthOf(chunk) / this.#bytesPerSample);
    this.#failing(() => this.#feed.write(chunk));
  }

  end(): void {
    if (this.#intake !== 'open' || this.#stopped) return;
    this.#intake = 'flushing';
    this.#failing(() =>
      this.#feed.end(() => {
        if (this.#stopped) return;
        this.#intake = 'complete';
        this.#host.post({ type: 'end', line: this.id });
        this.#checkTimes();
      }),
    );
  }

  async pipe(source: ChunkSource): Promise<LineResult> {
    const result = await this.pull(() => openChunks(source));
    if (result.error) throw result.error;
    return result;
  }

  /** Reads a source to its end, with back-pressure. A fault fails the line. */
  pull(open: () => Puller<Piece>): Promise<LineResult> {
    const run = async () => {
      const puller = open();
      this.done.then(() => puller.stop()).catch(() => {});
      while (!this.#stopped) {
        const { done, value } = await puller.next();
        if (done) return this.end();
        if (typeof value === 'object' && value && 'channels' in value) this.#send(value);
        else this.write(value);
        await this.#feed.idle;
        while (!this.#stopped && this.#sent - this.playedMs / 1000 > PIPE_AHEAD) {
          await new Promise((resolve) => setTimeout(resolve, 200));
        }
      }
    };
    run().catch((error) => this.fail(asOurs(error, 'fetch-failed', BROKE)));
    return this.done;
  }

  cancel(): void {
    if (this.#stopped) return;
    this.#intake = 'cancelled';
    this.#feed.abort();
    this.#host.post({ type: 'cancel', line: this.id });
  }

  fail(error: unknown, { playOut }: FailOptions = {}): void {
    if (this.#stopped) return;
    this.#error ??= asOurs(error, 'provider-error', BROKE);
    try {
      if (playOut && (this.#sent > 0 || this.#feed.busy)) this.end();
      else this.cancel();
    } catch {
      // The audio was cut in a bad place, which has stopped the line. The first error says why.
    }
  }

  /** Counts `ms` of this line's turn. They are counted, not timed, so a stalled page raises no alarm. */
  takeTurn(ms: Milliseconds, holdsUpOthers: boolean): void {
    const before = this.#intake === 'open' && this.#playback !== 'playing' ? this.#starvedMs : -ms;
    this.#starvedMs = before + ms;
    if (before >= this.#timeoutMs) {
      const cure = 'Check the connection, end() each line, or raise timeoutMs.';
      this.fail(new LipSyncError('provider-error', `The line got no audio for ${this.#timeoutMs / 1000} s. ${cure}`));
    } else if (holdsUpOthers && this.#timeoutMs === Infinity && before >= WARN_AFTER_MS) {
      this.#starvedMs = Number.NEGATIVE_INFINITY;
      const message = `The line has had no audio for ${WARN_AFTER_MS / 1000} s and holds up others. End it, or set timeoutMs.`;
      this.#events.emit('warning', new LipSyncError('provider-error', message));
    }
  }

  addPhonemes(phonemes: readonly TimedPhoneme[], alphabet: Alphabet): string[] {
    if (this.#stopped) return [];
    const { spans, unknown } = toVisemeSpans(phonemes, alphabet);
    this.#host.setSpans(this.id, spans);
    this.#lastPhonemeAt = Math.max(this.#lastPhonemeAt, spans.at(-1)?.start ?? 0);
    if (unknown.length > 0)
      this.#warn(
        `These are not ${alphabet} symbols, so the sound alone shapes them: ${unknown.join(' ')}. Check the alphabet.`,
      );
    this.#checkTimes();
    return unknown;
  }

  addWords(words: readonly TimedWord[]): void {
    if (!this.#stopped) this.#captions.addWords(words);
    this.#checkTimes();
  }

  addCharacters(characters: readonly TimedWord[]): void {
    if (!this.#stopped) this.#captions.addCharacters(characters);
    this.#checkTimes();
  }

  wordAt({ time }: { time: Seconds }): TimedWord | undefined {
    if (this.#playback === 'waiting' || this.#stopped || this.#captions.end === 0) return undefined;
    return this.#captions.at(this.#mark.played + (this.#playback === 'playing' ? time - this.#mark.time : 0));
  }

  /** Takes a report of the worklet's when it is heard. */
  hear(report: LineReport): void {
    if (this.#playback === 'over') return;
    const { event } = report;
    this.#mark = report;
    if (report.played >= this.#dryAt - CLOCK_DOUBT) this.#dryAt = Number.POSITIVE_INFINITY;
    if (event === 'finished' || event === 'cancelled') {
      this.#settle(event);
      return;
    }
    this.#playback = playsAfter(event) ? 'playing' : 'held';
    if (event !== 'pause' && event !== 'unpause') this.#events.emit(event, undefined);
  }

  /** Ends the line where it stands, when the worklet is gone. */
  abandon(error?: LipSyncError): void {
    if (this.#playback === 'over') return;
    this.#error ??= error;
    this.#mark = { time: 0, played: this.playedMs / 1000 };
    this.cancel();
    this.#settle('cancelled');
  }

  #settle(reason: 'finished' | 'cancelled'): void {
    const error = this.#error;
    const started = this.#playback !== 'waiting';
    this.#playback = 'over';
    const result: LineResult = {
      playedMs: this.playedMs,
      started,
      ...(error ? { reason: 'failed', error } : { reason }),
    };
    this.#host.setSpans(this.id);
    this.#resolve(result);
    this.#host.onSettled(this);
    this.#events.emit('end', result);
  }

  #send({ channels, sampleRate }: DecodedAudio): void {
    const { length } = channels[0];
    if (this.#stopped || length === 0) return;
    this.#checkRoom(0);
    let sent = channels;
    if (channels.length > 2) {
      sent = [new Float32Array(length)];
      new Downmix().write(channels, 0, length, sent[0], 0);
    }
    // After the page has been blocked, new audio can come before the report of the stall.
    if (this.#position > this.#sent + CLOCK_DOUBT) this.#dryAt = Math.min(this.#dryAt, this.#sent);
    this.#sent += length / sampleRate;
    this.#samplesPerSecond = sampleRate * sent.length;
    this.#host.post(
      { type: 'audio', line: this.id, channels: sent, sampleRate },
      sent.map(({ buffer }) => buffer as ArrayBuffer),
    );
  }

  #checkRoom(samples: number): void {
    if (this.#host.queuedSamples() + samples <= MAX_QUEUED_SAMPLES) return;
    const cure = 'Use pipe(), which waits for playback, or write the rest later.';
    const message = `The queue holds at most ${MAX_QUEUED_SAMPLES / 1e6} million unplayed samples. ${cure}`;
    throw new LipSyncError('limit-exceeded', message);
  }

  #failing(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  /** Times that run far past the audio would freeze the mouth on their first shape, so they are dropped. */
  #checkTimes(): void {
    const latest = Math.max(this.#lastPhonemeAt, this.#captions.end);
    if (this.#intake !== 'complete' || this.#stopped || latest <= 2 * this.#sent + 2) return;
    this.#host.setSpans(this.id);
    this.#captions = new Captions();
    this.#lastPhonemeAt = 0;
    this.#warn(
      `Times run to ${latest} but the audio lasts ${this.#sent.toFixed(2)} s, so they are ignored. Give seconds, not milliseconds or samples.`,
    );
  }

  #warn(message: string): void {
    this.#events.emit('warning', new LipSyncError('invalid-timing', message));
  }
}
