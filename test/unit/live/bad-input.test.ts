import { readdirSync } from 'node:fs';
import { createLipSync, LipSyncError } from 'lipstream';
import { expect, test } from 'vitest';
import { say, startVoice } from '../../support/simulated-voice.js';
import { fixtureBytes, fixturePath, leader, pcmOf } from '../../support/speech.js';

const mp3 = fixtureBytes(`audio/${readdirSync(fixturePath('audio')).find((name) => name.endsWith('.mp3'))}`);
const errorBody = JSON.stringify({
  error: { message: 'You exceeded your current quota, please check your plan and billing details.' },
});
const typed = (code, pattern) =>
  expect.objectContaining({ name: 'LipSyncError', code, message: expect.stringMatching(pattern) });

async function expectNextLineToPlay(world, lips) {
  const next = say(lips, pcmOf('a-bomb'));
  expect((await world.run(1, lips)).map(({ visemes }) => leader(visemes))).toContain('aa');
  expect(await next.done).toEqual({ playedMs: 800, reason: 'finished', started: true });
}

test.each([
  ['MP3', mp3, /MP3/],
  ['an error body', new TextEncoder().encode(errorBody), /quota/],
  ['bad base64', 'not base64!', /base64/],
  ['a number', 7, /Number/],
])('%s sent as PCM fails the line in silence, and the next one plays', async (_, chunk, pattern) => {
  const { world, lips } = await startVoice();
  const line = lips.speak({ sampleRate: 24000 });
  expect(() => line.write(chunk)).toThrow(typed('invalid-audio', pattern));
  await world.run(0.2);
  expect(await line.done).toMatchObject({ reason: 'failed', started: false, error: expect.any(LipSyncError) });
  expect(world.sound.some(Boolean)).toBe(false);
  await expectNextLineToPlay(world, lips);
});

test('streamed MP3 is decoded when the line expects it', async () => {
  const { world, lips } = await startVoice();
  const line = lips.speak({ encoding: 'mp3' });
  for (let at = 0; at < mp3.length; at += 333) line.write(mp3.subarray(at, at + 333));
  line.end();
  let result;
  line.done.then((ending) => (result = ending));
  while (!result) await world.run(0.1);
  expect(result).toMatchObject({ reason: 'finished', started: true });
  expect(world.sound.some((x) => x > 0.05)).toBe(true);
});

test('a refused request and a broken stream reject the pipe with their cause', async () => {
  const { world, lips } = await startVoice();
  const pipe = (source) => world.settle(lips.speak({ sampleRate: 24000 }).pipe(source));
  await expect(pipe(new Response(errorBody, { status: 429 }))).rejects.toEqual(typed('fetch-failed', /429.*quota/));
  await expect(pipe(new ReadableStream({ pull: (c) => c.error(new Error('reset')) }))).rejects.toEqual(
    typed('fetch-failed', /reset/),
  );
  await expect(pipe([1, 2])).rejects.toEqual(typed('invalid-source', /ReadableStream/));
  await expectNextLineToPlay(world, lips);
});

test('a write after the end, or past the limit, is refused and costs the line nothing', async () => {
  const { world, lips } = await startVoice();
  const line = lips.speak({ sampleRate: 16000 });
  line.write(pcmOf('a-bomb'));
  expect(() => line.write(new Int16Array(64e6))).toThrow(typed('limit-exceeded', /64 million.*pipe/));
  line.end();
  expect(() => line.write(pcmOf('a-bomb'))).toThrow(typed('line-ended', /speak\(\)/));
  await world.run(1);
  expect(await line.done).toMatchObject({ playedMs: 800, reason: 'finished' });
  expect(() => line.write(pcmOf('a-bomb'))).toThrow(typed('line-ended', /speak\(\)/));
});

test('options out of range are named, and change nothing', async () => {
  const { world, lips } = await startVoice();
  for (const [name, call] of [
    ['updateRate', () => lips.configure({ tier: 'jaw', updateRate: 5 })],
    ['intensity', () => lips.configure({ intensity: Number.NaN })],
    ['gains.jaw', () => lips.configure({ gains: { jaw: -1 } })],
    ['gains', () => lips.configure({ gains: { nose: 1 } })],
    ['smoothness', () => lips.configure({ smoothness: '1' })],
    ['offsetMs', () => lips.configure({ offsetMs: 5000 })],
    ['tier', () => lips.configure({ tier: 'ultra' })],
    ['sampleRate', () => lips.speak({ sampleRate: 24 })],
    ['sampleRate', () => lips.speak()],
    ['encoding', () => lips.speak({ sampleRate: 24000, encoding: 'aac' })],
    ['cushionMs', () => lips.speak({ sampleRate: 24000, cushionMs: -1 })],
    ['delayMs', () => lips.connect(world.createTrack([0]), { delayMs: 201 })],
    ['volume', () => (lips.volume = 3)],
    ['event', () => lips.on('start', () => {})],
  ]) {
    expect(call).toThrow(typed('invalid-option', name));
  }
  expect(() => lips.connect('microphone')).toThrow(typed('invalid-source', /MediaStream/));
  expect(lips.tier).toBe('full');
  await expectNextLineToPlay(world, lips);
});

test('a damaged model is refused, and leaves nothing running', async () => {
  const { world, lips } = await startVoice();
  await world.settle(lips.dispose());
  const model = fixtureBytes('../../src/analysis/model.bin');
  const changed = (at) => model.map((byte, i) => (i === at ? byte ^ 1 : byte));
  for (const [bytes, cause] of [
    [model.subarray(0, 9999), /cut off/],
    [changed(5000), /damaged/],
    [changed(4), /version 3/],
    [mp3, /not a lipstream/],
  ]) {
    await expect(world.settle(createLipSync({ model: bytes }))).rejects.toEqual(typed('invalid-model', cause));
    await world.run(0.2);
    expect([world.workers.size, world.context.state]).toEqual([0, 'closed']);
  }
});

test('every call after dispose() says so', async () => {
  const { world, lips } = await startVoice();
  await world.settle(lips.dispose());
  for (const call of ['connect', 'disconnect', 'speak', 'play', 'pause', 'resume', 'cancel', 'configure', 'on']) {
    expect(() => lips[call]()).toThrow(typed('disposed', `${call}.*createLipSync`));
  }
  await expect(lips.useMicrophone()).rejects.toEqual(typed('disposed', /createLipSync/));
  await expect(lips.dispose()).resolves.toBeUndefined();
});

test('on a server, createLipSync() points to baking', async () => {
  await expect(createLipSync()).rejects.toEqual(typed('unsupported', /lipstream\/bake/));
});
