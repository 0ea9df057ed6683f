import { LipSyncError } from '../../core/errors.js';
import { viewOf } from '../../io/bytes.js';
import type { GltfJson } from './json.js';

const FLOAT = 5126;
const VERTEX_DATA = 34962;
const SIZES = { SCALAR: 1, VEC3: 3, VEC4: 4 };
const MAX_BYTES = 2 ** 31;

const padded = (length: number) => Math.ceil(length / 4) * 4;

/** Appends to a document's first buffer. What is there keeps its bytes and its indices, which extensions rely on. */
export class GlbWriter {
  readonly json: GltfJson;
  readonly #pieces: { at: number; bytes: Uint8Array }[] = [];
  #length = 0;

  /** `json` is copied, and `binary` is its first buffer. */
  constructor(json: GltfJson, binary?: Uint8Array) {
    this.json = structuredClone(json);
    if (binary) this.addBytes(binary);
  }

  /** Returns their offset. */
  addBytes(bytes: Uint8Array): number {
    const at = this.#length;
    this.#pieces.push({ at, bytes });
    this.#length += padded(bytes.length);
    if (this.#length <= MAX_BYTES) return at;
    throw new LipSyncError(
      'limit-exceeded',
      'The .glb would be over the limit of 2 GB. Use fewer lines or a lower fps.',
    );
  }

  /** Returns the buffer view's index. */
  addView(bytes: Uint8Array, target?: number): number {
    this.json.bufferViews ??= [];
    const view = { buffer: 0, byteOffset: this.addBytes(bytes), byteLength: bytes.length, target };
    return this.json.bufferViews.push(view) - 1;
  }

  /** Returns the accessor's index. */
  add(data: Float32Array, type: keyof typeof SIZES, bounds?: { min: number[]; max: number[] }): number {
    const bufferView = this.addView(new Uint8Array(data.buffer), bounds && type === 'VEC3' ? VERTEX_DATA : undefined);
    this.json.accessors ??= [];
    const accessor = { bufferView, componentType: FLOAT, count: data.length / SIZES[type], type, ...bounds };
    return this.json.accessors.push(accessor) - 1;
  }

  /** The first buffer. */
  binary(): Uint8Array {
    return this.#copyInto(new Uint8Array(this.#length), 0);
  }

  pack(): Uint8Array<ArrayBuffer> {
    const [first, ...others] = this.json.buffers ?? [];
    const buffers = [{ ...first, byteLength: this.#length }, ...others];
    const json = new TextEncoder().encode(JSON.stringify({ ...this.json, buffers }));
    const jsonLength = padded(json.length);
    const bytes = new Uint8Array(28 + jsonLength + this.#length);
    const writeHead = (at: number, words: number[]) => {
      for (const [i, word] of words.entries()) viewOf(bytes).setUint32(at + 4 * i, word, true);
    };
    const tag = (name: string) => viewOf(new TextEncoder().encode(name)).getUint32(0, true);
    writeHead(0, [tag('glTF'), 2, bytes.length, jsonLength, tag('JSON')]);
    bytes.fill(0x20, 20, 20 + jsonLength).set(json, 20);
    writeHead(20 + jsonLength, [this.#length, tag('BIN\0')]);
    return this.#copyInto(bytes, 28 + jsonLength);
  }

  #copyInto<Bytes extends Uint8Array>(out: Bytes, start: number): Bytes {
    for (const { at, bytes } of this.#pieces) out.set(bytes, start + at);
    return out;
  }
}
