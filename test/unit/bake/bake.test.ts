import { bake } from 'lipstream/bake';
import { createPlayer, writeTrack } from 'lipstream/tracks';
import { describe, expect, it } from 'vitest';
import { resolveBlend } from '../../../src/blend/options.js';
import { FF, PP } from '../../../src/core/visemes.js';
import { loadModel, Renderer } from '../../../src/offline/index.js';
import { chunk, concat, fixture, formatChunk, noise, riff, samplesOf, wavOf } from '../audio/wav-files.js';
import { TIMING_FILES } from './timing-files.js';

const speech = fixture('speech.wav');
const bomb = fixture('a-bomb.wav');
const samples = samplesOf('speech.wav');
const TEXT = 'A bomb. Maybe my mother bought five big blue balloons. She thought the old church was too far away.';
/** From the voice's own phone times in speech.tsv. */
const STARTS = [
  0.22, 0.28, 0.81, 1.2, 1.39, 1.69, 1.97, 2.29, 2.55, 2.7, 3.33, 3.54, 3.87, 3.98, 4.26, 4.69, 4.84, 5.03, 5.29,
];
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const plain = await bake({ audio: speech });

describe('baking audio', () => {
  it('shuts the lips on the B of "bomb" and the M of "my", and parts them on the vowel', () => {
    const player = createPlayer(plain.track);
    expect(plain.warnings).toEqual([]);
    expect(plain.track.duration).toBeCloseTo(samples.length / 16000, 2);
    expect([0.36, 0.48, 1.23].map((time) => player.sample(time).visemes[PP] > 0.5)).toEqual([true, false, true]);
  });

  it('gives one track for every form of the audio, even when they bake side by side', async () => {
    const audioBuffer = { sampleRate: 16000, numberOfChannels: 1, getChannelData: () => samples };
    const forms = [
      speech.buffer,
      new Blob([speech]),
      new Response(speech),
      audioBuffer,
      { channels: [samples], sampleRate: 16000 },
    ];
    for (const result of await Promise.all(forms.map((audio) => bake({ audio })))) expect(result).toEqual(plain);
  });

  it.each([false, true])('matches the same audio streamed in small blocks, with live %s', async (live) => {
    const player = createPlayer((await bake({ audio: speech, live })).track);
    const gaps = [];
    const onPose = ({ visemes }, time) => {
      // `sil` is what the others leave, so it sums their thinning errors and has no bound of its own.
      if (time < samples.length / 16000 - 0.05)
        gaps.push(...player.sample(time).visemes.map((v, i) => (i === 0 ? 0 : Math.abs(v - visemes[i]))));
    };
    const renderer = new Renderer({
      model: await loadModel(),
      sampleRate: 16000,
      live,
      settings: resolveBlend({}),
      onPose,
    });
    for (let at = 0; at < samples.length; at += 128) renderer.push([samples.subarray(at, at + 128)]);
    renderer.end();
    expect(gaps.length).toBeGreaterThan(8000);
    expect(Math.max(...gaps)).toBeLessThan(0.05);
  });

  it('bakes 500 lines from memory, each the same and under 2 kB for a second of speech', async () => {
    const files = new Set();
    for (let line = 0; line < 500; line++) {
      files.add(new TextDecoder().decode(writeTrack((await bake({ audio: bomb })).track, 'json')));
    }
    expect(files.size).toBe(1);
    expect(writeTrack(plain.track, 'json').length / plain.track.duration).toBeLessThan(2000);
  });

  it('warns of silence, and of loud sound with no speech', async () => {
    expect(codes(await bake({ audio: wavOf(new Float32Array(32000)) }))).toEqual(['silent']);
    expect(codes(await bake({ audio: wavOf(noise(48000, 0.5)) }))).toEqual(['no-speech']);
  });

  it('reports progress, and stops when it is aborted', async () => {
    const shares = [];
    await bake({ audio: speech, text: TEXT, onProgress: (share) => shares.push(share) });
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect([shares[0] < 0.5, shares.at(-1)]).toEqual([true, 1]);
    const stop = new AbortController();
    await expect(bake({ audio: speech, signal: stop.signal, onProgress: () => stop.abort('enough') })).rejects.toBe(
      'enough',
    );
  });

  it('refuses a WAV of over a day from its first bytes', async () => {
    const head = concat(
      riff(formatChunk({ rate: 8000, bits: 8 }), chunk('data', [], 0xffffffff)),
      new Uint8Array(70000),
    );
    const audio = { size: 25 * 3600 * 8000, arrayBuffer() {}, slice: () => new Blob([head]) };
    const onProgress = () => expect.unreachable();
    await expect(bake({ audio, onProgress })).rejects.toMatchObject({ code: 'limit-exceeded' });
  });

  it.each([
    [{}, 'invalid-option'],
    [bomb, 'invalid-option'],
    [{ audio: 'line.wav' }, 'invalid-option'],
    [{ audio: bomb, intensity: 3 }, 'invalid-option'],
    [{ audio: bomb, live: true, text: 'a bomb' }, 'invalid-option'],
    [{ audio: bomb, language: '' }, 'invalid-option'],
    [{ audio: samples }, 'invalid-audio'],
    [{ audio: bomb.subarray(0, 9000) }, 'invalid-audio'],
    [{ audio: { channels: [], sampleRate: 16000 } }, 'invalid-audio'],
    [{ audio: new Response('gone', { status: 404 }) }, 'fetch-failed'],
    [{ audio: bomb, model: new Uint8Array(99) }, 'invalid-model'],
    [{ timings: { alphabet: 'arpabet', phonemes: [{ symbol: 'M', start: 0, end: 80 }] } }, 'invalid-timing'],
    [{ timings: { alphabet: 'arpabet', phonemes: [{ symbol: 'M', start: 1e7 }] } }, 'limit-exceeded'],
  ])('gives a typed error for bad call %#', (options, code) => expect(bake(options)).rejects.toMatchObject({ code }));
});

describe('baking with a transcript', () => {
  it.each([TEXT, TEXT.replace('five', '5').replace('balloons', 'baloonz')])('times the words of "%s"', async (text) => {
    const { track, warnings } = await bake({ audio: speech, text });
    expect(warnings).toEqual([]);
    expect(track.words.map((word) => word.text)).toEqual(text.split(' '));
    const misses = track.words.map(({ start }, i) => Math.abs(start - STARTS[i])).sort((a, b) => a - b);
    expect(misses[9]).toBeLessThanOrEqual(0.03);
    expect(misses.at(-1)).toBeLessThan(0.25);
  });

  it('warns of a transcript that does not fit, and bakes as if there were none', async () => {
    const result = await bake({
      audio: speech,
      text: 'Seven sisters sat under a tree, counting all the ships that never returned.',
    });
    expect(codes(result)).toEqual(['transcript-ignored']);
    expect(result.track).toEqual(plain.track);
  });

  it.each([
    ['Vielleicht kaufte meine Mutter Ballons.', 'de'],
    ['Может быть, мама купила шары.', undefined],
  ])('shares "%s" out over the speech', async (text, language) => {
    const { track, warnings } = await bake({ audio: speech, text, language });
    expect(warnings).toEqual([]);
    expect(track.curves).toEqual(plain.track.curves);
    expect(track.words).toHaveLength(5);
    expect(track.words[0].start).toBeGreaterThan(0.1);
    expect(track.words[4].end).toBeGreaterThan(5.4);
  });
});

describe('baking audio with timings', () => {
  it('lets the phonemes decide the shapes, and keeps the words', async () => {
    const { track } = await bake({ audio: bomb, timings: TIMING_FILES.TextGrid.replace('"M"', '"F"') });
    expect(createPlayer(track).sample(0.53).visemes[FF]).toBeGreaterThan(0.5);
    expect(track.words).toEqual([
      { text: 'a', start: 0.17, end: 0.2 },
      { text: 'bomb', start: 0.2, end: 0.6 },
    ]);
  });

  it('warns, naming the unit, of times far past the audio', async () => {
    const { warnings } = await bake({ audio: bomb, timings: { words: [{ text: 'bomb', start: 200, end: 600 }] } });
    expect(warnings).toEqual([{ code: 'timings-past-end', message: expect.stringMatching(/milliseconds/) }]);
  });
});
