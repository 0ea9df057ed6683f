import Meyda from 'meyda';
import { describe, expect, test } from 'vitest';
import { Analyser } from '../../../src/analysis/analyser.js';
import { Engine } from '../../../src/analysis/engine.js';
import { HEAD_DELAYS, HOP, INPUTS } from '../../../src/analysis/evidence.js';
import { BANDS, createWindow, FeatureState, FFT_SIZE, FLOOR, WINDOW_SIZE } from '../../../src/analysis/features.js';
import { Resampler } from '../../../src/analysis/resampler.js';
import {
  concat,
  convert,
  fixtureBytes,
  mean,
  model,
  phonesOf,
  samplesOf,
  seeded,
  silence,
  tone,
} from '../../support/speech.js';

const bomb = samplesOf('a-bomb');
const largestGap = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));
const padded = concat(new Float32Array(WINDOW_SIZE), bomb);
const windowAt = (frame) => padded.subarray((frame + 1) * HOP, (frame + 1) * HOP + WINDOW_SIZE);

describe.each([
  ['SIMD', true],
  ['plain', false],
])('the %s kernel', (_, simd) => {
  const engine = new Engine(model, simd);

  test('is the one asked for', () => expect(engine.kernel.simd).toBe(simd));

  test.each([10, 25, 40, 55])("gives meyda's mel bands at frame %i", (frame) => {
    const [samples, window] = [windowAt(frame), createWindow()];
    const offset = mean(samples.map((x, i) => x * window[i])) / mean(window);
    // Meyda's floor is 1, so the signal is scaled to make ours the same.
    const signal = new Float32Array(FFT_SIZE).map((_, i) =>
      i < WINDOW_SIZE ? ((samples[i] - offset) * window[i]) / Math.sqrt(FLOOR) : 0,
    );
    Object.assign(Meyda, { sampleRate: 16000, bufferSize: FFT_SIZE, melBands: BANDS, windowingFunction: 'rect' });
    const state = new FeatureState();
    engine.features.load(samples);
    engine.features.extract(state);
    expect(
      largestGap(
        state.logMel.map((value) => value - Math.log(FLOOR)),
        Meyda.extract('melBands', signal),
      ),
    ).toBeLessThan(2e-3);
  });

  test('gives the features and outputs that training gave', () => {
    const pins = JSON.parse(new TextDecoder().decode(fixtureBytes('training-pin.json')));
    const [features, state, visemes] = [
      new FeatureState(),
      engine.network.createState(),
      new Float32Array(17 * HEAD_DELAYS.length),
    ];
    expect(pins.length).toBeGreaterThan(5);
    let frame = 0;
    for (const pin of pins) {
      for (; frame <= pin.frame; frame++) {
        engine.features.load(windowAt(frame));
        engine.features.extract(features);
        engine.network.step(engine.features.output, state, HEAD_DELAYS.length);
      }
      for (const head of HEAD_DELAYS.keys()) engine.network.readVisemes(head, visemes, 17 * head);
      expect(largestGap(engine.kernel.view(engine.features.output, INPUTS), pin.features)).toBeLessThan(3e-3);
      expect(largestGap(visemes, pin.chances)).toBeLessThan(0.01);
    }
  });

  test.each([8000, 11025, 22050, 44100, 48000, 44101, 96000, 384000])(
    'resamples %i Hz with a flat passband and no aliasing',
    (rate) => {
      const decibelsOf = (hertz) => {
        const [input, output] = [tone(hertz, 0.1, rate, 1), silence(0.1)];
        const resampler = new Resampler(engine.resampling, rate, 16000, 32, 'analysis');
        for (let at = 0, made = 0; at < input.length; at += 100) {
          const block = input.subarray(at, at + 100);
          resampler.buffer.set(block, resampler.filled);
          resampler.filled += block.length;
          made += resampler.read(output, made, output.length - made);
        }
        return 10 * Math.log10(2 * mean(output.subarray(400, 1200).map((x) => x * x)));
      };
      for (const hertz of [100, 1000, Math.min(6000, rate * 0.37)])
        expect(Math.abs(decibelsOf(hertz))).toBeLessThan(0.2);
      for (const hertz of [8600, 10000, 15000].filter((hertz) => hertz < rate / 2))
        expect(decibelsOf(hertz)).toBeLessThan(-60);
    },
  );

  test.each([8000, 16000, 22050, 24000, 44100, 48000])('plays %i Hz in time, with nothing added to a tone', (rate) => {
    for (const hertz of [100, 1000, 0.42 * rate]) {
      const [input, output] = [tone(hertz, 0.1, rate, 1), silence(0.1, 48000)];
      const resampler = new Resampler(engine.resampling, rate, 48000, 48, 'playback');
      for (let at = 0, made = 0; at < input.length; ) {
        const block = input.subarray(at, at + Math.min(resampler.room, resampler.needs(128)));
        resampler.buffer.set(block, resampler.filled);
        resampler.filled += block.length;
        at += block.length;
        made += resampler.read(output, made, 128);
      }
      expect(largestGap(output.subarray(400, 4000), tone(hertz, 0.1, 48000, 1).subarray(400, 4000))).toBeLessThan(1e-3);
    }
  });
});

function tapeOf(engine, samples, rate) {
  const analyser = new Analyser(engine, rate);
  for (let at = 0; at < samples.length; ) at = analyser.push([samples], at, samples.length);
  return analyser.tape;
}

test('the two kernels give the same evidence', () => {
  const samples = convert(bomb, 16000, 44100);
  const [simd, plain] = [true, false].map((simd) => tapeOf(new Engine(model, simd), samples, 44100).values);
  expect(largestGap(simd, plain)).toBeLessThan(0.01);
});

test.each([3000, 11025, 22050, 44100, 44101, 384000])('three seconds at %i Hz are exactly 300 moments', (rate) => {
  const engine = Engine.for(model);
  expect(tapeOf(engine, silence(3, rate), rate).length).toBe(300);
  expect(tapeOf(engine, silence(3, rate).subarray(1), rate).length).toBe(299);
});

describe('in room tone', () => {
  const hiss = (seconds, level) => {
    const random = seeded(1);
    return silence(seconds).map(() => level * (random() - 0.5));
  };
  /** For each hop, whether the network ran. */
  function wakefulness(samples) {
    const analyser = new Analyser(Engine.for(model), 16000);
    const awake = [];
    for (let at = 0; at < samples.length; awake.push(Number(analyser.awake)))
      at = analyser.push([samples], at, samples.length);
    return awake;
  }

  test('the network rests, and hears a word from its start', () => {
    const start = 400 + phonesOf('a-bomb').find(({ symbol }) => symbol !== 'SIL').start * 100;
    const awake = wakefulness(hiss(4 + bomb.length / 16000, 0.01).map((x, i) => x + (bomb[i - 64000] ?? 0)));
    expect(mean(awake.slice(150, 400))).toBeLessThan(0.25);
    expect(awake.slice(start + 1, start + 40)).not.toContain(0);
  });

  test.each([
    ['swells slowly', (seconds) => 10 ** (Math.max(0, seconds - 3) / 5)],
    ['falls', (seconds) => (seconds < 4 ? 1 : 0.3)],
  ])('it wakes when the noise %s', (_, gain) => {
    const awake = wakefulness(hiss(6, 0.01).map((x, i) => x * gain(i / 16000)));
    expect(awake.slice(250, 300)).toContain(0);
    expect(awake.slice(400)).toContain(1);
  });
});

test('wild samples are silence to a jaw voice', () => {
  const analyser = Object.assign(new Analyser(Engine.for(model), 48000), { jawOnly: true });
  const samples = silence(1, 48000).map((_, i) => [Number.NaN, Number.POSITIVE_INFINITY, 1e30][i % 1000] ?? 0);
  for (let at = 0; at < samples.length; ) at = analyser.push([samples], at, samples.length);
  expect(analyser.deadHops).toBe(100);
});

test('the model file is at most 400 kB', () => {
  expect(fixtureBytes('../../src/analysis/model.bin').length).toBeLessThanOrEqual(400_000);
});
