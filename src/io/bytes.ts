import { optionError } from '../core/errors.js';

export const NO_BYTES: Uint8Array = new Uint8Array(0);

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** One character per byte, for matching signatures. */
export const textOf = (bytes: Uint8Array, start: number, length: number): string =>
  String.fromCharCode(...bytes.subarray(start, start + length));

/** May return `tail` itself. Whatever outlives the call is kept with `slice()`: the caller may reuse its buffer. */
export function join(head: Uint8Array, tail: Uint8Array): Uint8Array {
  if (!head.length) return tail;
  const bytes = new Uint8Array(head.length + tail.length);
  bytes.set(head);
  bytes.set(tail, head.length);
  return bytes;
}

/** The class of a value, which unlike `instanceof` holds across frames. */
export const classOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

export const isBytes = (value: unknown): value is ArrayBuffer | ArrayBufferView =>
  ArrayBuffer.isView(value) || classOf(value).endsWith('ArrayBuffer');

/** Always a plain `Uint8Array`, since the `slice()` of a Node `Buffer` does not copy. */
export function bytesOf(data: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (isBytes(data)) return new Uint8Array(data);
  const cure = 'For a File or a Response, await its arrayBuffer().';
  throw optionError(`A file must be text, an ArrayBuffer or a typed array. ${cure}`);
}
