import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeAudio } from '../../../src/audio/decoder.js';
import { LipSyncError } from '../../../src/core/errors.js';
import { cut, stream } from './streams.js';
import { bytesOf, chunk, concat, formatChunk, riff, wav } from './wav-files.js';

const VALUES = [0.5, -0.25, 0, -1, 0.125, 0.75];
const scaled = (bits) => VALUES.map((value) => value * 2 ** (bits - 1));
const pcm16 = bytesOf(Int16Array.from(scaled(16)));
const pcm32 = bytesOf(Int32Array.from(scaled(32)));
const pcm24 = pcm32.filter((_, i) => i % 4 > 0);
const floats = bytesOf(Float32Array.from(VALUES));
const data = chunk('data', pcm16);
const info = chunk('LIST', concat('INFOodd'));
const ds64 = chunk('ds64', concat(bytesOf(BigUint64Array.of(0n, 12n, 6n)), new Uint8Array(4)));

const FILES = {
  '8 bits': wav(
    Uint8Array.from(scaled(8), (value) => value + 128),
    { bits: 8 },
  ),
  '12 bits in 16': wav(pcm16, { bits: 12, slot: 2 }),
  '16 bits': wav(pcm16),
  '24 bits': wav(pcm24, { bits: 24 }),
  '24 bits at the bottom of 4 bytes': wav(bytesOf(Int32Array.from(scaled(24))), { bits: 24, slot: 4 }),
  '24 bits at the top of 4 bytes': wav(pcm32, { bits: 32, validBits: 24 }),
  '32 bits': wav(pcm32, { bits: 32 }),
  float: wav(floats, { tag: 3, bits: 32 }),
  double: wav(bytesOf(Float64Array.from(VALUES)), { tag: 3, bits: 64 }),
  'extensible float': wav(floats, { tag: 3, bits: 32, validBits: 32 }),
  'chunks before and after': riff(info, formatChunk(), info, data, info),
  'an odd chunk with no padding': riff(formatChunk(), info.subarray(0, -1), data),
  'junk at the end': concat(wav(pcm16), new Uint8Array(99).fill(200)),
  RF64: concat('RF64', riff(ds64, formatChunk(), chunk('data', pcm16, 0xffffffff), info).subarray(4)),
  'two files in a row': concat(wav(pcm16.subarray(0, 4)), wav(floats.subarray(8), { tag: 3, bits: 32 })),
  ...Object.fromEntries(
    [0, 0x7ffff000, 0x7fffffff, 0xffffffff].map((size) => [
      `a streamed size of ${size}`,
      riff(formatChunk(), chunk('data', pcm16, size)),
    ]),
  ),
};

describe('WAV', () => {
  it.each(Object.entries(FILES))('reads %s, whole or a byte at a time', async (_, bytes) => {
    expect(await decodeAudio(bytes)).toEqual({ channels: [Float32Array.from(VALUES)], sampleRate: 16000 });
    expect((await stream({ encoding: 'wav' }, cut(bytes, 1))).channels).toEqual([VALUES]);
  });

  it('finds 24 bits that an extensible file wrongly keeps at the bottom', async () => {
    const { channels } = await decodeAudio(
      wav(Uint8Array.of(0xa0, 0xff, 0xff, 0, 0, 0, 0x40, 0), { bits: 32, validBits: 24 }),
    );
    expect([...channels[0]]).toEqual([-96 / 2 ** 23, 0.5]);
  });

  it('reads G.711 and any number of channels', async () => {
    const { channels } = await decodeAudio(wav(Uint8Array.of(0x80, 0xff, 0x00), { tag: 7, bits: 8, channels: 3 }));
    expect(channels.map(([sample]) => sample * 32768)).toEqual([32124, 0, -32124]);
    expect((await decodeAudio(wav(Uint8Array.of(0xaa), { tag: 6, bits: 8 }))).channels[0][0] * 32768).toBe(32256);
  });

  it.each([
    ['no bytes', new Uint8Array(0), /empty/],
    ['no samples', riff(formatChunk(), chunk('data', []), info), /empty/],
    ['half a header', wav(pcm16).subarray(0, 30), /cut off/],
    ['half its audio', wav(pcm16).subarray(0, -6), /cut off: 6 bytes/],
    ['ADPCM', wav(pcm16, { tag: 2, bits: 4, slot: 256 }), /format 0x2.*PCM/],
    ['no channels', wav(pcm16, { channels: 0 }), /0 channels/],
    ['an impossible rate', wav(pcm16, { rate: 16 }), /16 Hz/],
    ['no format', riff(data), /no format chunk/],
    ['a change of rate', concat(wav(pcm16), wav(pcm16, { rate: 8000 })), /16000 to 8000/],
  ])('refuses a file with %s', async (_, bytes, message) => {
    await expect(decodeAudio(bytes)).rejects.toMatchObject({
      code: 'invalid-audio',
      message: expect.stringMatching(message),
    });
  });

  it('plays a live stream that is shorter than its header states', async () => {
    const result = await stream({ encoding: 'wav' }, [wav(pcm16).subarray(0, -6)]);
    expect(result).toMatchObject({ channels: [VALUES.slice(0, 3)], error: undefined });
  });

  it('gives finite samples or a typed error for any damage, the same however it is cut', async () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(
      fc.constantFrom(...Object.values(FILES)),
      damage,
      fc.nat(30),
      async (file, edits, size) => {
        const bytes = file.slice();
        for (const [at, byte] of edits) bytes[12 + (at % (bytes.length - 12))] = byte;
        const whole = await stream({ encoding: 'wav' }, [bytes]);
        expect(whole.error === undefined || whole.error instanceof LipSyncError).toBe(true);
        expect(whole.channels.flat().every(Number.isFinite)).toBe(true);
        expect(await stream({ encoding: 'wav' }, cut(bytes, size + 1))).toEqual(whole);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
