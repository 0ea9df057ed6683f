import fc from 'fast-check';
import { ARTICULATORS, VISEMES } from 'lipstream';
import { bake } from 'lipstream/bake';
import { createFace } from 'lipstream/face';
import { createRig, parseMapping, presets } from 'lipstream/rigs';
import { addEdit, createPlayer, readTrack, toCues, writeTrack } from 'lipstream/tracks';
import { describe, expect, test } from 'vitest';
import { framesOf, SPEAKING } from '../../support/packets.js';
import { fixtureBytes, mean } from '../../support/speech.js';
import { poseOf, refusal, thrownBy } from './avatars.js';

const audio = fixtureBytes('speech.wav');
const { track } = await bake({ audio });
const TIMES = Array.from({ length: 580 }, (_, i) => i / 100);
const MIXING = Object.keys(presets).filter((name) => !/rhubarb|blair|classic|drawings|open-closed/.test(name));

const standing = (mouth, visemes = {}) => ({
  ...poseOf(visemes),
  mouth: Float32Array.from(ARTICULATORS, (name) => mouth[name] ?? 0),
});
const shown = (rig, pose) => Object.fromEntries(Array.from(rig.apply(pose), (value, c) => [rig.channels[c], value]));
const along = (player, read) => TIMES.map((time) => read(player.sample(time)));
const jerkiness = (rows) =>
  mean(rows.slice(2).map((row, i) => Math.hypot(...row.map((value, c) => value - 2 * rows[i + 1][c] + rows[i][c]))));

describe.each(MIXING)('the %s preset', (name) => {
  const rig = createRig(name);

  test('moves less abruptly than whole shapes do, and in the crisp style shows just the visemes', async () => {
    const crisp = createPlayer((await bake({ audio, style: 'crisp' })).track);
    const [natural, whole] = [createPlayer(track), crisp].map((player) =>
      along(player, (pose) => [...rig.apply(pose)]),
    );
    expect(whole).toEqual(along(crisp, ({ visemes }) => [...rig.apply({ visemes })]));
    expect(jerkiness(natural)).toBeLessThan(0.9 * jerkiness(whole));
    expect(jerkiness(natural)).toBeGreaterThan(0.2 * jerkiness(whole));
  });

  test('stays finite and in range for any articulators', () => {
    const values = (length) => fc.float32Array({ minLength: length, maxLength: length });
    const within = (visemes, mouth, coarticulation) =>
      rig.apply({ visemes, mouth, coarticulation }).every((value, c) => value >= rig.min[c] && value <= rig.max[c]);
    fc.assert(fc.property(values(15), values(8), fc.double(), within), { seed: 1, numRuns: 200 });
  });
});

test('ARKit keeps the jaw low under shut lips, and closes no more than a tuned jaw opens', () => {
  const pose = standing({ jaw: 0.5, contact: 1 }, { PP: 1 });
  const { jawOpen, mouthClose } = shown(createRig('arkit'), pose);
  expect(jawOpen).toBeGreaterThan(0.25);
  expect(mouthClose / jawOpen).toBeGreaterThan(0.75);
  for (const edit of [{ gain: 0.4 }, { gain: 1.5 }, { max: 0.1 }]) {
    const tuned = shown(createRig('arkit', { tuning: { channels: { jawOpen: edit } } }), pose);
    expect(tuned.mouthClose / tuned.jawOpen).toBeCloseTo(mouthClose / jawOpen, 5);
  }
});

test('an ARKit face without mouthClose shuts its jaw instead', () => {
  const available = presets.arkit.channels.map(({ name }) => name).filter((name) => name !== 'mouthClose');
  expect(shown(createRig('arkit', { available }), standing({ jaw: 0.5, contact: 1 }, { PP: 1 })).jawOpen).toBe(0);
});

test('five vowels round for an S before U, spread for one before I, and shut on P', () => {
  const rig = createRig('vrm');
  const rounded = shown(rig, standing({ opening: 0.2, jaw: 0.1, rounding: 0.5 }, { SS: 1 }));
  const spread = shown(rig, standing({ opening: 0.3, jaw: 0.1, spreading: 0.5 }, { SS: 1 }));
  expect([rounded.ou > 0.25, rounded.ih, spread.ih > 0.25, spread.ou]).toEqual([true, 0, true, 0]);
  expect([...rig.apply(standing({ contact: 0.9, opening: 0.05, rounding: 0.6 }, { PP: 1 }))]).toEqual([0, 0, 0, 0, 0]);
});

test.each([
  ['aa', 'aa'],
  ['E', 'ee'],
  ['I', 'ih'],
  ['O', 'oh'],
  ['U', 'ou'],
])('a held %s is led by %s on five vowels', (vowel, channel) => {
  const frame = Float32Array.from(framesOf(`sil:10 ${vowel}:40`, SPEAKING).at(-1));
  const values = shown(createRig('vrm'), { visemes: frame.subarray(0, 15), mouth: frame.subarray(15, 23) });
  expect(values[channel]).toBe(Math.max(...Object.values(values)));
});

test('of the shapes that fit, fifteen visemes show the one being heard', () => {
  const mouth = { opening: 0.35, jaw: 0.15, rounding: 0.45 };
  for (const viseme of ['CH', 'RR']) {
    const values = Object.entries(shown(createRig('oculus'), standing(mouth, { [viseme]: 1 })));
    expect(values.filter(([name]) => name !== 'viseme_sil').sort((a, b) => b[1] - a[1])[0][0]).toBe(`viseme_${viseme}`);
  }
});

test("a version 1 tuning's gains still scale the vowels, and leave the closures whole", () => {
  const ah = standing({ jaw: 0.6, opening: 0.7 }, { aa: 1 });
  for (const [preset, channel] of [
    ['arkit', 'jawOpen'],
    ['vrm', 'aa'],
  ]) {
    const open = (tuning) => shown(createRig(preset, { tuning }), ah)[channel];
    for (const tuning of [{ gain: 0.5 }, { visemes: { aa: 0.5 } }]) expect(open(tuning) / open({})).toBeCloseTo(0.5, 1);
  }
  const press = (tuning) => shown(createRig('arkit', { tuning }), standing({ contact: 1 }, { PP: 1 })).mouthPressLeft;
  expect(press({ gain: 0.2 })).toBe(press({}));
});

test('a program that writes to the visemes of a pose gets what it wrote, through the face layer too', () => {
  const [rig, player, face] = [createRig('arkit'), createPlayer(track), createFace({ seed: 1 })];
  const wanted = [...rig.apply(poseOf({ U: 1 }))];
  const pose = player.sample(0.45);
  expect([...rig.apply({ ...pose, visemes: poseOf({ U: 1 }).visemes })]).toEqual(wanted);
  pose.visemes.set(poseOf({ U: 1 }).visemes);
  expect([...rig.apply(pose)]).toEqual(wanted);
  expect([...rig.apply(face.update(pose, 0))]).toEqual(wanted);
  expect([...rig.apply(face.update(player.sample(0.45), 0))]).toEqual([...rig.apply(player.sample(0.45))]);
});

describe('a mapping of articulators', () => {
  const puppet = (articulators) => ({
    format: 'lipstream.mapping',
    version: 2,
    channels: [{ name: 'Flap' }, { name: 'Width', min: -1 }],
    articulators,
  });

  test('drives its channels, from a pose of visemes alone too', () => {
    const rig = createRig(
      parseMapping(puppet({ opening: { Flap: 1 }, spreading: { Width: 1 }, rounding: { Width: -1 } })),
    );
    expect(shown(rig, standing({ opening: 0.5, rounding: 0.25 }))).toEqual({ Flap: 0.5, Width: -0.25 });
    expect(shown(rig, poseOf({ aa: 1 }))).toEqual({ Flap: 1, Width: 0 });
    expect(rig.weights.U.Width).toBe(-1);
  });

  test('is refused for an unknown articulator, with the valid ones', () => {
    expect(thrownBy(() => parseMapping(puppet({ chin: { Flap: 1 } })))).toEqual(
      refusal('invalid-mapping', expect.stringContaining(`"chin". Use ${ARTICULATORS.join(', ')}.`)),
    );
  });
});

describe('a track', () => {
  const openings = (from, options) => along(createPlayer(from, options), ({ mouth }) => mouth[1]);
  const apart = (a, b) => mean(a.map((value, i) => Math.abs(value - b[i])));

  test('keeps its articulators and its style in a file', async () => {
    const expressive = (await bake({ audio, style: 'expressive' })).track;
    expect(readTrack(writeTrack(expressive, 'json'))).toEqual(expressive);
    expect(mean(openings(expressive))).toBeGreaterThan(1.3 * mean(openings(track)));
    expect(apart(openings(track, { style: 'expressive' }), openings(expressive))).toBeLessThan(0.12);
  });

  test.each(['csv', 'cues'])('read from %s, which has only visemes, moves much as it was baked', (format) => {
    const plain = readTrack(writeTrack(track, format), { format });
    expect(plain.mouth).toBeUndefined();
    expect(apart(openings(plain), openings(track))).toBeLessThan(mean(openings(track)) / 2);
  });

  test('without articulators gives the same ones in any order of reading', () => {
    const player = createPlayer({ ...track, mouth: undefined });
    const backwards = TIMES.toReversed().map((time) => player.sample(time).mouth[1]);
    expect(backwards.reverse()).toEqual(openings({ ...track, mouth: undefined }));
  });

  test('whose curves a program has replaced moves by those', () => {
    expect(mean(openings({ ...track, curves: {} }))).toBe(0);
  });

  test('shows a hand edit as its whole shape', () => {
    const [rig, edited] = [createRig('arkit'), addEdit(track, { start: 1, end: 1.3, viseme: 'O' })];
    expect([...rig.apply(createPlayer(edited).sample(1.15))]).toEqual([...rig.apply(poseOf({ O: 1 }))]);
  });
});

test.each([
  ['arpabet', 'AA N AA L AA D AA'],
  ['ipa', 'ɑ n ɑ l ɑ d ɑ'],
])("Rhubarb's H and Preston Blair's L show on the %s L, and not on N or D", async (alphabet, symbols) => {
  const phonemes = symbols.split(' ').map((symbol, i) => ({ symbol, start: 0.2 + 0.12 * i, end: 0.32 + 0.12 * i }));
  const baked = (await bake({ timings: { alphabet, phonemes } })).track;
  const drawn = (rig) => [1, 3, 5].map((i) => toCues(baked, { rig }).find(({ end }) => end > 0.25 + 0.12 * i).shape);
  expect(drawn('rhubarb')).toEqual(['B', 'H', 'B']);
  expect(drawn('preston-blair')).toEqual(['etc', 'L', 'etc']);
  expect(new Set(toCues(baked).map(({ shape }) => shape))).toEqual(
    new Set(VISEMES.filter((name) => /sil|aa|nn|DD/.test(name))),
  );
});
