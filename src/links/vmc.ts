import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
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

export function checkPort(name: string, port: unknown, lowest: number): number {
  if (Number.isInteger(port) && (port as number) >= lowest && (port as number) <= 65535) return port as number;
  throw optionError(`${name} must be a whole number from ${lowest} to 65535, not ${port}.`);
}

export async function openVmcSender(to: VmcTarget, onError: (error: LipSyncError) => void): Promise<VmcSender> {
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
  const check = (error: Error | null) => {
    if (error && !failing)
      onError(linkError(`Cannot send to ${target}: ${messageOf(error)}. Check the network.`, error));
    failing = error !== null;
  };
  socket.on('error', check);

  let names: string[] = [];
  let sent: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;

  function send(shapes: Shapes): void {
    if (closing) return;
    names = [...shapes.keys()];
    for (const datagram of encodeFrame(shapes)) {
      sent = new Promise((resolve) => socket.send(datagram, port, address, (error) => resolve(check(error))));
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
  const sender = await openVmcSender(options, (error) => state.report(error));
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
