import type { Message } from './message-socket.js';
import type { Shapes } from './vmc-shapes.js';

// The bridge sends GREETING once. The page then sends `{ version, shapes: { name: value } }` for each frame.
// The bridge sends `{ problem }` when frames stop reaching the app, and `{}` when that is over.
// Only blend shapes cross, never raw OSC: other VMC messages can make a receiver load files.

export const BRIDGE_PORT = 39550;
export const BRIDGE_VERSION = 1;
export const GREETING = { bridge: 'lipstream', version: BRIDGE_VERSION };
export const MAX_FRAME_BYTES = 32_768;
export const MAX_SHAPES = 256;
const MAX_NAME_LENGTH = 64;

export const FRAME_RULE = `A frame holds up to ${MAX_SHAPES} shapes, with names of 1 to ${MAX_NAME_LENGTH} characters and values from -1 to 1.`;

export function writeFrame(shapes: Shapes): Message {
  return { version: BRIDGE_VERSION, shapes: Object.fromEntries(shapes) };
}

export function isSendable(shapes: ReadonlyMap<string, unknown>): shapes is Shapes {
  const isName = (name: string) => name.length > 0 && name.length <= MAX_NAME_LENGTH && !name.includes('\0');
  return (
    shapes.size <= MAX_SHAPES &&
    [...shapes].every(([name, value]) => isName(name) && typeof value === 'number' && Math.abs(value) <= 1)
  );
}

export function readFrame(message: Message | undefined): Shapes | undefined {
  if (message?.version !== BRIDGE_VERSION || typeof message.shapes !== 'object' || !message.shapes) return undefined;
  const shapes = new Map<string, unknown>(Object.entries(message.shapes));
  return isSendable(shapes) ? shapes : undefined;
}
