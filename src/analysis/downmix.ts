/** Far above full scale, yet small enough that nothing downstream overflows. */
export const LIMIT = 8;
const FOLLOW = 1 / 4096;
const TINY = 1e-20;

/** Mixes channels to one and replaces samples that are not finite. */
export class Downmix {
  /** Running energy of a stereo pair's sum and difference. */
  readonly #energy = new Float64Array(2);

  write(channels: readonly Float32Array[], from: number, count: number, out: Float32Array, at: number): void {
    const first = channels[0];
    if (channels.length === 2) {
      this.#stereo(first, channels[1], from, count, out, at);
      return;
    }
    for (let i = 0; i < count; i++) {
      const x = first[from + i];
      out[at + i] = Math.abs(x) < LIMIT ? x : 0;
    }
    for (let channel = 1; channel < channels.length; channel++) {
      const samples = channels[channel];
      for (let i = 0; i < count; i++) {
        const x = samples[from + i];
        if (x > -LIMIT && x < LIMIT) out[at + i] += x;
        if (channel === channels.length - 1) out[at + i] /= channels.length;
      }
    }
  }

  /** A miswired cable puts the voice on the two sides in opposite phase, where their sum would lose it. */
  #stereo(left: Float32Array, right: Float32Array, from: number, count: number, out: Float32Array, at: number): void {
    let together = this.#energy[0];
    let apart = this.#energy[1];
    for (let i = 0; i < count; i++) {
      let a = left[from + i];
      let b = right[from + i];
      if (!(a > -LIMIT && a < LIMIT)) a = 0;
      if (!(b > -LIMIT && b < LIMIT)) b = 0;
      together += ((a + b) * (a + b) + TINY - together) * FOLLOW;
      apart += ((a - b) * (a - b) + TINY - apart) * FOLLOW;
      out[at + i] = (apart > 10 * together ? a - b : a + b) / 2;
    }
    this.#energy[0] = together;
    this.#energy[1] = apart;
  }
}
