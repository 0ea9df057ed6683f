import { VISEMES } from 'lipstream';
import { describe, expect, it } from 'vitest';
import { fileAddressOf } from '../../../demo/overlay/obs.js';
import { SAMPLES } from '../../../demo/samples/index.js';
import { guessLayout } from '../../../demo/stage/faces/picture-names.js';
import { findByName } from '../../../demo/stage/microphone.js';
import { describeSituation } from '../../../demo/stage/status.js';

describe('names of mouth pictures', () => {
  /** Each file's place, less the set and `neutral`. */
  function placesOf(names) {
    const { mouthSet, pictures } = guessLayout(names);
    const placeOf = (name) => Object.keys(pictures).find((place) => pictures[place] === name);
    return [mouthSet, names.map((name) => placeOf(name)?.replace(`${mouthSet}/`, '').replace('neutral/', ''))];
  }

  it.each([
    ['open-closed', { 'closed.png': 'closed', 'open (1).png': 'open' }],
    ['open-closed', { 'mouthClosed.png': 'closed', 'mouthOpen.png': 'open' }],
    ['open-closed', { 'not talking.png': 'closed', 'talking.png': 'open' }],
    ['open-closed', { 'kiki.png': 'closed', 'kiki_talk.png': 'open', 'kiki_blink.png': 'closed/blink' }],
    ['open-closed', { 'IMG_2.png': 'open', 'IMG_1.png': 'closed', 'IMG_3.png': undefined }],
    ['open-closed', { 'IMG_1.png': undefined, 'kiki.png': 'closed', 'kiki_talk.png': 'open' }],
    ['open-closed', { 'holiday.png': 'closed' }],
    ['open-closed', { 'open.png': 'open' }],
    [
      'open-closed',
      {
        'mouth open eyes closed.png': 'open/blink',
        'mouth open eyes open.png': 'open',
        'mouth closed eyes open.png': 'closed',
        'eyes closed mouth closed.png': 'closed/blink',
      },
    ],
    [
      'open-closed',
      {
        'closed mouth open eyes.gif': 'closed',
        'open mouth closed eyes.gif': 'open/blink',
        'closed eyes closed mouth.gif': 'closed/blink',
        'open eyes open mouth.gif': 'open',
      },
    ],
    [
      'open-closed',
      {
        'idle.png': 'closed',
        'talk.png': 'open',
        'Kiki Angry.png': 'angry/closed',
        'kiki_angry_talk.png': 'angry/open',
      },
    ],
    [
      'open-closed',
      {
        'me_body.png': 'body/neutral',
        'me_mouth_idle.png': 'closed',
        'me_mouth_talk.png': 'open',
        'me_mouth_blink_talk.png': 'open/blink',
      },
    ],
    ['rhubarb', Object.fromEntries([...'ABCDEFX'].map((shape) => [`Kiki_mouth-${shape}.PNG`, shape]))],
    ['vowel-drawings', Object.fromEntries(['closed', ...'AIUEO'].map((shape) => [`${shape}.png`, shape]))],
    ['preston-blair', { 'lisa MBP.webp': 'MBP', 'lisa AI.webp': 'AI', 'lisa rest.webp': 'rest' }],
    ['oculus', Object.fromEntries(VISEMES.map((viseme) => [`${viseme}.png`, `viseme_${viseme}`]))],
  ])('guesses %s from %j', (set, places) => {
    expect(placesOf(Object.keys(places))).toEqual([set, Object.values(places)]);
  });
});

describe('a microphone’s name', () => {
  const labels = ['Microphone (2- Yeti) (046d:0ab7)', 'Line (USB) (1111:0001)', 'Line (USB) (1111:0002)'];
  const find = (name) =>
    findByName(
      labels.map((label, deviceId) => ({ label, deviceId })),
      name,
    )?.deviceId;

  it('matches as another browser spells it', () => {
    expect([find('Microphone (Yeti)'), find(labels[2])]).toEqual([0, 2]);
  });

  it('never matches by guessing', () => {
    expect([find('Microphone'), find('Line (USB)')]).toEqual([undefined, undefined]);
  });
});

describe('the status line', () => {
  const listening = { engine: 'active', microphone: { is: 'open', name: 'Yeti' }, intensity: 1 };

  it.each([
    [{}, /^Listening to “Yeti”/],
    [{ engine: 'input-silent' }, /“Yeti” is silent.*muted/],
    [{ engine: 'context-suspended' }, /Click anywhere/],
    [{ engine: 'context-suspended', microphone: { is: 'off' } }, /Start the microphone/],
    [{ engine: 'failed' }, /Reload/],
    [{ intensity: 0 }, /Intensity is at 0/],
  ])('explains %j', (change, words) => {
    expect(describeSituation({ ...listening, ...change })[1]).toMatch(words);
  });
});

it.each([
  ['http://absolute/C:/My+Files/a%2Bb.html', 'file:///C:/My%20Files/a%2Bb.html'],
  ['http://absolute//home/me/o.html', 'file:///home/me/o.html'],
  ['http://localhost/overlay.html', undefined],
])('finds the file that OBS serves as %s', (served, file) => {
  expect(fileAddressOf(new URL(served))).toBe(file);
});

it('has a time for each word of each sample', () => {
  for (const { transcript, times } of SAMPLES) expect(times).toHaveLength(transcript.split(' ').length + 1);
});
