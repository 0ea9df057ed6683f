import { BANDS } from './features.js';

/** Bands are averaged in groups, as one alone is too unsteady even in steady noise. */
const GROUP = 8;
/** How far a group's log power may stray from the room's: about 4 dB. */
const LEEWAY = 1;
/** Shares of the way that the recent level, and the room's, go in a hop. */
const [FOLLOWING, LEARNING] = [0.6, 0.05];
/** Hops of silence before the network may rest, and hops for which any change of sound wakes it. */
const SETTLING = 100;
const WAKING = 25;

/** Tells when the sound is still the noise in which the network heard no speech, so that it need not be asked again. */
export class RoomTone {
  steady = false;
  readonly #room = new Float64Array(BANDS / GROUP);
  readonly #recent = new Float64Array(BANDS / GROUP);
  #calmHops = 0;

  /** Call for a hop that follows one in which there may have been speech. */
  forget(): void {
    this.steady = false;
    this.#calmHops = 0;
  }

  /** Call for any other. */
  hear(logMel: Float32Array): void {
    const room = this.#room;
    const recent = this.#recent;
    // The room is learned only while the network listens, so that no slow swell can creep in.
    const learning = this.steady ? 0 : Math.max(LEARNING, 1 / (this.#calmHops + 1));
    let changed = false;
    for (let group = 0; group < room.length; group++) {
      let level = 0;
      for (let band = group * GROUP; band < (group + 1) * GROUP; band++) level += logMel[band] / GROUP;
      recent[group] += (level - recent[group]) * FOLLOWING;
      changed ||= Math.abs(recent[group] - room[group]) > LEEWAY;
      room[group] += (level - room[group]) * learning;
    }
    this.#calmHops = Math.min(this.#calmHops + 1, changed ? SETTLING - WAKING : SETTLING);
    this.steady = this.#calmHops === SETTLING;
  }
}
