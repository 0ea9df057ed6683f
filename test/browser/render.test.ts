// The built command in real Chromium. What it writes is read back with ffmpeg.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { phonesOf, samplesOf } from '../support/speech.js';
import { dropFiles, startStudio } from '../support/studio.js';
import { concat, fixture } from '../unit/audio/wav-files.js';
import { MAIN, project } from '../unit/cli/command.js';
import { mouthless, vowelVrm } from '../unit/rigs/avatars.js';

const bomb = fixture('a-bomb.wav');
const SIDE = 64;
const SMALL = `--size ${SIDE}x${SIDE} -q`;

const ffmpeg = (cwd, args) => execFileSync('ffmpeg', `-v error ${args}`.split(' '), { cwd, maxBuffer: 1e8 });

/** Each frame as a function from a place to its red, green, blue and alpha. */
function framesOf(root, name) {
  const decoder = name.endsWith('.webm') ? '-c:v libvpx-vp9 ' : '';
  const bytes = ffmpeg(root, `${decoder}-i ${name} -vsync passthrough -s ${SIDE}x${SIDE} -pix_fmt rgba -f rawvideo -`);
  return Array.from({ length: bytes.length / (4 * SIDE * SIDE) }, (_, frame) => (x, y) => {
    const at = 4 * ((frame * SIDE + y) * SIDE + x);
    return [...bytes.subarray(at, at + 4)];
  });
}

/** Rhubarb's A, the shut lips, is red, and the other drawings are blue. Each is a disc on nothing. */
function drawPictures(root) {
  mkdirSync(join(root, 'face'));
  for (const shape of 'ABCDEFGHX') {
    const [r, b] = shape === 'A' ? [255, 0] : [0, 255];
    const disc = `format=rgba,geq=r=${r}:g=0:b=${b}:a='255*lt(hypot(X-16,Y-16),12)'`;
    ffmpeg(root, `-f lavfi -i color=s=32x32,${disc} -frames:v 1 face/${shape}.png`);
  }
}

/** How many seconds later than in the recording the sound comes in a video. */
function soundDelay(root, name) {
  const heard = new Float32Array(
    new Uint8Array(ffmpeg(root, `-copyts -i ${name} -af aresample=16000:async=1:first_pts=0 -f f32le -`)).buffer,
  );
  const spoken = samplesOf('speech').subarray(20000, 28000);
  const likeness = Array.from({ length: 3200 }, (_, lag) =>
    spoken.reduce((sum, x, i) => sum + x * heard[18400 + lag + i], 0),
  );
  return (likeness.indexOf(Math.max(...likeness)) - 1600) / 16000;
}

const near = (colour) => colour.map((value) => expect.closeTo(value, -1.5));

test.each([
  ['talk.webm', 30, '', [0]],
  ['talk.mp4', 24, ' --background 00ff00', [0, 255, 0, 255]],
])('in %s the lips meet within a frame of each B and M that is heard', async (name, fps, flags, corner) => {
  const phonemes = phonesOf('speech');
  const { root, run } = project({
    'a.wav': fixture('speech.wav'),
    'a.timings.json': JSON.stringify({ alphabet: 'arpabet', phonemes }),
  });
  drawPictures(root);
  expect(await run(`render a.wav --avatar face -o ${name} --fps ${fps} ${SMALL}${flags}`)).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
  const frames = framesOf(root, name);
  expect(frames).toHaveLength(Math.ceil((samplesOf('speech').length / 16000) * fps));
  expect(frames[9](1, 1).slice(-corner.length)).toEqual(near(corner));
  const delay = soundDelay(root, name);
  expect(Math.abs(delay)).toBeLessThan(0.01);
  const shut = frames.flatMap((pixel, frame) => (pixel(32, 32)[0] > 128 ? frame / fps - delay : []));
  const closures = phonemes.filter(({ symbol }) => /^[PBM]$/.test(symbol));
  const within =
    (slack) =>
    (time, { start, end }) =>
      time >= start - slack && time <= end + slack;
  expect(closures.filter((closure) => !shut.some((time) => within(1 / fps)(time, closure)))).toEqual([]);
  expect(shut.filter((time) => !closures.some((closure) => within(0.1)(time, closure)))).toEqual([]);
});

test("a VRM is drawn to PNGs, which replace only our own, and leave none of a longer line's", async () => {
  const { root, run, list, write, text } = project({
    'long.pho': 'a 900\n',
    'short.pho': '_ 200\na 200\n',
    'me.vrm': vowelVrm(1),
  });
  const render = (line) => run(`render ${line} --avatar me.vrm -o frames --fps 10 ${SMALL}`);
  expect((await render('long.pho')).status).toBe(0);
  const before = list('frames').length;
  await render('short.pho');
  expect([list('frames')[0], before - list('frames').length]).toEqual(['000001.png', 5]);
  const drawn = framesOf(root, 'frames/%06d.png').map(
    (pixel) => Array.from({ length: SIDE }, (_, y) => pixel(32, y)[3]).filter(Boolean).length,
  );
  expect(drawn[3]).toBeGreaterThan(drawn[0] + 2);
  write('frames/000002.png', 'retouched');
  expect([(await render('long.pho')).stderr, text('frames/000002.png')]).toEqual([
    expect.stringMatching(/is kept/),
    'retouched',
  ]);
});

test.each([1, 2])('an MP4 of %i channels is H.264 and AAC, which ordinary players take', async (channels) => {
  const { root, run } = project({ 'bomb.wav': bomb });
  ffmpeg(root, `-i bomb.wav -ac ${channels} -ar 44100 a.wav`);
  expect((await run(`render a.wav -o a.mp4 ${SMALL}`)).status).toBe(0);
  const probe = execFileSync('ffprobe', '-v error -show_streams -of json a.mp4'.split(' '), { cwd: root });
  expect(JSON.parse(probe).streams).toMatchObject([
    { codec_name: 'h264', pix_fmt: expect.stringMatching(/^yuvj?420p$/) },
    { codec_name: 'aac', profile: 'LC', channels },
  ]);
});

test('--rig and --tuning change how a model moves', async () => {
  const mapping = {
    format: 'lipstream.mapping',
    version: 1,
    name: 'mine',
    channels: [{ name: 'aa' }],
    visemes: { U: { aa: 1 } },
  };
  const { root, run } = project({
    'ah.pho': '_ 200\na 300\n',
    'me.vrm': vowelVrm(1),
    'mapping.json': JSON.stringify(mapping),
    'tuning.json': JSON.stringify({ format: 'lipstream.tuning', version: 1, gain: 0 }),
  });
  const openingWith = async (flags) => {
    const { status, stderr } = await run(
      `render ah.pho --avatar me.vrm -o frames --fps 10 --mask head ${SMALL}${flags}`,
    );
    expect(status, stderr).toBe(0);
    const drawn = framesOf(root, 'frames/%06d.png').map(
      (pixel) => Array.from({ length: SIDE }, (_, y) => pixel(32, y)[3]).filter(Boolean).length,
    );
    return drawn[3] - drawn[0];
  };
  expect(await openingWith('')).toBeGreaterThan(2);
  expect([await openingWith(' --tuning tuning.json'), await openingWith(' --rig mapping.json')]).toEqual([0, 0]);
});

test.each([
  ['', { PATH: '', CHROMIUM: '/nowhere' }, /needs Chromium.*Install/],
  ['', { CHROMIUM: process.execPath }, /stopped.*CHROMIUM/],
  [' --avatar none.glb', {}, /no usable mouth.*--rig/],
  [' --rig arkit', {}, /for 3D faces/],
  [' -o a.mp4 --background transparent', {}, /cannot be transparent/],
  [' --background bleu', {}, /no colour/],
  [' -o mine.webm', {}, /is kept/],
])('"render%s" fails in one line and leaves nothing', async (flags, env, message) => {
  const { run, list } = project({ 'a.wav': bomb, 'none.glb': mouthless(), 'mine.webm': 'mine' });
  const { status, stderr } = await run(`render a.wav ${SMALL}${flags}`, '', env);
  expect([status > 0, stderr.trim().split('\n')]).toEqual([true, [expect.stringMatching(message)]]);
  expect(list('.')).toEqual(['a.wav', 'mine.webm', 'none.glb']);
});

test('an interrupted render leaves no file and no browser profile', async () => {
  const { root, list } = project({ 'a.wav': concat(...Array(20).fill(fixture('speech.wav'))), 'temp/.keep': '' });
  const child = spawn(process.execPath, [MAIN, 'render', 'a.wav'], {
    cwd: root,
    env: { ...process.env, TMPDIR: join(root, 'temp') },
  });
  await vi.waitUntil(() => list('temp').some((name) => name.endsWith('Default')), 60_000);
  child.kill('SIGINT');
  expect([await once(child, 'exit'), list('.'), existsSync(join(root, 'a.webm'))]).toEqual([
    [130, null],
    ['a.wav', 'temp', 'temp/.keep'],
    false,
  ]);
});

test("Timeline shows the user's avatar, and downloads the video that the command makes", async ({ onTestFinished }) => {
  const { root, run, bytes, list } = project({ 'a.wav': bomb });
  drawPictures(root);
  const studio = await startStudio(['timeline.html']);
  onTestFinished(() => studio.close());
  const { page, errors } = await studio.open();
  await dropFiles(page, [{ name: 'a.wav', bytes: bomb }]);
  await page.getByRole('button', { name: 'Save video' }).waitFor();
  await dropFiles(page, [{ name: 'none.glb', bytes: mouthless() }]);
  await page.getByRole('alert').getByText('no usable mouth').waitFor();
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await dropFiles(
    page,
    list('face').map((name) => ({ name, bytes: bytes(`face/${name}`) })),
  );
  await page.locator('#preview img:visible').waitFor();
  const [file] = await Promise.all([
    page.waitForEvent('download', { timeout: 90_000 }),
    page.getByRole('button', { name: 'Save video' }).click(),
  ]);
  await file.saveAs(join(root, 'page.webm'));
  await run('render a.wav --avatar face');
  const [theirs, ours] = ['page.webm', 'a.webm'].map((name) =>
    framesOf(root, name).map((pixel) => [pixel(32, 32)[0] > 128, pixel(1, 1)[3] > 128]),
  );
  expect([file.suggestedFilename(), theirs.length, theirs.some(([shut]) => shut), errors]).toEqual([
    'a.webm',
    24,
    true,
    [],
  ]);
  expect(theirs).toEqual(ours);
});
