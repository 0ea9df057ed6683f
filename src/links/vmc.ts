import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type LipSyncError, messageOf, optionError } from '../core/errors.js';
import { type Link, type LinkOptions, LinkState, linkError, type PoseSource } from './link.js';
import { encodeFrame } from './osc.js';
import { createShapeMap, type Shapes, type VmcShapeOptions } from './vmc-shapes.js';

/** Where a VMC app listens. */
export interface VmcTarget {
  /** Default `127.0.0.1`. */
  host?: string | undefined;
  /** Default 39539, where a renderer listens. A motion app takes helpers on 39540. */
  port?: number | undefined;
}

export interface VmcOptions extends LinkOptions, VmcShapeOptions, VmcTarget {}

export interface VmcSender {
  /** As `host:port`. */
  readonly target: string;
  send(shapes: Shapes): void;
  /** Zeroes the shapes of the last frame, which a receiver would otherwise hold for ever. */
  rest(): void;
  close(): Promise<void>;
}

/** A closed port refuses many frames a second, so this long without a fault means that it is over. */
const RECOVERY_MS = 1000;

export function checkPort(name: string, port: unknown, lowest: number): number {
  if (Number.isInteger(port) && (port as number) >= lowest && (port as number) <= 65535) return port as number;
  throw optionError(`${name} must be a whole number from ${lowest} to 65535, not ${port}.`);
}

/** `onTrouble` hears of each new fault, and is called with nothing when frames get through again. */
export async function openVmcSender(to: VmcTarget, onTrouble: (error?: LipSyncError) => void): Promise<VmcSender> {
  const port = checkPort('The VMC port', to.port ?? 39539, 1);
  const host = to.host ?? '127.0.0.1';
  if (typeof host !== 'string' || host === '') {
    throw optionError('The VMC host must be a name or an address, such as 127.0.0.1.');
  }
  const addresses = await lookup(host, { all: true }).catch((error) => {
    throw linkError(`The VMC host ${JSON.stringify(host)} was not found. Check its name, or give its address.`, error);
  });
  // Most receivers listen on IPv4 alone, and UDP would not tell us.
  const { address, family } = addresses.find((entry) => entry.family === 4) ?? addresses[0];
  const socket = createSocket(family === 6 ? 'udp6' : 'udp4');
  const target = `${family === 6 ? `[${address}]` : address}:${port}`;
  let failing = false;
  let [sentAt, failedAt] = [0, 0];
  const check = (error: NodeJS.ErrnoException | null) => {
    if (!error) return;
    failedAt = performance.now();
    if (failing) return;
    failing = true;
    const absent = `No app is listening at ${target}. Start it, turn on its VMC receiver, and check the port there.`;
    const other = `Cannot send to ${target}: ${messageOf(error)}. Check the network.`;
    onTrouble(linkError(error.code === 'ECONNREFUSED' ? absent : other, error));
  };
  socket.on('error', check);
  // Only a connected socket hears of a closed port. One to another computer would not outlive a change of network.
  const isLocal = /^(127\.|::1$)/.test(address);
  if (isLocal) {
    socket.connect(port, address);
    await once(socket, 'connect').catch((error) => {
      socket.close();
      throw linkError(`Cannot send to ${target}: ${messageOf(error)}. Check the address.`, error);
    });
  }

  let names: string[] = [];
  let sent: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;

  function send(shapes: Shapes): void {
    if (closing) return;
    names = [...shapes.keys()];
    const now = performance.now();
    // A pause in sending proves nothing.
    if (now - sentAt > RECOVERY_MS / 2) failedAt = now;
    sentAt = now;
    if (failing && now - failedAt > RECOVERY_MS) {
      failing = false;
      onTrouble();
    }
    for (const datagram of encodeFrame(shapes)) {
      sent = new Promise((resolve) => {
        const done = (error: Error | null) => resolve(check(error));
        if (isLocal) socket.send(datagram, done);
        else socket.send(datagram, port, address, done);
      });
    }
  }

  function rest(): void {
    if (names.length > 0) send(new Map(names.map((name) => [name, 0])));
    names = [];
  }

  function close(): Promise<void> {
    rest();
    closing ??= sent.then(() => new Promise<void>((resolve) => socket.close(resolve)));
    return closing;
  }

  return { target, send, rest, close };
}

/** Sends blend shapes to a VMC app over UDP. UDP has no answers, so the link is `connected` with or without a receiver. */
export async function connectVmc(source: PoseSource, options: VmcOptions = {}): Promise<Link> {
  const state = new LinkState(source, options);
  const shapesOf = createShapeMap(options);
  const sender = await openVmcSender(options, (error) => (error ? state.report(error) : state.recover()));
  state.set('connected');
  state.startSending((pose) => sender.send(shapesOf(pose)));
  return {
    get status() {
      return state.status;
    },
    close() {
      state.set('closed');
      return sender.close();
    },
  };
}
