import fc from 'fast-check';
import { createShapePicker } from 'lipstream/rigs';
import { bindSprites } from 'lipstream/sprites';
import { describe, expect, test } from 'vitest';
import { VISEMES } from '../../../src/core/visemes.js';
import { poseOf, refusal, thrownBy } from './avatars.js';

const RATE = 13;
const FAST_SPEECH = 'DD aa PP I kk O SS PP E nn U PP aa TH I CH O PP E RR aa sil sil sil sil sil'.split(' ');

/** 13 sounds a second, each held for half its time and then fading into the next. */
function speechAt(sounds, time) {
  const index = Math.floor(time * RATE);
  const [from, to] = [sounds[index] ?? 'sil', sounds[index + 1] ?? 'sil'];
  const part = Math.max(0, 2 * (time * RATE - index) - 1);
  return poseOf(from === to ? { [from]: 1 } : { [from]: 1 - part, [to]: part });
}

function cuesOf(sounds, fps, options) {
  const picker = createShapePicker('rhubarb', options);
  const cues = [];
  for (let frame = 0; frame < (fps * sounds.length) / RATE; frame++) {
    const shape = picker.pick(speechAt(sounds, frame / fps), frame / fps);
    if (shape !== cues.at(-1)?.shape) cues.push({ shape, start: frame / fps });
  }
  return cues;
}

describe('picking whole shapes in fast speech', () => {
  test('a longer hold changes less often, and ends at rest', () => {
    const [quick, slow] = [0, 0.2].map((minHold) => cuesOf(FAST_SPEECH, 60, { minHold }));
    expect(slow.length).toBeLessThan(0.6 * quick.length);
    expect(slow.at(-1).shape).toBe('X');
  });

  test('every closure shows, and nothing but a closure cuts a hold short', () => {
    const sounds = fc.array(fc.constantFrom(...VISEMES), { minLength: 10, maxLength: 40 });
    const hold = fc.double({ min: 0, max: 0.3, noNaN: true });
    const check = (spoken, minHold, fps) => {
      const cues = cuesOf(spoken, fps, { minHold });
      spoken.forEach((sound, index) => {
        if (sound === 'PP') expect(cues.findLast(({ start }) => start <= (index + 0.5) / RATE).shape).toBe('A');
      });
      // The first cue may be the rest that the picker starts from, which nothing holds.
      for (let i = 2; i < cues.length; i++) {
        if (!'AG'.includes(cues[i].shape)) expect(cues[i].start - cues[i - 1].start).toBeGreaterThan(minHold - 1e-5);
      }
    };
    fc.assert(fc.property(sounds, hold, fc.constantFrom(30, 60, 144), check), { seed: 2 });
  });

  test.each([30, 60])('%i fps shows the shapes of 144 fps, within a frame', (fps) => {
    const [cues, reference] = [fps, 144].map((rate) => cuesOf(FAST_SPEECH, rate, { minHold: 0.05 }));
    expect(cues.map(({ shape }) => shape)).toEqual(reference.map(({ shape }) => shape));
    for (const [i, { start }] of cues.entries()) expect(Math.abs(start - reference[i].start)).toBeLessThan(1 / fps);
  });

  test('a near tie does not flicker', () => {
    const shapesWith = (hysteresis) => {
      const picker = createShapePicker('rhubarb', { minHold: 0, hysteresis });
      const wobble = (frame) => (frame % 2 ? 0.03 : -0.03);
      return new Set([0, 1, 2, 3].map((f) => picker.pick(poseOf({ aa: 0.5 + wobble(f), O: 0.5 - wobble(f) }), f)));
    };
    expect(shapesWith(0).size).toBe(2);
    expect(shapesWith(undefined).size).toBe(1);
  });

  test('soft speech is seen, and a clock that jumps back does not freeze the mouth', () => {
    const picker = createShapePicker('rhubarb', { hysteresis: 0.5 });
    expect(picker.pick(poseOf({ aa: 0.45 }), 100)).toBe('D');
    expect(picker.pick(poseOf(), 0)).toBe('X');
  });
});

describe('sprites', () => {
  test.each([
    ['open-closed', 'idle talk', 'idle idle talk talk'],
    ['vowel-drawings', 'closed a i u e o', 'closed closed a u'],
    ['classic', 'A E F M O T U X', 'X M A U'],
    ['rhubarb', 'A B C D E F', 'A A D F'],
    ['preston-blair', 'AI O E U etc L WQ MBP FV rest', 'rest MBP AI U'],
    ['oculus', 'sil PP aa O', 'sil PP aa O'],
  ])('%s drawings are recognised by their names', (rig, names, expected) => {
    let shown = '';
    const draw = (shape) => {
      shown = shape;
    };
    const sprite = bindSprites(draw, { shapes: names.split(' ') });
    const seen = ['sil', 'PP', 'aa', 'U'].map((viseme) => {
      sprite.update(poseOf({ [viseme]: 1 }), 0.2);
      return shown;
    });
    expect([sprite.report.rig, seen.join(' ')]).toEqual([rig, expected]);
  });

  test('draw only on a change, and end at rest', () => {
    const drawn = [];
    const sprite = bindSprites((shape) => drawn.push(shape));
    for (let frame = 0; frame < 10; frame++) sprite.update(poseOf({ aa: 1 }), 0.1);
    sprite.dispose();
    sprite.update(poseOf({ O: 1 }), 0.1);
    expect(drawn).toEqual(['X', 'D', 'X']);
  });

  test('drawings that cannot speak are refused, and stray ones reported', () => {
    for (const shapes of [['closed'], ['open'], ['one', 'two'], []]) {
      expect(thrownBy(() => bindSprites(() => {}, { shapes }))).toEqual(
        refusal('no-mouth', expect.stringContaining('closed and open')),
      );
    }
    expect(bindSprites(() => {}, { shapes: ['closed', 'open', 'wink'] }).report.notes).toEqual([
      expect.stringContaining('"wink"'),
    ]);
    expect(thrownBy(() => bindSprites(null)).code).toBe('invalid-avatar');
  });
});
