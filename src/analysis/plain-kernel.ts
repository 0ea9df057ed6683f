import type { Operations } from './kernel.js';

const FIXED_ONE = 1024;

const clamp = (value: number, limit: number) => Math.max(-limit, Math.min(limit, value));

function tanh(value: number): number {
  const x = clamp(value, 4.97);
  const s = x * x;
  return (x * (((s + 378) * s + 17325) * s + 135135)) / (((28 * s + 3150) * s + 62370) * s + 135135);
}

/** The twin of assembly/kernel.ts, for where WebAssembly SIMD cannot run. */
export function createPlainOperations(heap: Float32Array): Operations {
  const pairs = new Int16Array(heap.buffer);
  const integers = new Int32Array(heap.buffer);
  return {
    convolve(out, count, input, table, taps, phases, phase, step, period) {
      for (let i = 0; i < count; i++) {
        const position = phase + i * step;
        const from = input + Math.floor(position / period);
        const filter = table + Math.floor(((position % period) * phases) / period) * taps;
        let sum = 0;
        for (let k = 0; k < taps; k++) sum += heap[from + k] * heap[filter + k];
        heap[out + i] = sum;
      }
    },

    upsample(out, count, input, table, taps, phase, period) {
      this.convolve(out, count, input, table, taps, period, phase, 1, period);
    },

    variance(out, samples, length) {
      let mean = 0;
      let squares = 0;
      for (let i = 0; i < length; i++) mean += heap[samples + i] / length;
      for (let i = 0; i < length; i++) squares += (heap[samples + i] - mean) ** 2;
      heap[out] = squares / length;
    },

    taper(samples, window, length) {
      let weighted = 0;
      let total = 0;
      for (let i = 0; i < length; i++) {
        weighted += heap[window + i] * heap[samples + i];
        total += heap[window + i];
      }
      for (let i = 0; i < length; i++) heap[samples + i] = (heap[samples + i] - weighted / total) * heap[window + i];
    },

    spectrum(power, samples, work, twiddles) {
      for (let i = 0, reversed = 0; i < 128; i++) {
        for (let lane = 0; lane < 4; lane++) {
          heap[work + 8 * reversed + lane] = heap[samples + 4 * i + lane];
          heap[work + 8 * reversed + lane + 4] = 0;
        }
        reversed ^= 128 - ((64 / ((i + 1) & ~i)) | 0);
      }
      for (let half = 1; half < 128; half *= 2) {
        for (let j = 0; j < half; j++) {
          const turn = twiddles + (((8 * j * 256) / half) | 0);
          const cos = heap[turn + 1];
          const sin = heap[turn + 5];
          for (let i = j; i < 128; i += 2 * half) {
            for (let a = work + 8 * i, b = a + 8 * half, end = a + 4; a < end; a++, b++) {
              const re = heap[b] * cos - heap[b + 4] * sin;
              const im = heap[b] * sin + heap[b + 4] * cos;
              heap[b] = heap[a] - re;
              heap[b + 4] = heap[a + 4] - im;
              heap[a] += re;
              heap[a + 4] += im;
            }
          }
        }
      }
      for (let k = 0; k < 256; k++) {
        let re = 0;
        let im = 0;
        for (let y = work + 8 * (k & 127), turn = twiddles + 8 * k, end = y + 4; y < end; y++, turn++) {
          re += heap[y] * heap[turn] - heap[y + 4] * heap[turn + 4];
          im += heap[y] * heap[turn + 4] + heap[y + 4] * heap[turn];
        }
        heap[power + k] = re * re + im * im;
      }
    },

    logBands(out, power, bank, bands) {
      for (let band = 0, at = bank; band < bands; band++) {
        let bin = power + (heap[at++] | 0);
        const end = power + (heap[at++] | 0);
        let sum = heap[at++];
        while (bin < end) sum += heap[bin++] * heap[at++];
        heap[out + band] = Math.log(sum);
      }
    },

    shape(bands, last, count) {
      let mean = 0;
      for (let i = 0; i < count; i++) {
        heap[bands + count + i] = clamp((heap[bands + i] - heap[last + i]) / 2, 3);
        heap[last + i] = heap[bands + i];
        mean += heap[bands + i] / count;
      }
      for (let i = bands; i < bands + count; i++) heap[i] = (heap[i] - mean) / 2;
      heap[bands + 2 * count] = mean;
    },

    rectify(values, count) {
      for (let i = values; i < values + count; i++) heap[i] = Math.max(0, heap[i]);
    },

    add(out, a, b, count) {
      for (let i = 0; i < count; i++) heap[out + i] = heap[a + i] + heap[b + i];
    },

    exp(values, count) {
      for (let i = values; i < values + count; i++) heap[i] = Math.exp(clamp(heap[i], 80));
    },

    dense(out, input, layer, rows, columns, work) {
      for (let i = 0; i < columns; i++) {
        integers[work + i] = Math.max(-32768, Math.min(32767, Math.round(heap[input + i] * FIXED_ONE)));
      }
      for (let row = 0, tile = layer; row < rows; row += 8, tile += 16 + 2 * columns) {
        for (let k = 0; k < 4; k++) {
          let low = 0;
          let high = 0;
          for (let x = work, end = work + columns, at = 2 * tile + 32 + 8 * k; x < end; at += 24) {
            for (let i = 0; i < 8; i++) {
              const value = integers[x++];
              const pair = pairs[at++];
              low = (low + Math.imul(value, (pair & 255) - 128)) | 0;
              high = (high + Math.imul(value, pair >> 8)) | 0;
            }
          }
          heap[out + row + k] = (low / FIXED_ONE) * heap[tile + k] + heap[tile + k + 8];
          heap[out + row + k + 4] = (high / FIXED_ONE) * heap[tile + k + 4] + heap[tile + k + 12];
        }
      }
    },

    lstm(output, cell, gates, width) {
      for (let i = 0; i < 4 * width; i++) {
        const candidate = i >= 2 * width && i < 3 * width;
        const squashed = tanh(heap[gates + i] * (candidate ? 1 : 0.5));
        heap[gates + i] = candidate ? squashed : 0.5 * squashed + 0.5;
      }
      for (let i = 0; i < width; i++) {
        heap[cell + i] = heap[gates + width + i] * heap[cell + i] + heap[gates + i] * heap[gates + 2 * width + i];
        heap[output + i] = heap[gates + 3 * width + i] * tanh(heap[cell + i]);
      }
    },
  };
}
