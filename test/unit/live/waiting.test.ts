import { expect, it } from 'vitest';
import { say, startVoice } from '../../support/simulated-voice.js';
import { tone } from '../../support/speech.js';

const FORMAT = { encoding: 'float32', sampleRate: 16000 };
const sound = (seconds) => tone(220, seconds, 16000);

it('counts towards a time-out neither playing, nor a pause, nor the wait behind another line', async () => {
  const { world, lips } = await startVoice();
  say(lips, sound(1));
  const line = lips.speak({ ...FORMAT, timeoutMs: 500 });
  await world.run(1.2);
  lips.pause();
  await world.run(1);
  lips.resume();
  line.write(sound(1));
  await world.run(1.2);
  line.end();
  await world.run(0.2);
  expect(await line.done).toMatchObject({ reason: 'finished', playedMs: 1000 });
});

it('warns once about a line with no time-out that holds up others, and keeps it open', async () => {
  const { world, lips } = await startVoice({ sampleRate: 8000 });
  const line = lips.speak(FORMAT);
  const warnings = [];
  line.on('warning', ({ message }) => warnings.push(message));
  say(lips, sound(0.1));
  await world.run(33);
  expect(warnings).toEqual([expect.stringMatching(/no audio for 30 s and holds up others/)]);
  line.write(sound(0.1));
  line.end();
  await world.run(0.4);
  expect((await line.done).reason).toBe('finished');
});

it('refuses a time-out that it could not keep', async () => {
  const { lips } = await startVoice();
  expect(() => lips.speak({ ...FORMAT, timeoutMs: 30 })).toThrow(/timeoutMs must be a number from 250/);
});

it('does not count a stall as played when the page was blocked through it', async () => {
  const { world, lips } = await startVoice();
  const line = lips.speak(FORMAT);
  line.write(sound(0.3));
  await world.run(0.15);
  const [{ port }] = world.context.nodes;
  const held = [];
  port.deliver = (data) => held.push(data);
  await world.run(1);
  line.write(sound(2));
  const readings = [line.playedMs];
  delete port.deliver;
  for (const data of held) port.deliver(data);
  for (let i = 0; i < 20; i++) await world.run(0.02).then(() => readings.push(line.playedMs));
  expect(readings[0]).toBe(300);
  expect(readings).toEqual(readings.toSorted((a, b) => a - b));
  expect(readings.at(-1)).toBeGreaterThan(600);
});

it('never lets playedMs run backwards when the output gets slower', async () => {
  const { world, lips } = await startVoice();
  const line = say(lips, sound(1));
  await world.run(0.5);
  const before = line.playedMs;
  world.context.outputLatency = 0.3;
  await world.run(0.15);
  expect(line.playedMs).toBeGreaterThanOrEqual(before);
});
