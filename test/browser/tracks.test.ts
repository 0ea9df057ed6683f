import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { toText } from '../../scripts/byte-text.js';
import { fromRoot } from '../../scripts/entries.js';
import { openPage } from '../support/browser.js';

const PAGE = 'test/browser/pages/tracks.ts';
let session: Awaited<ReturnType<typeof openPage>>;

beforeAll(async () => {
  const speech = readFileSync(new URL('../fixtures/speech.wav', import.meta.url));
  const files = { '/speech.wav': speech, '/speech.cues': '0 A\r\n2000 F\r\n4000 D\r\n' };
  session = await openPage(PAGE, { files });
});
afterAll(() => session?.close());

test('follows an audio element through seeks, a change of speed, a loop and its end', async () => {
  const { shapes, openAtEnd, openWhilePaused } = await session.page.evaluate(async () => {
    const audio = new Audio(URL.createObjectURL(await (await fetch('/speech.wav')).blob()));
    const player = await loadPlayer('/speech.cues', { clock: audio });
    const event = (name) => new Promise((done) => audio.addEventListener(name, done, { once: true }));
    const shapes = [];
    const note = () => {
      const { visemes } = player.sample();
      shapes.push(VISEMES[visemes.indexOf(Math.max(...visemes))]);
    };
    const seek = (time) => {
      audio.currentTime = time;
      return event('seeked');
    };

    // Slow, so that a stalled page still wakes within the cue that it sought.
    audio.playbackRate = 0.1;
    await audio.play();
    for (const time of [2.2, 0.2, 4.4]) {
      await seek(time);
      note();
    }
    audio.pause();
    await new Promise((done) => setTimeout(done, 200));
    const openWhilePaused = 1 - player.sample().visemes[0];

    audio.loop = true;
    await seek(audio.duration - 0.05);
    const looped = event('seeked');
    await audio.play();
    await looped;
    note();

    audio.loop = false;
    await seek(4.5);
    audio.playbackRate = 4;
    if (!audio.ended) await event('ended');
    return { shapes, openWhilePaused, openAtEnd: 1 - player.sample(audio.currentTime).visemes[0] };
  });
  expect(shapes).toEqual(['U', 'PP', 'aa', 'PP']);
  expect([openWhilePaused, openAtEnd]).toEqual([0, 0]);
  expect(session.errors).toEqual([]);
});

test("the browser's own parsers read our WebVTT, XML and phoneme-bearing WAV", async () => {
  const result = await session.page.evaluate(async () => {
    const words = [{ text: '<b>R&D --> 言葉', start: 0.25, end: 1.5 }];
    const track = { ...readTrack('0 X\n250 D\n1500 X'), words, audio: '<a>&\u0001.wav' };

    const element = document.createElement('video').appendChild(document.createElement('track'));
    element.src = URL.createObjectURL(new Blob([writeTrack(track, 'vtt')], { type: FORMATS.vtt.mimeType }));
    element.track.mode = 'hidden';
    await new Promise((resolve, reject) => Object.assign(element, { onload: resolve, onerror: reject }));
    const captions = [...element.track.cues].map((cue) => [cue.startTime, cue.endTime, cue.getCueAsHTML().textContent]);

    const xml = new DOMParser().parseFromString(new TextDecoder().decode(writeTrack(track, 'rhubarb-xml')), 'text/xml');

    const wav = await (await fetch('/speech.wav')).arrayBuffer();
    const decode = async (bytes) =>
      (await new OfflineAudioContext(1, 1, 16000).decodeAudioData(bytes)).getChannelData(0);
    const after = await decode(writeTrack(track, 'valve', { wav }).buffer);
    const before = await decode(wav);
    return {
      captions,
      soundFile: xml.querySelector('soundFile').textContent,
      sameAudio: before.length === after.length && before.every((sample, i) => sample === after[i]),
      morph: [...writeTrack(track, 'vmd').subarray(58, 61)],
    };
  });
  expect(result).toEqual({
    captions: [[0.25, 1.5, '<b>R&D --> 言葉']],
    soundFile: '<a>&\uFFFD.wav',
    sameAudio: true,
    morph: [0x82, 0xa0, 0],
  });
});

test('playing tracks brings in no model and no Web Audio', async () => {
  const code = await session.page.evaluate(async () => {
    (await loadPlayer('/speech.cues')).sample(1);
    const scripts = performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js'));
    return (await Promise.all(scripts.map(async ({ name }) => (await fetch(name)).text()))).join('');
  });
  expect(code).toContain('MohoSwitch1');
  expect(code).not.toMatch(/AudioContext|AudioWorklet|WebAssembly|new Worker/);
  expect(code).not.toContain(toText(readFileSync(fromRoot('src/analysis/model.bin')).subarray(0, 8)));
});
