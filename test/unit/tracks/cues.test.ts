import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { VISEMES } from '../../../src/core/visemes.js';
import {
  addEdit,
  createPlayer,
  keepEdits,
  readTrack,
  removeEdits,
  toCues,
  writeTrack,
} from '../../../src/tracks/index.js';
import {
  anyScript,
  build,
  framesOf,
  listed,
  SEEDED,
  SENTENCE,
  sentence,
  spansOf,
  strongest,
  text,
  weight,
} from './support.js';

const closures = spansOf(SENTENCE).filter(({ viseme }) => viseme === 'PP' || viseme === 'FF');
const shapeAt = (cues, time) => cues.find(({ start, end }) => start <= time && time < end)?.shape;

describe.each([
  [12, 1],
  [24, 1],
  [24, 2],
  [12, 2],
])('at %i fps with a hold of %i frames', (fps, hold) => {
  test('lip closures survive and the line ends at rest', () => {
    const file = text(sentence, 'dat', { fps, minHold: hold / fps });
    const { cues } = readTrack(file, { fps }).held;
    for (const { viseme, start, end } of closures) {
      expect(shapeAt(cues, (start + end) / 2), `${viseme} at ${start}`).toBe(viseme === 'PP' ? 'MBP' : 'FV');
    }
    for (const { start, end } of cues.slice(0, -1))
      expect(Math.round((end - start) * fps)).toBeGreaterThanOrEqual(hold);
    expect(cues.at(-1).shape).toBe('rest');
  });
});

test.each([12, 24])('at %i fps the mouth opens between closures', (fps) => {
  const cues = toCues(sentence, { fps, minHold: 1 / 12 });
  expect(cues.filter(({ shape }) => shape === 'PP' || shape === 'FF')).toHaveLength(closures.length);
});

test.each([12, 24])('curves at %i fps show every closure and end at rest', (fps) => {
  const rows = text(sentence, 'csv', { fps })
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(',').map(Number));
  for (const { viseme, start, end } of closures) {
    const near = rows.filter(([time]) => Math.abs(time - (start + end) / 2) < 1 / fps);
    expect(Math.max(...near.map((row) => row[1 + VISEMES.indexOf(viseme)]))).toBeGreaterThanOrEqual(0.9);
  }
  expect(rows.at(-1)[1]).toBe(1);
});

test('cues always tile the line on whole frames, hold long enough and end at rest', () => {
  fc.assert(
    fc.property(anyScript, fc.constantFrom(12, 24, 30, 100), fc.integer({ min: 1, max: 4 }), (script, fps, hold) => {
      const track = build(framesOf(`${script} aa:50`));
      const cues = toCues(track, { rig: 'rhubarb', fps, minHold: hold / fps });
      cues.forEach(({ start, end, shape }, i) => {
        expect(start).toBe(cues[i - 1]?.end ?? 0);
        expect(shape).not.toBe(cues[i - 1]?.shape);
        expect(end * fps).toBeCloseTo(Math.round(end * fps), 6);
        if (i < cues.length - 1) expect(Math.round((end - start) * fps)).toBeGreaterThanOrEqual(hold);
      });
      expect(cues.at(-1).shape).toBe('X');
      expect(Math.abs(track.duration - cues.at(-1).end)).toBeLessThan(1 / fps);
    }),
    SEEDED,
  );
});

test("times in Rhubarb's two decimals still land on their frame", () => {
  const frames = toCues(sentence, { rig: 'rhubarb', fps: 24 }).map(({ start }) => Math.round(start * 24));
  const lines = text(sentence, 'rhubarb-tsv', { fps: 24 }).trim().split('\n').slice(0, -1);
  expect(lines.map((line) => Math.floor(Number.parseFloat(line) * 24))).toEqual(frames);
});

test("Rhubarb's optional shapes can be left out", () => {
  const withL = addEdit(sentence, { start: 2.3, end: 2.5, viseme: 'nn' });
  expect(text(withL, 'rhubarb-tsv')).toMatch(/G[^$]*H[^$]*X\n$/);
  const basic = text(withL, 'rhubarb-tsv', { extendedShapes: '' });
  expect(basic).toMatch(/^(\d\.\d\d\t[A-F]\n)+$/);
  expect(basic).toMatch(/A\n$/);
  expect(() => text(sentence, 'cues', { extendedShapes: 'Q' })).toThrow(/GHX/);
});

describe('hand edits', () => {
  const edit = { start: 1.2, end: 1.3, viseme: 'U' };
  const edited = addEdit(sentence, edit);

  test('show in the player, the cues and the curves, and leave the original alone', () => {
    expect(weight(createPlayer(edited).sample(1.25), 'U')).toBe(1);
    expect(listed(toCues(edited, { rig: 'rhubarb', minHold: 0 }))).toContain('F 1.2-1.3');
    expect(strongest(createPlayer(readTrack(text(edited, 'openfacefx'))).sample(1.25))).toBe('U');
    expect(strongest(createPlayer(sentence).sample(1.25))).toBe('aa');
  });

  test('survive saving and a rebake', () => {
    const rebaked = keepEdits(build(framesOf('sil:10 E:200 sil:10')), readTrack(writeTrack(edited, 'json')));
    const player = createPlayer(rebaked);
    expect([1.1, 1.25, 1.4].map((time) => strongest(player.sample(time)))).toEqual(['E', 'U', 'E']);
  });

  test('stay visible when shorter than the hold', () => {
    const brief = addEdit(sentence, { start: 2.5, end: 2.51, viseme: 'O' });
    expect(shapeAt(toCues(brief, { fps: 12, minHold: 0.16 }), 2.505)).toBe('O');
  });

  test('the newest wins, and removing one shows the bake again', () => {
    const step = fc.tuple(fc.nat(40), fc.integer({ min: 1, max: 20 }), fc.constantFrom('aa', 'PP', 'O', undefined));
    fc.assert(
      fc.property(fc.array(step), (steps) => {
        const expected = Array(60).fill(undefined);
        let track = sentence;
        for (const [from, length, viseme] of steps) {
          expected.fill(viseme, from, from + length);
          const span = { start: from / 20, end: (from + length) / 20 };
          track = viseme ? addEdit(track, { ...span, viseme }) : removeEdits(track, span);
        }
        const cues = readTrack(text(track, 'json')).edits.map(({ viseme, ...span }) => ({ ...span, shape: viseme }));
        expect(expected.map((_, i) => shapeAt(cues, (i + 0.5) / 20))).toEqual(expected);
        expect(removeEdits(track)).toEqual(sentence);
      }),
      SEEDED,
    );
  });

  test('a bad one is refused', () => {
    expect(() => addEdit(sentence, { ...edit, viseme: 'MBP' })).toThrow(/viseme must be one of/);
    expect(() => addEdit(sentence, { ...edit, end: 1 })).toThrow(/end must be/);
  });
});
