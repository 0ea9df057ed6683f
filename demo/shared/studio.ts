import type { AudioFormat } from 'lipstream';
import type { Emotion } from 'lipstream/face';

/** Whether these pages were built to be served by `lipstream studio`. */
export const IN_STUDIO = import.meta.env.MODE === 'studio';

const RETRY_MS = 500;

export interface StudioState {
  readonly settings: Record<string, unknown>;
  /** The number of this page's last change that `settings` includes. */
  readonly lastChange: number;
  /** An emotion that stands in for the saved one for a while. */
  readonly passing?: Emotion | 'neutral';
  readonly overlays: number;
  readonly hasKey: boolean;
  /** Why the settings are not being saved. */
  readonly problem?: string;
}

export interface PostedLine {
  readonly id: string;
  readonly format: AudioFormat;
  readonly isWholeFile: boolean;
  /** True for one page only. The others move their lips in silence. */
  readonly isHeard: boolean;
  readonly text?: string;
  readonly emotion?: Emotion | 'neutral';
}

interface Incoming {
  open: undefined;
  close: undefined;
  ping: object;
  state: StudioState;
  line: PostedLine;
  stop: object;
  problem: { readonly problem: string };
}

type Outgoing =
  | { type: 'pong' }
  | { type: 'sound'; canPlay: boolean }
  | { type: 'change'; number: number; patch: object }
  | { type: 'key'; key: string }
  | { type: 'start'; id: string }
  | { type: 'end'; id: string; playedMs: number; error: string | undefined };

export const socketAddress = (path: string): string => `ws://${location.host}/api/${path}`;

/** This page's connection to the command, which it takes up again after a restart. src/cli/studio is the other end. */
export class Studio {
  /** What the command said last. */
  state: StudioState | undefined;
  readonly #events = new EventTarget();
  readonly #role: string;
  #socket: WebSocket | undefined;

  constructor(role: 'obs' | 'overlay' | 'stage') {
    this.#role = role;
    this.on('ping', () => this.send({ type: 'pong' }));
    this.on('state', (state) => {
      this.state = state;
    });
    this.#connect();
  }

  on<Type extends keyof Incoming>(type: Type, listener: (message: Incoming[Type]) => void): void {
    this.#events.addEventListener(type, (event) => listener((event as CustomEvent).detail));
  }

  /** Does nothing while the command is away. */
  send(message: Outgoing): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #connect(): void {
    const emit = (type: string, detail?: object) => this.#events.dispatchEvent(new CustomEvent(type, { detail }));
    this.#socket = new WebSocket(socketAddress(`page?role=${this.#role}`));
    this.#socket.onopen = () => emit('open');
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      emit(message.type, message);
    };
    this.#socket.onclose = () => {
      emit('close');
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }
}

/** Calls the command's API. What it refuses is thrown, with its reason. */
export async function callStudio(path: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, request).catch((cause) => {
    throw new Error('The studio has stopped. Run “lipstream studio” again.', { cause });
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}
