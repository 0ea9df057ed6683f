import { expect, test } from 'vitest';
import { retune } from '../../../bench/blend-trials.js';
import { Packet, PacketKind } from '../../../src/analysis/packet.js';
import { curvesOf, LISTENING, largestStep, peak, SPEAKING } from '../../support/packets.js';

/** The same evidence with a rule on, and with it switched off. */
const withAndWithout = (text, mode, off, options) =>
  [mode, { ...mode, visemes: retune(mode.visemes, off) }].map((tuned) => curvesOf(text, tuned, options));
const sealedHops = ({ PP }) => PP.flatMap((weight, hop) => (weight >= 0.9 ? [hop] : []));

test('sharpness gives the likelier of two shapes more than its chance', () => {
  const mode = { ...LISTENING, visemes: retune(LISTENING.visemes, { 'loyalty.share': 0, 'sharpness.power': 2 }) };
  const [on, off] = withAndWithout('E*0.75+I*0.25:30', mode, { 'sharpness.power': 1 });
  expect(on.E.at(-1)).toBeCloseTo(0.9, 2);
  expect(off.E.at(-1)).toBeCloseTo(0.75, 2);
});

test('loyalty keeps the leader through a near tie', () => {
  const [on, off] = withAndWithout('E:10 E*0.47+I*0.53:20', LISTENING, { 'loyalty.share': 0 });
  expect(on.E.at(-1)).toBeGreaterThan(on.I.at(-1));
  expect(off.E.at(-1)).toBeLessThan(off.I.at(-1));
});

test('onset lets doubtful sound go on with speech, but not start it', () => {
  const doubt = 'SS*0.66+sil*0.34:60';
  const [on, off] = withAndWithout(`sil:5 ${doubt}`, LISTENING, { 'onset.startAt': 0.5 });
  expect(peak(on.SS)).toBe(0);
  expect(off.SS.at(-1)).toBeGreaterThan(0.9);
  expect(curvesOf(`aa:10 ${doubt}`, LISTENING).SS.at(-1)).toBeGreaterThan(0.9);
});

test('release is slowest after a pause, quicker on a muted input, and quickest after an interrupt', () => {
  const hopsToRest = (silence, edit) => curvesOf(`aa:20 ${silence}`, LISTENING, { edit }).sil.indexOf(1, 20) - 20;
  const halt = (packet, hop) => hop >= 20 && packet.fill(PacketKind.halt, Packet.kind, Packet.kind + 1);
  expect(hopsToRest('sil:50')).toBeCloseTo(30, -0.5);
  expect(hopsToRest('sil:50:-100')).toBeCloseTo(21, -0.5);
  expect(hopsToRest('sil:50', halt)).toBeCloseTo(8, -0.5);
});

test('blip lets go of a very short sound sooner', () => {
  const [on, off] = withAndWithout('sil:5 SS:4 sil:50', LISTENING, { 'blip.shorterThanMs': 10 });
  expect(on.sil.indexOf(1, 10)).toBeLessThan(off.sil.indexOf(1, 10) - 10);
});

test('readiness parts the lips before the first sound', () => {
  const [on, off] = withAndWithout('sil:20 aa:20', SPEAKING, { 'readiness.leadMs': 0 });
  expect(on.aa[16]).toBeGreaterThan(0.2);
  expect(off.aa[16]).toBe(0);
});

test('seal shuts the lips whole, and holds them for 40 ms', () => {
  const [on, off] = withAndWithout('aa:20 PP:3 aa:20', SPEAKING, { 'seal.holdMs': 0 });
  expect(sealedHops(on)).toHaveLength(4);
  expect(sealedHops(off).length).toBeLessThan(4);
});

test('sureSeal saves a brief closure from a smooth blend', () => {
  const [on, off] = withAndWithout('aa:20 PP:2 aa:20', LISTENING, { 'sureSeal.at': 2 }, { smoothness: 1 });
  expect(sealedHops(on)).toHaveLength(4);
  expect(sealedHops(off)).toEqual([]);
});

test('doubt stops an unsure closure short', () => {
  const [on, off] = withAndWithout('aa:20 PP*0.65+DD*0.35:5 aa:20', LISTENING, { 'doubt.highest': 1 });
  expect(peak(on.PP)).toBeCloseTo(0.4, 2);
  expect(peak(off.PP)).toBeGreaterThan(0.5);
});

test('longNasal shuts the lips on a drawn-out nasal that may be an M, and not on a short one', () => {
  const [on, off] = withAndWithout('aa:20 PP*0.4+nn*0.6:16 sil:5', LISTENING, { 'longNasal.sealAt': 2 });
  expect(peak(on.PP)).toBeGreaterThan(0.9);
  expect(peak(off.PP)).toBeLessThan(0.5);
  expect(peak(curvesOf('aa:20 PP*0.4+nn*0.6:5 aa:20', LISTENING).PP)).toBeLessThan(0.5);
});

test('faintSeal seals a closure that peaks below the usual threshold', () => {
  const mode = { ...SPEAKING, visemes: retune(SPEAKING.visemes, { 'seal.at': 0.7, 'faintSeal.at': 0.35 }) };
  const [on, off] = withAndWithout('aa:20 PP*0.55+DD*0.45:6 aa:20', mode, { 'faintSeal.at': 2 });
  expect(peak(on.PP)).toBeGreaterThan(0.9);
  expect(peak(off.PP)).toBeLessThan(0.5);
});

test('lateSeal seals once if hindsight confirms a doubtful closure, and adds nothing to a sure one', () => {
  const heard = (mix, chance) =>
    curvesOf(`aa:20 ${mix}:4 aa:30`, LISTENING, { hindsight: (moment) => (moment >= 20 && moment < 24 ? chance : 0) });
  expect(sealedHops(heard('PP*0.7+DD*0.3', 0.2))).toEqual([]);
  expect(sealedHops(heard('PP*0.7+DD*0.3', 0.95))).toEqual([23, 24, 25, 26]);
  expect(heard('PP', 1).PP).toEqual(heard('PP', 0).PP);
});

test('effort opens a soft vowel less than a loud one', () => {
  const [on, off] = withAndWithout('aa:30:-15 aa:30:-30', LISTENING, { 'effort.softest': 1 });
  expect(on.aa.at(-1)).toBeLessThan(0.85);
  expect(off.aa.at(-1)).toBeCloseTo(1, 2);
});

test('stalePeak forgets a bang sooner', () => {
  const [on, off] = withAndWithout('aa:10:0 aa:150:-40', LISTENING, { 'stalePeak.belowDb': 200 });
  expect(on.aa.at(-1)).toBeGreaterThan(off.aa.at(-1) + 0.1);
});

test('speedLimit spreads the widest move over several hops', () => {
  const off = { 'speedLimit.openingPerHop': 1, 'speedLimit.weightPerHop': 1 };
  const [limited, free] = withAndWithout('aa:20 PP:8 aa:20', LISTENING, off);
  expect(largestStep(limited.aa)).toBeLessThan(0.35);
  expect(largestStep(free.aa)).toBeGreaterThan(0.5);
});

test('tierFade slows a change of tier in mid-speech', () => {
  const edit = (packet, hop) =>
    packet.fill(hop < 20 ? PacketKind.speech : PacketKind.jaw, Packet.kind, Packet.kind + 1);
  const [on, off] = withAndWithout('U:20 aa:30', LISTENING, { 'tierFade.lastsMs': 0 }, { edit });
  expect(largestStep(on.aa.slice(19))).toBeLessThan(0.081);
  expect(largestStep(off.aa.slice(19))).toBeGreaterThan(0.2);
});

test('gate ignores quiet speech, and keeps the quiet consonants of loud speech', () => {
  const quiet = curvesOf('sil:5 aa:30:-45 PP:6:-55 aa:30:-45', LISTENING, { gate: -35 });
  expect([peak(quiet.aa), peak(quiet.PP), peak(quiet.opening)]).toEqual([0, 0, 0]);
  const text = 'aa:30:-20 PP:8:-55 aa:30:-20';
  expect(curvesOf(text, LISTENING, { gate: -35 })).toEqual(curvesOf(text, LISTENING));
});
