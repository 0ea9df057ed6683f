import { readFileSync } from 'node:fs';
import { bake } from 'lipstream/bake';
import { describe, expect, it } from 'vitest';
import { Curve } from '../../../demo/compare/curve.js';
import { createRow, distanceBetween, GAP, gauge } from '../../../demo/compare/mouth.js';
import { playClassically, playTrack } from '../../../demo/compare/tweens.js';

const audio = readFileSync(new URL('../../fixtures/speech.wav', import.meta.url));
const speakAt = async (updateRate) => (await bake({ audio, updateRate, tolerance: 0.002 })).track;
const at = (curve, time) => curve.read(time, createRow()).subarray(0, 15);
const openingOf = (visemes) => gauge.apply({ visemes })[GAP];
const intervalsOf = ({ updates }) => updates.slice(1).map((time, i) => time - updates[i]);
const MILLISECONDS = Array.from({ length: 5800 }, (_, i) => i / 1000);
const biggestJump = ({ curve }) =>
  Math.max(...MILLISECONDS.map((time) => distanceBetween(at(curve, time), at(curve, time + 0.001))));

it('replays a recording on straight lines, and drops frames that do not move on in time', () => {
  const curve = new Curve(3);
  const open = (amount) => createRow().fill(amount, 10, 11);
  for (const [time, amount] of [
    [1, 0],
    [1, 0.9],
    [2, 1],
    [4, 0.5],
    [5, 0],
  ])
    curve.push(time, open(amount));
  expect([0, 1.25, 3, 9].map((time) => openingOf(at(curve, time)))).toEqual([0, 0.25, 0.75, 0.5]);
});

describe.each([10, 15, 25])('at %i updates a second', (rate) => {
  it('lipstream goes straight from one marked update to the next', async () => {
    const played = playTrack(await speakAt(rate), rate);
    const { curve, updates } = played;
    const strayFromStraight = (shift) =>
      updates.slice(1, -2).reduce((sum, update) => {
        const [from, middle, to] = [0, 0.5, 1].map((share) => at(curve, update + (shift + share) / rate));
        const halfway = from.map((weight, v) => (weight + to[v]) / 2);
        return sum + distanceBetween(middle, halfway);
      }, 0);
    expect(strayFromStraight(0)).toBeLessThan(strayFromStraight(0.5) / 4);
    // Weights that sum to 1 differ by 2 at most, and that is spread over a whole interval.
    expect(biggestJump(played)).toBeLessThan((2.1 * rate) / 1000);
  });

  it('the classic face updates as often, but unevenly', async () => {
    const intervals = intervalsOf(playClassically(await speakAt(rate), rate, 0));
    expect((rate * intervals.reduce((sum, interval) => sum + interval)) / intervals.length).toBeCloseTo(1, 1);
    expect(Math.max(...intervals) / Math.min(...intervals)).toBeGreaterThan(3);
  });
});

it('the classic face tweens for a fixed time, and slams shut at the end', async () => {
  const track = await speakAt(20);
  const { curve } = playClassically(track, 20, 0.15);
  const jumps = MILLISECONDS.filter((time) => distanceBetween(at(curve, time), at(curve, time + 0.001)) > 2.1 / 150);
  expect(jumps.map((time) => openingOf(at(curve, time + 0.001)))).toEqual(jumps.map(() => 0));
  expect(openingOf(at(curve, jumps.at(-1)))).toBeGreaterThan(0.05);
  expect(jumps.at(-1)).toBeGreaterThan(5.5);
  expect(biggestJump(playClassically(track, 20, 0))).toBeCloseTo(2);
});
