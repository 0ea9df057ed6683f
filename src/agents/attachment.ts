import { asOurs, LipSyncError } from '../core/errors.js';
import type { ConversationState } from '../face/conversation.js';
import type { Line, SpeakOptions } from '../live/speak/line-types.js';
import type { LipSync, Source } from '../live/types.js';
import { cancelAll, type TimeoutOptions } from '../tts/shared.js';
import { TurnTaking } from './turn-taking.js';

/** What an adapter needs of `createLipSync()`'s result. */
export type AgentVoice = Pick<LipSync, 'connect' | 'disconnect' | 'speak' | 'interrupt' | 'on' | 'status'>;

export interface AgentOptions extends TimeoutOptions {
  /** A face from `createFace()`, whose `state` is to follow the conversation. */
  face?: { state: ConversationState } | undefined;
  onState?: ((state: ConversationState) => void) | undefined;
  /** Hears of a reply that failed, and of a voice that cannot be found. Default: `console.error`. */
  onError?: ((error: LipSyncError) => void) | undefined;
}

export interface TrackAgentOptions extends AgentOptions {
  /** Plays the agent's WebRTC track too, for an app that does not. Default false. */
  play?: boolean | undefined;
}

/** A voice's tie to an agent's session. */
export interface AgentLink {
  readonly state: ConversationState;
  /** Lets go of the session and of the voice, and leaves both running. */
  dispose(): void;
}

/** The `on` and `off` of an SDK's event emitter, whatever its events are. */
export interface Emitting {
  on(event: never, listener: never): unknown;
  off(event: never, listener: never): unknown;
}

/** An SDK, for messages. */
export interface Sdk {
  /** As in "a Room of livekit-client". */
  readonly takes: string;
  readonly tested: string;
}

export const hasMethods = (value: unknown, ...names: string[]): boolean =>
  names.every((name) => typeof Object(value)[name] === 'function');

/** The object is never shown, as it may hold a key. */
export function wrongObject({ takes, tested }: Sdk, given: unknown): LipSyncError {
  const hint = hasMethods(given, 'then') ? ' This is a promise: await it first.' : '';
  return new LipSyncError('invalid-source', `Pass ${takes}.${hint} Tested with ${tested}.`);
}

export const wrongVersion = ({ tested }: Sdk, lack: string): LipSyncError =>
  new LipSyncError('unsupported-version', `This version of the SDK ${lack}. Use ${tested}, or update lipstream.`);

/** How long a track goes on sounding after its sender was cut off, and at most how many times that on a bad line. */
const TAIL_MS = 300;
const MAX_TAILS = 5;

/** A voice and a session each have one link, so that adding a face twice never plays a reply twice. */
const links = new WeakMap<object, AgentLink>();

/** All that an adapter does to a session and a voice, kept so that it can be undone. */
export class Attachment implements AgentLink {
  readonly turns: TurnTaking;
  readonly #lips: AgentVoice;
  readonly #options: AgentOptions;
  readonly #lines = new Set<Line>();
  readonly #undo: (() => void)[] = [];
  #source: Source | undefined;
  #stopPlaying: (() => void) | undefined;
  #endCut: (() => void) | undefined;
  #lastError: LipSyncError | undefined;
  #disposed = false;

  constructor(lips: AgentVoice, session: object | undefined, options: AgentOptions) {
    if (!hasMethods(lips, 'connect', 'speak', 'on')) {
      throw new LipSyncError('invalid-option', 'The first argument must be what `await createLipSync()` gives.');
    }
    this.#lips = lips;
    this.#options = options;
    this.turns = new TurnTaking((state) => {
      if (options.face) options.face.state = state;
      options.onState?.(state);
    });
    this.#undo.push(
      lips.on('speechstart', () => this.turns.agent(true)),
      lips.on('speechend', () => this.turns.agent(false)),
      lips.on('status', (status) => status === 'disposed' && this.dispose()),
    );
    for (const owner of session ? [lips, session] : [lips]) {
      links.get(owner)?.dispose();
      links.set(owner, this);
    }
  }

  get state(): ConversationState {
    return this.turns.state;
  }

  onDispose(undo: () => void): void {
    this.#undo.push(undo);
  }

  on<Details extends unknown[]>(emitter: Emitting, event: string, listener: (...details: Details) => void): void {
    // A fault of ours must not break the SDK's own handling of its event.
    const guarded = (...details: Details) => this.guard(() => listener(...details));
    emitter.on(event as never, guarded as never);
    this.#undo.push(() => emitter.off(event as never, guarded as never));
  }

  replace<Owner extends object, Key extends keyof Owner>(owner: Owner, key: Key, value: Owner[Key]): void {
    const before = Object.getOwnPropertyDescriptor(owner, key);
    owner[key] = value;
    this.#undo.push(() => (before ? Object.defineProperty(owner, key, before) : delete owner[key]));
  }

  guard(step: () => void): void {
    try {
      if (!this.#disposed) step();
    } catch (error) {
      this.report(asOurs(error, 'provider-error'));
    }
  }

  /** One fault may fail several lines, and is told once. */
  readonly report = (error: LipSyncError): void => {
    if (error === this.#lastError) return;
    this.#lastError = error;
    (this.#options.onError ?? console.error)(error);
  };

  /** Moves the mouth to `source`, or with none, stops. `play` makes it heard, and returns how to stop that. */
  listenTo(source: Source | undefined, play?: () => () => void): void {
    if (source === this.#source) return;
    this.#source = source;
    this.#stopPlaying?.();
    this.#stopPlaying = source && play?.();
    if (source) this.#lips.connect(source, { audible: true });
    else if (this.#lips.status !== 'disposed') this.#lips.disconnect();
  }

  speak(format: SpeakOptions): Line {
    const line = this.#lips.speak(format);
    this.#lines.add(line);
    void line.done.then(({ error }) => {
      this.#lines.delete(line);
      if (error) this.report(error);
    });
    return line;
  }

  /**
   * The service has cut the agent off. Neither the ear nor the mouth waits for what is still on its way.
   * `willResume` is for an adapter that hears when the agent speaks again, so the track may stay off while the user talks.
   */
  cutOff({ willResume = false } = {}): void {
    const source = this.#source;
    if (!source) return;
    this.#lips.interrupt();
    if (!('enabled' in source && source.enabled)) return;
    this.resume();
    source.enabled = false;
    let tails = 0;
    const timer = setInterval(() => {
      // While the user talks, there is no next reply to miss.
      const mayWait = this.state === 'listening' && (willResume || ++tails < MAX_TAILS);
      if (!mayWait) this.resume();
    }, TAIL_MS);
    this.#endCut = () => {
      clearInterval(timer);
      source.enabled = true;
    };
  }

  /** Gives back a track that was cut off. */
  resume(): void {
    this.#endCut?.();
    this.#endCut = undefined;
  }

  /** Stops every line that was opened through `speak`. */
  hush(): void {
    void cancelAll(this.#lines);
  }

  readonly dispose = (): void => {
    if (this.#disposed) return;
    this.#disposed = true;
    for (const undo of this.#undo.reverse()) undo();
    this.hush();
    this.resume();
    this.listenTo(undefined);
    this.turns.rest();
  };
}

/** The far side's voice on a call. Receivers never carry the microphone. */
export const remoteAudioOf = (peer: RTCPeerConnection | null | undefined): MediaStreamTrack | undefined =>
  peer?.getReceivers().find(({ track }) => track.kind === 'audio' && track.readyState === 'live')?.track;
