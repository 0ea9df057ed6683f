import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LEVEL, MOMENT, WINDOW } from '../../../src/analysis/evidence.js';
import { Packet, PacketKind } from '../../../src/analysis/packet.js';
import { Articulation, Lane } from '../../../src/blend/articulation.js';
import { resolveBlend } from '../../../src/blend/options.js';
import { ARTICULATORS } from '../../../src/core/articulators.js';
import { VISEMES } from '../../../src/core/visemes.js';
import { BOTH_MODES, curvesOf, packetsOf, peak, SPEAKING } from '../../support/packets.js';
import { seeded } from '../../support/speech.js';
import { refusal, thrownBy } from '../rigs/avatars.js';

test("the running sums equal Cohen and Massaro's formula evaluated directly", () => {
  const random = seeded(7);
  const moments = Array.from({ length: 80 }, () =>
    Array.from({ length: MOMENT }, (_, i) => (i === LEVEL ? -20 : i < VISEMES.length ? 0.01 + random() ** 4 : 0)),
  );
  const { targets, width } = SPEAKING.motion;
  const articulation = new Articulation();
  articulation.configure(SPEAKING.motion, 1);
  let now = 0;
  for (const packet of packetsOf(moments, WINDOW)) {
    articulation.step(packet);
    let [pull, say] = [0, 0];
    moments.slice(0, now + WINDOW).forEach((moment, centre) => {
      const early = 10 * (centre - now) - width.aheadMs;
      const nearness = Math.exp(-Math.abs(early) / (early > 0 ? width.leadInMs : width.leadOutMs));
      VISEMES.forEach((name, v) => {
        say += moment[v] * targets[name][5] * nearness;
        pull += moment[v] * targets[name][5] * nearness * targets[name][4];
      });
    });
    expect(articulation.values[Lane.width]).toBeCloseTo(pull / say, 9);
    now++;
  }
});

test('the lips round during the S of "soon", and not during that of "see"', () => {
  const [soon, see] = ['U', 'I'].map((vowel) => curvesOf(`sil:20 SS:10 ${vowel}:15 nn:8 sil:40`, SPEAKING));
  expect(soon.SS[26]).toBeGreaterThan(0.7);
  expect(soon.rounding[26]).toBeGreaterThan(0.25 * peak(soon.rounding));
  expect(see.rounding[26]).toBe(0);
});

test('the lips part ahead of speech that is sure to come, while the visemes still rest', () => {
  const foreseeing = (chance) => (packet, hop) =>
    packet.fill(hop >= 21 ? chance : 0, Packet.foresight, Packet.foresight + 1);
  const [sure, unsure] = [1, 0.7].map((chance) => curvesOf('sil:40 aa:20', SPEAKING, { edit: foreseeing(chance) }));
  expect([sure.opening[20], sure.sil[29], unsure.opening[29]]).toEqual([0, 1, 0]);
  expect(sure.opening[29]).toBeGreaterThan(0.1);
});

describe.each(BOTH_MODES)('%s', (_, mode) => {
  test('the jaw stays lower through the M of "ama" than through that of "imi", and the lips meet in both', () => {
    const [ama, imi] = ['aa', 'I'].map((vowel) => curvesOf(`${vowel}:20 PP:6 ${vowel}:20`, mode));
    const shut = ({ contact }) => contact.flatMap((value, hop) => (value === 1 ? [hop] : []));
    expect(shut(ama).length).toBeGreaterThanOrEqual(4);
    expect(shut(ama).map((hop) => ama.opening[hop])).toEqual(shut(ama).map(() => 0));
    expect(Math.min(...ama.jaw.slice(15, 30))).toBeGreaterThan(1.2 * Math.min(...imi.jaw.slice(15, 30)));
  });

  test('a schwa opens less than "ah", though both are the viseme aa', () => {
    const [ah, schwa] = ['aa', 'schwa'].map((vowel) => curvesOf(`DD:10 ${vowel}:12 DD:10`, mode));
    expect(schwa.aa).toEqual(ah.aa);
    expect(peak(schwa.jaw)).toBeLessThan(0.8 * peak(ah.jaw));
  });

  test('a stressed vowel drops the jaw further, at any gain', () => {
    const jawAt = (usual, last) => curvesOf(`aa:60:${usual} DD:10 aa:20:${last}`, mode).jaw.at(-1);
    expect(jawAt(-25, -19)).toBeGreaterThan(1.1 * jawAt(-25, -33));
    expect(jawAt(-45, -39)).toBeCloseTo(jawAt(-25, -19), 6);
  });

  test('only L lifts the tip of the tongue past half', () => {
    const tip = (sound) => peak(curvesOf(`aa:15 ${sound}:8 aa:15`, mode).tongueTip);
    expect(['L', 'nn', 'DD'].map((sound) => tip(sound) > 0.5)).toEqual([true, false, false]);
  });

  test('expressive moves further than natural, and each dial moves only its own part', () => {
    const sizes = (options) => {
      const { jaw, rounding } = curvesOf('sil:10 E:25 U:25', mode, options);
      return [peak(jaw), peak(rounding)];
    };
    const [jaw, rounding] = sizes({});
    expect(sizes({ style: 'expressive' }).map((size, i) => size > 1.3 * [jaw, rounding][i])).toEqual([true, true]);
    expect(sizes({ gains: { jaw: 0.5 } })).toEqual([expect.closeTo(jaw / 2, 6), rounding]);
    expect(sizes({ gains: { lips: 0.5 } })).toEqual([jaw, expect.closeTo(rounding / 2, 6)]);
  });

  test('whatever is heard and set, articulators stay in range, closures are whole, and all ends at rest', () => {
    const sound = fc.tuple(
      fc.constantFrom(...VISEMES, 'schwa', 'L'),
      fc.integer({ min: 1, max: 20 }),
      fc.integer({ min: -99, max: 20 }),
    );
    const dial = fc.constantFrom(0, 1, 2);
    const options = fc.record({
      style: fc.constantFrom('natural', 'expressive', 'crisp'),
      updateRate: fc.constantFrom(15, 30, 100),
      smoothness: fc.constantFrom(0, 0.5, 1),
      intensity: dial,
      gains: fc.record({ jaw: dial, lips: dial, tongue: dial }),
    });
    const holds = (sounds, settings) => {
      const curves = curvesOf(
        `${sounds.map((item) => item.join(':')).join(' ')} aa:20 PP:4 aa:20 sil:45`,
        mode,
        settings,
      );
      expect(ARTICULATORS.every((name) => curves[name].every((value) => value >= 0 && value <= 1))).toBe(true);
      expect(peak(curves.contact, -Math.ceil(0.6 * settings.updateRate + 20))).toBeGreaterThanOrEqual(0.9);
      expect(ARTICULATORS.map((name) => Math.abs(curves[name].at(-1)))).toEqual(ARTICULATORS.map(() => 0));
    };
    fc.assert(fc.property(fc.array(sound, { minLength: 1, maxLength: 8 }), options, holds), { seed: 4, numRuns: 80 });
  });

  test('an interrupt rests the articulators within 100 ms', () => {
    const edit = (packet, hop) => hop >= 20 && packet.fill(PacketKind.halt, Packet.kind, Packet.kind + 1);
    const { opening, jaw } = curvesOf('aa:20 sil:20', mode, { edit });
    expect(opening[15]).toBeGreaterThan(0.3);
    expect([opening[29], jaw[29]]).toEqual([0, 0]);
  });
});

test.each([
  [{ style: 'anime' }, 'style must be one of natural, expressive, crisp, not "anime".'],
  [{ gains: { jaw: 3 } }, 'gains.jaw must be a number from 0 to 2, not 3.'],
  [{ gate: 10 }, 'gate must be a number from -100 to 0, not 10.'],
  [{ lagMs: 10 }, 'lagMs must be a number from 20 to 140, not 10.'],
])('%j is refused with the valid choices', (options, message) => {
  expect(thrownBy(() => resolveBlend(options))).toEqual(refusal('invalid-option', message));
});
