import { openPortInbox, PortOutbox } from './port-mail.js';
import { createRing, openRingInbox, RingOutbox } from './ring-mail.js';
import type { Address, Inbox, Outbox, Reader } from './types.js';

/** A ring needs shared memory, and a way to wait for it that leaves the thread free. */
export const canShare = (): boolean => globalThis.crossOriginIsolated === true && 'waitAsync' in Atomics;

/** Both ends of a one-way route for records of `size` numbers. A ring keeps at least the last `capacity` of them. */
export function createRoute(size: number, capacity: number): { from: Address; to: Address } {
  if (canShare()) {
    const ring = createRing(size, capacity);
    return { from: { size, ring }, to: { size, ring } };
  }
  const { port1, port2 } = new MessageChannel();
  return { from: { size, port: port1 }, to: { size, port: port2 } };
}

/** What must be transferred with a message that holds `address`. */
export const transferablesOf = (address: Address): Transferable[] => ('port' in address ? [address.port] : []);

export const openOutbox = (address: Address): Outbox =>
  'port' in address ? new PortOutbox(address.port) : new RingOutbox(address.ring, address.size);

export const openInbox = (address: Address, reader: Reader): Inbox =>
  'port' in address
    ? openPortInbox(address.port, address.size, reader)
    : openRingInbox(address.ring, address.size, reader);
