import { LipSyncError } from '../core/errors.js';
import { bytesOf, classOf, isBytes } from '../io/bytes.js';
import type { AudioChunk } from './types.js';

export function refuse(message: string, cause?: unknown): never {
  throw new LipSyncError('invalid-audio', message, cause === undefined ? undefined : { cause });
}

function fromBase64(text: string): Uint8Array {
  const advice = 'A string chunk must be one whole base64 message, and this is not. Pass audio bytes or their base64.';
  let binary: string;
  try {
    binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  } catch (cause) {
    return refuse(advice, cause);
  }
  // A message that was cut leaves bits over, and would turn all that follows into noise.
  const last = binary.length % 3;
  const ending = text.slice(-8).replaceAll('-', '+').replaceAll('_', '/').replace(/[\s=]/g, '');
  if (last && !ending.endsWith(btoa(binary.slice(-last)).charAt(last))) refuse(advice);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function toBytes(chunk: AudioChunk): Uint8Array {
  if (typeof chunk === 'string') return fromBase64(chunk);
  if (isBytes(chunk)) return bytesOf(chunk);
  return refuse(`Audio must be an ArrayBuffer, a typed array or base64 text, not ${classOf(chunk)}.`);
}

export function byteLengthOf(chunk: AudioChunk): number {
  if (typeof chunk !== 'string') return chunk?.byteLength ?? 0;
  const padding = chunk.endsWith('==') ? 2 : chunk.endsWith('=') ? 1 : 0;
  return Math.floor(((chunk.length - padding) * 3) / 4);
}
