// Floors on six synthetic voices, each set just under what was measured. The labels are model-labelled.
import { bake, decodeAudio } from 'lipstream/bake';
import { createRig } from 'lipstream/rigs';
import { createPlayer } from 'lipstream/tracks';
import { describe, expect, test } from 'vitest';
import { filmHead } from '../../../bench/head.js';
import { readLabels } from '../../../bench/labels.js';
import { scoreAgainstPhones } from '../../../bench/motion-score.js';
import { score } from '../../../bench/score.js';
import { fixtureBytes, fixturePath } from '../../support/speech.js';

const clips = await Promise.all(
  readLabels(fixturePath('voices.tsv')).map(async (labels) => ({
    ...labels,
    audio: await decodeAudio(fixtureBytes(`voices/${labels.name}.opus`)),
  })),
);

/** A head whose three measures are the articulators themselves, at about a real head's scale. */
const HEAD = { rest: [0, 0, 0], shapes: { Gap: [200, 0, 0], Jaw: [0, 180, 0], Width: [0, 0, 100] } };
const gauge = createRig({
  format: 'lipstream.mapping',
  version: 2,
  channels: [{ name: 'Gap' }, { name: 'Jaw' }, { name: 'Width', min: -1 }],
  articulators: { opening: { Gap: 1 }, jaw: { Jaw: 1 }, spreading: { Width: 1 }, rounding: { Width: -1 } },
});

async function perform(options) {
  const takes = [];
  for (const { audio, frames, phones } of clips) {
    const player = createPlayer((await bake({ audio, ...options })).track);
    const { motion, show } = filmHead(HEAD, gauge, frames.length);
    const shown = frames.map((_, frame) => {
      show(player.sample(frame / 100), frame);
      return player.sample(frame / 100).visemes.slice();
    });
    takes.push({ frames, phones, shown, motion });
  }
  return { ...score(takes), ...scoreAgainstPhones(takes) };
}

const FLOORS = {
  listening: { viseme: 0.77, closure: 0.93, seal: 0.9, round: 0.78, meet: 0.94, part: 0.97 },
  speaking: { viseme: 0.81, closure: 0.93, seal: 0.88, round: 0.8, meet: 0.92, part: 0.89, anticipation: 0.1 },
};

describe.each(Object.entries(FLOORS))('%s', (mode, floors) => {
  const live = mode === 'listening';

  test('shapes and motion keep their floors', async () => {
    const figures = await perform({ live });
    for (const [name, floor] of Object.entries(floors)) expect.soft(figures[name], name).toBeGreaterThanOrEqual(floor);
  });

  test.each([15, 30])('at %i updates a second the lips still meet', async (updateRate) => {
    const { meet } = await perform({ live, updateRate });
    expect(meet).toBeGreaterThanOrEqual(floors.meet - 0.05);
  });
});

test('less lag is less lag, and more gives truer shapes', async () => {
  const [quick, slow] = [await perform({ live: true, lagMs: 20 }), await perform({ live: true, lagMs: 100 })];
  expect(slow.lagMs - quick.lagMs).toBeGreaterThanOrEqual(60);
  expect(slow.viseme).toBeGreaterThan(quick.viseme + 0.02);
});
