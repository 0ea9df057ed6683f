import { createLipSync } from 'lipstream';
import { describe, expect, test } from 'vitest';
import { MOST_UNANSWERED } from '../../../src/threads/mail/port-mail.js';
import { simulateBrowser } from '../../support/simulated-browser.js';
import { say, startVoice } from '../../support/simulated-voice.js';
import {
  bestFit,
  concat,
  distance,
  mean,
  meanDistance,
  parted,
  render,
  samplesOf,
  seeded,
  silence,
} from '../../support/speech.js';

const speech = samplesOf('speech');
const STARTS = {
  listening: (world, lips) => lips.connect(world.createTrack(speech)),
  speaking: (_, lips) => say(lips, concat(speech, speech, speech, speech)),
};
const weightsOf = (rows) => rows.map(({ visemes }) => visemes);

/** Runs `script` in a browser of its own, so that a test can compare two. */
async function session({ isolated = false, voices = 1, ...options }, script) {
  const world = simulateBrowser(16000, isolated);
  const all = [];
  while (all.length < voices) all.push(await world.settle(createLipSync(options)));
  try {
    return await script(world, ...all);
  } finally {
    for (const lips of all) await world.settle(lips.dispose());
    world.close();
  }
}

describe.each(['listening', 'speaking'])('%s', (mode) => {
  test.each([100, 30])('at %i Hz, shared memory and ports give the same poses', async (updateRate) => {
    const poses = (isolated) =>
      session({ isolated, updateRate }, async (world, lips) => {
        const events = [];
        for (const name of ['speechstart', 'speechend']) lips.on(name, () => events.push(name));
        STARTS[mode](world, lips);
        return { rows: weightsOf(await world.run(6, lips)), events };
      });
    const byPort = await poses(false);
    expect(Math.max(...byPort.rows.map(parted))).toBeGreaterThan(0.9);
    expect(await poses(true)).toEqual(byPort);
  });

  test.each([
    ['page', false],
    ['page', true],
    ['worker', false],
    ['worker', true],
  ])('a stalled %s (isolated: %s) queues little, and the mouth is then current', async (thread, isolated) => {
    const after = (stalled) =>
      session({ isolated }, async (world, lips) => {
        STARTS[mode](world, lips);
        await world.run(0.5, lips);
        world.stalled = stalled;
        // A stalled page runs no timers. These would have a stalled worker replaced after three seconds.
        world.runFrozen(18);
        const waiting = world.waiting();
        world.stalled = undefined;
        return { waiting, rows: weightsOf(await world.run(0.6, lips)) };
      });
    const [steady, { waiting, rows }] = [await after(undefined), await after(thread)];
    expect(waiting).toBeLessThanOrEqual(isolated ? 5 : MOST_UNANSWERED + 5);
    expect(mean(steady.rows.map(parted))).toBeGreaterThan(0.4);
    // Ports have dropped the newest, so the mouth rests until the next message. It never replays the old ones.
    const current = rows.map((row, i) => distance(row, steady.rows[i]) < 0.3);
    expect(current.indexOf(true) * 8).toBeLessThanOrEqual(isolated ? 0 : { listening: 24, speaking: 96 }[mode]);
    expect(meanDistance(rows.slice(15), steady.rows.slice(15))).toBeLessThan(0.05);
  });

  test('each voice of a crowd has the mouth and the sound that it would have alone', async () => {
    const play = (voices) =>
      session({ voices }, async (world, ...all) => {
        for (const lips of all.slice(0, -1)) {
          if (mode === 'listening') lips.connect(world.createTrack(speech.subarray(9000)));
          else say(lips, silence(3));
        }
        STARTS[mode](world, all.at(-1));
        const rows = weightsOf(await world.run(2, all.at(-1)));
        return { rows, sound: world.sound, nodes: world.context.nodes.size };
      });
    const [alone, crowd] = [await play(1), await play(20)];
    expect(crowd).toEqual({ ...alone, nodes: 3 });
  });
});

test.each([
  ['a line', 'speaking', {}, 15],
  ['listening', 'listening', {}, 101],
  ['listening at 30 Hz', 'listening', { updateRate: 30 }, 31],
  ['20 voices listening', 'listening', { voices: 20 }, 101],
  ['20 lines', 'speaking', { voices: 20 }, 15],
])('%s: %s wakes the worker and the page at most so often', (_, mode, options, perSecond) =>
  session(options, async (world, ...all) => {
    for (const lips of all) STARTS[mode](world, lips);
    await world.run(1);
    const before = { ...world.wakes };
    await world.run(3);
    // The reader answers one message in fifty.
    for (const thread of ['worker', 'page'])
      expect((world.wakes[thread] - before[thread]) / 3).toBeLessThanOrEqual(1.03 * perSecond);
  }),
);

test('room tone sends ten messages a second, and speech after it is not late', async () => {
  const random = seeded(1);
  const sound = concat(silence(4), speech).map((x) => x + 0.002 * (random() - 0.5));
  const { world, lips } = await startVoice({ sampleRate: 16000 });
  lips.connect(world.createTrack(sound));
  await world.run(1.5);
  const before = world.wakes.worker;
  await world.run(2);
  expect(world.wakes.worker - before).toBeLessThanOrEqual(22);
  const { shift, error } = bestFit((await world.run(2, lips)).slice(50), render(sound), -0.1, 0.1);
  expect(Math.abs(shift)).toBeLessThan(0.04);
  expect(error).toBeLessThan(0.04);
});

test('voices go on when the one whose node opened the route has left', () =>
  session({ voices: 3 }, async (world, first, listener, speaker) => {
    for (const lips of [first, listener]) STARTS.listening(world, lips);
    STARTS.speaking(world, speaker);
    await world.run(0.3);
    await world.settle(first.dispose());
    await world.run(0.5);
    expect(world.context.nodes.size).toBe(2);
    for (const lips of [listener, speaker])
      expect(mean(weightsOf(await world.run(1, lips)).map(parted))).toBeGreaterThan(0.4);
  }));

test('a voice that leaves in mid-sound leaves nothing in its place for the next', () =>
  session({ voices: 4 }, async (world, first, second, leaver, newcomer) => {
    world.keepsChannels = true;
    for (const lips of [first, second]) say(lips, silence(2));
    say(leaver, silence(2).fill(0.5));
    await world.run(0.3);
    await world.settle(leaver.dispose());
    await world.run(0.1);
    // The connection reaches the audio thread before the message that names the new voice.
    world.stalled = 'audio';
    say(newcomer, silence(1).fill(0.25));
    const from = world.sound.length;
    await world.run(0.05);
    expect(Math.max(...world.sound.slice(from))).toBe(0);
    world.stalled = undefined;
    await world.run(0.2);
    expect(world.sound.at(-1)).toBeCloseTo(0.25, 3);
  }));

test('an idle voice is taken off the speakers, and its next line is whole', async () => {
  const { world, lips } = await startVoice({ sampleRate: 16000 });
  say(lips, speech.subarray(0, 8000));
  await world.run(3);
  expect(lips.output.inputs.size).toBe(0);
  const from = world.sound.length;
  say(lips, silence(0.5).fill(0.25));
  await world.run(1);
  expect(world.sound.slice(from).filter((x) => x > 0.2).length).toBe(8000);
});
