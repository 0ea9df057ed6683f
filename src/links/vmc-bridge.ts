import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { type LipSyncError, messageOf, optionError } from '../core/errors.js';
import { BRIDGE_PORT, MAX_FRAME_BYTES } from './bridge-protocol.js';
import { linkError } from './link.js';
import { checkPort, type VmcTarget } from './vmc.js';
import { openRelay } from './vmc-relay.js';

export interface BridgeOptions {
  /** The port for pages, on 127.0.0.1 only. 0 takes a free one. Default 39550. */
  port?: number | undefined;
  /** The VMC app. */
  to?: VmcTarget | undefined;
  /** Sites that may connect, such as `https://example.com`. Pages served from this computer always may. */
  allowOrigins?: readonly string[] | undefined;
  /** Hears of refused pages, bad frames and network faults. Default: `console.warn`. */
  onError?: ((error: LipSyncError) => void) | undefined;
}

export interface Bridge {
  /** What to pass to `connectVmcBridge`. */
  readonly url: string;
  /** Where frames go, as `host:port`. */
  readonly target: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
const LOCAL_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

function toOrigin(text: string): string {
  // What browsers send for a page opened from a file.
  if (text === 'null' || text === 'file://') return text;
  if (URL.canParse(text) && !text.includes('*')) {
    const { protocol, host } = new URL(text);
    if (host) return `${protocol}//${host}`;
  }
  throw optionError(`An allowed origin must be one site, such as https://example.com, not ${JSON.stringify(text)}.`);
}

/** Relays blend shapes from pages, which cannot send UDP, to a VMC app. */
export async function startBridge(options: BridgeOptions = {}): Promise<Bridge> {
  const { onError = console.warn, allowOrigins = [] } = options;
  const port = checkPort('The bridge port', options.port ?? BRIDGE_PORT, 0);
  const allowed = [allowOrigins].flat().map(toOrigin);
  const relay = await openRelay(options.to ?? {}, onError);
  let lastRefused: string | undefined;

  /** Any site may open a WebSocket to this computer, so the origin decides. Only browsers send one. */
  function admits(origin: string | undefined): boolean {
    if (origin === undefined || LOCAL_ORIGIN.test(origin) || allowed.includes(origin)) return true;
    if (origin !== lastRefused) {
      const shown = JSON.stringify(origin.slice(0, 200));
      onError(linkError(`Refused a page from ${shown}. If it is yours, allow it with --allow-origin ${shown}.`));
    }
    lastRefused = origin;
    return false;
  }

  const server = new WebSocketServer({
    host: LOOPBACK,
    port,
    maxPayload: MAX_FRAME_BYTES,
    verifyClient: ({ origin }, answer) => answer(admits(origin), 403),
  });
  try {
    await once(server, 'listening');
  } catch (error) {
    await relay.close();
    throw linkError(
      `Cannot listen on port ${port} (${messageOf(error)}). Stop what uses it, or choose another.`,
      error,
    );
  }

  server.on('error', (error) => onError(linkError(`The bridge had a fault: ${error.message}`, error)));
  server.on('connection', relay.serve);

  return {
    url: `ws://${(server.address() as AddressInfo).address}:${(server.address() as AddressInfo).port}`,
    target: relay.target,
    async close() {
      await Promise.all([relay.close(), new Promise((resolve) => server.close(resolve))]);
    },
  };
}
