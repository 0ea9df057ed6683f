import { bake, readTimings } from 'lipstream/bake';
import { createPlayer } from 'lipstream/tracks';
import { speakVoicevox } from 'lipstream/tts';
import { expect, it } from 'vitest';
import { toVisemeSpans } from '../../../src/phonemes/spans.js';
import { voicevoxTimings } from '../../../src/phonemes/vendors/voicevox.js';
import { leader } from '../../support/speech.js';
import { mockFetch, recordingLips, tone, wav } from './mocks.js';

const mora = (text, consonant, vowel, vowel_length = 0.12) => ({
  text,
  consonant,
  consonant_length: consonant && 0.08,
  vowel,
  vowel_length,
  pitch: 5.5,
});
const queryOf = (phrases, settings = {}) => ({
  accent_phrases: phrases,
  speedScale: 1,
  prePhonemeLength: 0.1,
  postPhonemeLength: 0.1,
  ...settings,
});
const MAMO = queryOf([{ moras: [mora('マ', 'm', 'a'), mora('モ', 'm', 'o')], pause_mora: null }]);
const framesOf = (query) => voicevoxTimings(query).phonemes.map(({ start, end }) => Math.round((end - start) * 93.75));

it('plays the engine’s WAV with the moras as shapes and the phrase as a word', async () => {
  const line = speakVoicevox(recordingLips(), mockFetch(wav(tone(14_400), 24000)), MAMO);
  expect((await line.done).reason).toBe('finished');
  expect([0.05, 0.11, 0.19, 0.31, 0.39, 0.51].map(line.visemeAt)).toEqual(['sil', 'PP', 'aa', 'PP', 'O', 'sil']);
  expect([line.samples.length, line.wordAt(0.3)]).toEqual([14_400, 'マモ']);
});

it('bakes a saved query', async () => {
  const { track } = await bake({ timings: readTimings(JSON.stringify(MAMO, null, 2)) });
  const player = createPlayer(track);
  const shapes = [0.14, 0.24, 0.34, 0.44, 0.59].map((time) => leader([...player.sample(time).visemes]));
  expect(shapes).toEqual(['PP', 'aa', 'PP', 'O', 'sil']);
});

it('follows the speed, the pause settings and the rise of a question, in the engine’s whole frames', () => {
  const phrases = [
    { moras: [mora('ネ', 'n', 'e')], pause_mora: mora('、', null, 'pau', 0.3) },
    { moras: [mora('ア', null, 'a')], is_interrogative: true },
  ];
  expect(framesOf(queryOf(phrases))).toEqual([9, 8, 11, 28, 11, 14, 9]);
  const settings = { speedScale: 2, pauseLength: 0.5, pauseLengthScale: 2 };
  expect(framesOf(queryOf(phrases, settings))).toEqual([5, 4, 6, 47, 6, 7, 5]);
});

it('knows every sound of the engine, and shuts the lips on ン only before a lip sound', () => {
  const consonants = 'b by ch d dy f g gw gy h hy j k kw ky m my n ny p py r ry s sh t ts ty v w y z'.split(' ');
  const moras = [
    ...consonants.map((each) => mora('', each, 'a')),
    ...'A E I O U a e i o u N cl'.split(' ').map((each) => mora('', null, each)),
  ];
  const { phonemes } = voicevoxTimings(queryOf([{ moras }]));
  expect(toVisemeSpans(phonemes, 'ipa').unknown).toEqual([]);
  const n = mora('ン', null, 'N');
  const query = queryOf([
    { moras: [n, mora('ポ', 'p', 'o'), n, mora('フ', 'f', 'u'), n], pause_mora: mora('', null, 'pau') },
  ]);
  expect(
    voicevoxTimings(query)
      .phonemes.map(({ symbol }) => symbol)
      .join(' '),
  ).toBe('sil m p o ɴ ɯ ɯ ɴ pau sil');
});

it('leaves the mouth to the sound when an engine gives no lengths', () => {
  expect(voicevoxTimings(queryOf([{ moras: [mora('ア', null, 'a', 0)] }]))).toEqual({});
});

it.each([
  [{ detail: 'The style was not found.' }, /VOICEVOX failed: The style was not found/],
  [{}, /accent_phrases/],
  [queryOf([{ moras: [mora('ア', null, 'a', -1)] }]), /vowel_length must be a number/],
  [queryOf([{ moras: [null] }]), /name its sounds/],
  [{ ...MAMO, speedScale: 0 }, /speedScale must be above 0/],
])('fails the line for the query %j', async (query, message) => {
  const { error } = await speakVoicevox(recordingLips(), [wav(tone(100), 24000)], query).done;
  expect(error.message).toMatch(message);
});
