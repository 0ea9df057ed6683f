import { HOP_RATE, MOMENT } from '../analysis/evidence.js';
import { Packet } from '../analysis/packet.js';
import { SIL, SOUND_COUNT } from '../core/visemes.js';
import type { VisemeSpan } from '../phonemes/types.js';

/** A service's phoneme outweighs what we hear, which still softens times that are a little off. */
const TRUST = 0.8;

/** A line's timed phonemes, as evidence. Where they say nothing, the sound alone decides. */
export class PhonemeEvidence {
  #spans: VisemeSpan[] = [];
  #cursor = 0;

  constructor(spans: readonly VisemeSpan[] = []) {
    this.add(spans);
  }

  /** A span ends, at the latest, where the next one starts. */
  add(spans: readonly VisemeSpan[]): void {
    const inOrder = (spans[0]?.start ?? 0) >= (this.#spans.at(-1)?.start ?? 0);
    for (const span of spans) this.#spans.push(span);
    if (!inOrder) this.#spans.sort((a, b) => a.start - b.start);
    this.#cursor = 0;
  }

  /** Whether a phoneme other than a pause covers `moment`, which must not be before the last packet's. */
  speaksAt(moment: number): boolean {
    const spans = this.#spans;
    const time = (moment + 0.5) / HOP_RATE;
    let index = this.#cursor;
    while (index + 1 < spans.length && spans[index + 1].start <= time) index++;
    return index < spans.length && spans[index].viseme !== SIL && time >= spans[index].start && time < spans[index].end;
  }

  /** Mixes the phonemes into the packet's probabilities, and leaves its levels. */
  fuse(packet: Float64Array): void {
    const spans = this.#spans;
    for (let k = 0, index = this.#cursor; k < packet[Packet.known] && spans.length > 0; k++) {
      const time = (packet[Packet.moment] + k + 0.5) / HOP_RATE;
      while (index > 0 && spans[index].start > time) index--;
      while (index + 1 < spans.length && spans[index + 1].start <= time) index++;
      if (k === 0) this.#cursor = index;
      const { viseme, finer, start, end } = spans[index];
      if (time < start || time >= end) continue;
      const at = Packet.window + k * MOMENT;
      // A last phoneme with no end lasts only while there is speech, and fades in case more are on their way.
      const open = end === Number.POSITIVE_INFINITY && index === spans.length - 1;
      const trust = open ? TRUST * (1 - packet[at + SIL]) * Math.max(0, Math.min(1, 2 - (time - start) / 0.15)) : TRUST;
      for (let v = 0; v < SOUND_COUNT; v++) packet[at + v] *= 1 - trust;
      packet[at + viseme] += trust;
      if (finer !== undefined) packet[at + finer] += trust;
    }
  }
}
