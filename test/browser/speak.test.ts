import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { openPage } from '../support/browser.js';
import { bestFit, fixtureBytes, render, samplesOf } from '../support/speech.js';

const baked = render(samplesOf('speech'), { live: false });
let browser;
const run = (script, argument) => browser.page.evaluate(script, argument);

beforeAll(async () => {
  browser = await openPage('test/browser/pages/engine.ts', { files: { '/speech.wav': fixtureBytes('speech.wav') } });
});
beforeEach(() => browser.reload());
afterEach(() => expect(browser.errors.splice(0)).toEqual([]));
afterAll(() => browser.close());

// Times below are read off the audio clock, which a busy machine holds back along with the sound.

test.each([1, 0.1, 0])(
  'at volume %s, the pose is the baked track at the moment that is heard',
  { retry: 2 },
  async (volume) => {
    const { rows, wait, loudness } = await run(async (volume) => {
      const lips = await createLipSync();
      const { context } = lips;
      const pcm = (await loadPcm('/speech.wav')).slice(0, 48000);
      lips.volume = volume;
      const tape = await record(lips.output);
      const traces = [];
      lips.on('trace', ({ audioTime }) => traces.push(audioTime));
      const line = lips.speak({ sampleRate: 16000 });
      const wroteAt = context.currentTime;
      line.write(pcm);
      line.end();
      let done = false;
      line.done.then(() => (done = true));
      const rows = await watch(lips, () => done);
      const heardOnset = tape.samples.findIndex((x) => Math.abs(x) > 0.1 * volume);
      const pcmOnset = pcm.findIndex((x) => Math.abs(x) > 0.1 * 32768) / 16000;
      // With no sound to go by, playback starts one cushion after the first frame.
      const start = volume > 0 ? (tape.start + heardOnset) / context.sampleRate - pcmOnset : traces[0] + 0.03;
      const heardAt = start + latencyOf(context);
      return {
        rows: rows.map((row) => ({ ...row, time: row.audioTime - heardAt })),
        wait: start - wroteAt,
        loudness: peak(tape.samples) / (peak(pcm) / 32768),
      };
    }, volume);
    const { shift, error } = bestFit(rows, baked, -0.1, 0.1);
    expect(Math.abs(shift)).toBeLessThanOrEqual(0.02);
    expect(error).toBeLessThan(0.1);
    expect(wait).toBeLessThanOrEqual(0.06);
    expect(loudness).toBeCloseTo(volume, 1);
  },
);

test('a tone cut into random chunks, with the page stalled, plays exactly as the uncut one', { retry: 2 }, async () => {
  const [whole, cut] = await run(async () => {
    const lips = await createLipSync();
    const tone = new Float32Array(48000).map((_, i) => 0.5 * Math.cos((2 * Math.PI * 440 * i) / 24000));
    const take = async (write) => {
      const tape = await record(lips.output);
      const line = lips.speak({ sampleRate: 24000, encoding: 'float32' });
      await write(line);
      line.end();
      await line.done;
      await sleep(100);
      return tape.samples.slice(tape.samples.findIndex(Boolean), tape.samples.findLastIndex(Boolean));
    };
    const whole = await take((line) => line.write(tone));
    const cut = await take(async (line) => {
      for (let at = 0, n = 0, seed = 7; at < tone.length; n++) {
        seed = (seed * 16807) % 2147483647;
        const end = at + (n === 0 ? 7680 : 120 + (seed % 7560));
        line.write(tone.subarray(at, end));
        at = end;
        if (n === 4) block(200);
        await sleep(10);
      }
    });
    return [whole, cut];
  });
  expect(whole.length).toBeGreaterThan(88000);
  expect(cut.length).toBe(whole.length);
  expect(cut.findIndex((x, i) => x !== whole[i])).toBe(-1);
});

test.each(['cancel', 'end'])(
  "200 replies, each opened in the same tick as the last one's %s, all sound and move the mouth",
  { timeout: 240_000 },
  async (how) => {
    const { dead, stale, reasons } = await run(async (how) => {
      const lips = await createLipSync();
      const { context } = lips;
      const speech = (await loadPcm('/speech.wav')).subarray(6000, how === 'end' ? 8400 : 30000);
      // The left channel holds a faint mark, of alternating sign, that tells whose sound is playing.
      const reply = (turn) => Float32Array.from([...speech].flatMap((x) => [turn % 2 ? -0.001 : 0.001, x / 32768]));
      const replies = [reply(0), reply(1)];
      const tape = await record(lips.output);
      const [dead, stale, results] = [[], [], []];
      let line;
      for (let turn = 0; turn < 200; turn++) {
        const last = line;
        last?.[how]();
        line = lips.speak({ sampleRate: 16000, encoding: 'float32', channels: 2 });
        line.write(replies[turn % 2]);
        if (how === 'cancel') last?.write(replies[1 - (turn % 2)]);
        results.push(line.done);
        await new Promise((resolve) => line.on('start', resolve));
        tape.samples.length = 0;
        const from = context.currentTime;
        const rows = await watch(lips, () => context.currentTime > from + 0.09);
        if (rows.length > 5 && rows.every(({ visemes }) => visemes[0] > 0.7)) dead.push(turn);
        if (tape.samples.slice(-1000).some((x) => x * (turn % 2 ? -1 : 1) < -0.0005)) stale.push(turn);
      }
      line[how]();
      const reasons = [...new Set((await Promise.all(results)).map(({ reason }) => reason))];
      await rests(lips);
      return { dead, stale, reasons };
    }, how);
    expect({ dead, stale, reasons }).toEqual({
      dead: [],
      stale: [],
      reasons: [how === 'end' ? 'finished' : 'cancelled'],
    });
  },
);

test('playedMs after a cancel is what came out, and the output can be rerouted', async () => {
  const { playedMs, cameOutMs, heard } = await run(async () => {
    const context = new AudioContext();
    const speakers = await record(spyOnSpeakers(context));
    const lips = await createLipSync({ context });
    lips.output.disconnect();
    const tape = await record(lips.output);
    const line = lips.speak({ sampleRate: 24000, encoding: 'float32' });
    line.write(new Float32Array(24000 * 20).fill(0.25));
    await until(() => line.playedMs > 700);
    line.cancel();
    const { playedMs } = await line.done;
    await sleep(300);
    return {
      playedMs,
      cameOutMs: (1000 * tape.samples.filter((x) => x > 0.125).length) / context.sampleRate,
      heard: peak(speakers.samples),
    };
  });
  expect(Math.abs(playedMs - cameOutMs)).toBeLessThan(20);
  expect(heard).toBe(0);
});

test('voices that have long been idle speak again, alone and together', async () => {
  const { played, loudest } = await run(async () => {
    const context = new AudioContext();
    const speakers = await record(spyOnSpeakers(context));
    const voices = await Promise.all([0, 1, 2].map(() => createLipSync({ context })));
    const say = async (lips) => {
      const line = lips.speak({ sampleRate: 24000, encoding: 'float32' });
      line.write(new Float32Array(12000).fill(0.2));
      line.end();
      return (await line.done).playedMs;
    };
    const played = [];
    const loudest = [];
    for (const speaking of [voices, [voices[2]], voices]) {
      const from = speakers.samples.length;
      played.push(...(await Promise.all(speaking.map(say))));
      await sleep(2200);
      loudest.push(Math.round(peak(speakers.samples.slice(from)) / 0.2));
    }
    return { played, loudest };
  });
  expect(played.map(Math.round)).toEqual(Array(7).fill(500));
  expect(loudest).toEqual([3, 1, 3]);
});

test('a line plays through and moves the mouth when the output leads nowhere', async () => {
  const { reason, widest } = await run(async () => {
    const lips = await createLipSync();
    lips.output.disconnect();
    const line = lips.play('/speech.wav');
    const rows = await Promise.race([watch(lips, () => line.playedMs > 1500), sleep(20_000).then(() => [])]);
    line.cancel();
    return { ...(await line.done), widest: Math.max(...rows.map(({ visemes }) => 1 - visemes[0])) };
  });
  expect(reason).toBe('cancelled');
  expect(widest).toBeGreaterThan(0.9);
});

test('play() takes an address, a Blob, an AudioBuffer and what MediaRecorder makes, and names a bad address', async () => {
  const results = await run(async () => {
    const lips = await createLipSync();
    const { context } = lips;
    const blob = await (await fetch('/speech.wav')).blob();
    const outlet = context.createMediaStreamDestination();
    (await talker(context)).connect(outlet);
    const recorder = new MediaRecorder(outlet.stream);
    recorder.start();
    await sleep(1500);
    const recorded = await new Promise((resolve) =>
      Object.assign(recorder, { ondataavailable: ({ data }) => resolve(data) }).stop(),
    );
    const results = [];
    for (const clip of ['/speech.wav', blob, await context.decodeAudioData(await blob.arrayBuffer()), recorded]) {
      const line = lips.play(clip);
      await opens(lips);
      line.cancel();
      results.push((await line.done).reason);
      await rests(lips);
    }
    const { error } = await lips.play('/gone.wav').done;
    return [...results, `${error.code} ${error.message}`];
  });
  expect(results).toEqual([...Array(4).fill('cancelled'), expect.stringMatching(/^fetch-failed .*gone.wav.*404/)]);
  // Chromium logs the 404 itself.
  expect(browser.errors.splice(0).filter((message) => !message.includes('404'))).toEqual([]);
});
