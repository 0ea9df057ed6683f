import { createRig, createShapePicker } from 'lipstream/rigs';
import { expect, test } from 'vitest';
import { resolveBlend } from '../../../src/blend/options.js';
import { VISEMES } from '../../../src/core/visemes.js';
import { loadModel, Renderer } from '../../../src/offline/index.js';

const model = await loadModel();
const START = 0.2;
const FAST = 'DD aa PP I kk O SS PP E nn U PP aa TH I CH O PP E RR aa'.split(' ');

/** What the blender makes of sounds of equal length, sampled at `fps`. */
function say(sounds, seconds, fps, show) {
  const spans = sounds.map((sound, i) => ({
    viseme: VISEMES.indexOf(sound),
    start: START + i * seconds,
    end: START + (i + 1) * seconds,
  }));
  const frames = [];
  const onPose = (pose, time) => frames.push({ time, shown: show(pose, time) });
  new Renderer({ model, settings: resolveBlend({}), spans, fps, onPose }).end();
  return frames;
}

test('five held vowels lead in turn on a VRM, and never sum past 1', () => {
  const rig = createRig('vrm');
  const frames = say(['aa', 'I', 'U', 'E', 'O'], 0.4, 60, (pose) => [...rig.apply(pose)]);
  const leaders = [0, 1, 2, 3, 4].map((i) => {
    const { shown } = frames.find(({ time }) => time >= START + 0.4 * i + 0.2);
    return rig.channels[shown.indexOf(Math.max(...shown))];
  });
  expect(leaders).toEqual(['aa', 'ih', 'ou', 'ee', 'oh']);
  for (const { shown } of frames) expect(shown.reduce((sum, value) => sum + value)).toBeLessThan(1 + 1e-6);
});

test.each([30, 60, 144])('each closure of fast speech reaches a sprite at %i fps, whatever the hold', (fps) => {
  for (const minHold of [0, 0.07, 0.2]) {
    const picker = createShapePicker('rhubarb', { minHold });
    const frames = say(FAST, 1 / 13, fps, (pose, time) => picker.pick(pose, time));
    const shutDuring = (i) =>
      frames.some(({ time, shown }) => shown === 'A' && Math.abs(time - START - (i + 0.5) / 13) < 0.05);
    expect(FAST.flatMap((sound, i) => (sound === 'PP' ? shutDuring(i) : []))).toEqual([true, true, true, true]);
  }
});

test('a rig follows the same curve at 30, 60 and 144 fps', () => {
  const rig = createRig('arkit');
  const [slow, ...others] = [30, 60, 144].map((fps) =>
    say(FAST, 1 / 13, fps, (pose) => [...rig.apply(pose)])
      .filter((_, frame) => frame % (fps / 6) === 0)
      .flatMap(({ shown }) => shown),
  );
  expect(Math.max(...slow)).toBeGreaterThan(0.3);
  for (const curve of others) expect(curve).toEqual(slow.map((value) => expect.closeTo(value, 4)));
});
