import { asOurs, LipSyncError, messageOf } from '../core/errors.js';
import type { Pose } from '../core/pose.js';
import type { Milliseconds } from '../core/units.js';
import type { Link, LinkOptions, LinkState } from './link.js';
import { loadWebSocket, MessageSocket } from './message-socket.js';

export interface SocketLinkOptions extends LinkOptions {
  /** Keeps trying until the other app is there. By default a first attempt that fails rejects. */
  wait?: boolean | undefined;
  /** Gives up connecting, or closes the link. */
  signal?: AbortSignal | undefined;
}

/** An error that another attempt would not cure. */
export class Refusal extends LipSyncError {
  constructor(message: string) {
    super('link-failed', message);
  }
}

/** One connection, ready for frames. */
export interface Session {
  send(pose: Pose): void;
  rest(): void;
}

export interface Protocol {
  readonly url: string;
  /** Called as soon as the connection is being opened. */
  start(socket: MessageSocket): Promise<Session>;
}

export const ANSWER_WAIT_MS = 10_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;

/** Connects, and from then on reconnects whenever the connection is lost. */
export async function openSocketLink(state: LinkState, protocol: Protocol, options: SocketLinkOptions): Promise<Link> {
  const { signal } = options;
  const Socket = await loadWebSocket();
  signal?.throwIfAborted();
  let socket: MessageSocket | undefined;
  let session: Session | undefined;
  let wake = () => {};

  async function end(status: 'closed' | 'failed'): Promise<void> {
    signal?.removeEventListener('abort', close);
    session?.rest();
    session = undefined;
    state.set(status);
    wake();
    await socket?.close();
  }
  const close = () => end('closed');
  signal?.addEventListener('abort', close);

  async function attempt(): Promise<void> {
    try {
      socket = new MessageSocket(new Socket(protocol.url));
    } catch (error) {
      throw new Refusal(`This page may not open ${protocol.url}: ${messageOf(error)}`);
    }
    const started = await protocol.start(socket);
    if (!state.ended) session = started;
  }

  async function connect(keepTrying: boolean): Promise<void> {
    for (let pause = FIRST_RETRY_MS; !state.ended; pause = Math.min(2 * pause, LAST_RETRY_MS)) {
      try {
        return await attempt();
      } catch (cause) {
        await socket?.close();
        if (state.ended) return;
        const error = asOurs(cause, 'link-failed');
        if (!keepTrying || error instanceof Refusal) {
          await end('failed');
          throw error;
        }
        state.set('connecting');
        state.report(error);
      }
      await sleep(pause);
    }
  }

  function sleep(ms: Milliseconds): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, state.ended ? 0 : ms);
      wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  async function stayConnected(): Promise<void> {
    while (!state.ended) {
      state.set('connected');
      await socket?.closed;
      session = undefined;
      state.set('connecting');
      await sleep(FIRST_RETRY_MS);
      await connect(true);
    }
  }

  await connect(options.wait ?? false);
  signal?.throwIfAborted();
  stayConnected().catch((error) => state.report(error));
  state.startSending((pose) => socket?.busy || session?.send(pose));
  return {
    get status() {
      return state.status;
    },
    close,
  };
}
