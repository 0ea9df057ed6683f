// `lipstream studio` as a streamer has it: installed from the tarball, with the Stage and the overlay in two profiles.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeAudio } from 'lipstream/bake';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';
import { serve } from '../../scripts/serve.js';
import { eventually, picture, press, SPEECH, shownColors, TALKING, textOf } from '../browser/stage-helpers.js';
import { fixtureBytes, fixturePath } from '../support/speech.js';
import { accessibilityProblems, dropFiles } from '../support/studio.js';
import { call, listenTo, speechServer } from '../support/studio-client.js';
import { closedAfter, mockReceiver } from '../unit/links/mocks.js';
import { env, install, makeFolder, pack, run } from './support.js';

const folder = makeFolder();
const [CLOSED, OPEN, HAPPY] = [1, 2, 3].map((red) => [[red, 0, 0]]);
let browser;

beforeAll(async () => {
  writeFileSync(join(folder, 'package.json'), '{}');
  await install(folder, (await pack(folder)).tarball);
  browser = await launchChromium(TALKING);
});
afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

async function startCommand(port, vmcPort) {
  const args = ['studio', '--no-open', '--port', port, '--to', vmcPort, '--data', 'data'];
  const child = spawn(join(folder, 'node_modules/.bin/lipstream'), args, { cwd: folder, env });
  onTestFinished(() => void child.kill());
  const [printed] = await once(child.stdout, 'data');
  const stop = async () => child.kill('SIGINT') && (await once(child, 'exit'))[0];
  return { url: /http:[^ ]*\d/.exec(printed)[0], stop };
}

/** Runs in the page, and adds up the energy of all that it sends to the speakers. */
function tapSpeakers() {
  const code = `registerProcessor('tap', class extends AudioWorkletProcessor {
    process([[samples = []]]) {
      const energy = samples.reduce((sum, sample) => sum + sample * sample, 0) / sampleRate;
      if (energy > 0) this.port.postMessage(energy);
      return true;
    }
  })`;
  window.energy = 0;
  window.AudioContext = class extends AudioContext {
    #speakers = new GainNode(this);
    constructor() {
      super();
      this.#speakers.connect(super.destination);
      this.audioWorklet.addModule(URL.createObjectURL(new Blob([code], { type: 'text/javascript' }))).then(() => {
        const tap = new AudioWorkletNode(this, 'tap');
        tap.port.onmessage = ({ data }) => Object.assign(window, { energy: energy + data });
        this.#speakers.connect(tap).connect(super.destination);
      });
    }
    get destination() {
      return this.#speakers;
    }
  };
}

async function inNewProfile(address, viewport = { width: 320, height: 240 }) {
  const context = closedAfter(await browser.newContext({ viewport }));
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  onTestFinished(() => expect(errors).toEqual([]));
  await page.addInitScript(tapSpeakers);
  await page.goto(address);
  return page;
}

const showing = (page) => eventually(() => shownColors(page));
const energyOf = (page) => page.evaluate(() => energy);
const curl = async (...args) => JSON.parse(await run(folder, 'curl', '-sS', '--noproxy', '*', ...args));

test('the overlay follows the Stage and speaks posted lines, through a restart of each', async () => {
  const app = await mockReceiver();
  const command = await startCommand(0, app.port);
  const { url } = command;
  const status = () => eventually(() => call(`${url}/api/status`, { method: 'GET' }));
  const stage = await inNewProfile(url, { width: 480, height: 640 });
  await stage.getByLabel('The overlay follows my microphone').uncheck();
  await stage.getByLabel('Show captions').check();
  await dropFiles(stage, [
    picture('me.png', 1, 0, 0),
    picture('me talk.png', 2, 0, 0),
    picture('me happy.png', 3, 0, 0),
  ]);
  await showing(stage).toEqual(CLOSED);
  expect(await accessibilityProblems(stage)).toEqual([]);

  const overlay = await inNewProfile(await stage.getByLabel('Overlay link').inputValue());
  await showing(overlay).toEqual(CLOSED);
  await textOf(stage, '#overlay-status').toContain('The overlay is open');
  await stage.getByRole('button', { name: 'Happy' }).click();
  await showing(overlay).toEqual(HAPPY);
  expect(await curl('-d', '{"emotion": "neutral"}', `${url}/api/emote`)).toEqual({ emotion: 'neutral' });
  await textOf(stage, '#emotions [aria-pressed=true]').toContain('Neutral');
  await showing(overlay).toEqual(CLOSED);

  // One curl: heard once, on the overlay, while the Stage's lips move a VMC app in silence.
  await stage.locator('summary', { hasText: 'VMC' }).click();
  await press(stage, 'Connect');
  await textOf(stage, '#vmc-status').toMatch(/^Connected/);
  const { channels, sampleRate } = await decodeAudio(readFileSync(SPEECH));
  const inFile = channels[0].reduce((sum, sample) => sum + sample * sample, 0) / sampleRate;
  const say = () => curl('--data-binary', `@${SPEECH}`, `${url}/api/say?wait&text=%3Cb%3EHello`);
  const events = await listenTo(url);
  const [result] = await Promise.all([
    say(),
    showing(overlay).toEqual(OPEN),
    textOf(overlay, '#captions').toBe('<b>Hello'),
  ]);
  expect(result).toMatchObject({
    reason: 'finished',
    playedMs: expect.closeTo((1000 * channels[0].length) / sampleRate, -2),
  });
  expect([(await energyOf(overlay)) / inFile, await energyOf(stage)]).toEqual([expect.closeTo(1, 1), 0]);
  expect(events.map(({ type }) => type)).toEqual(['start', 'end']);
  expect(app.frames.some(({ A }) => A > 0.2)).toBe(true);

  // A change made while the command is away arrives when it is back.
  expect(await command.stop()).toBe(0);
  await textOf(stage, '#problems').toContain('The studio has stopped');
  await stage.getByLabel('Background').selectOption('green');
  await startCommand(new URL(url).port, app.port);
  await eventually(() => overlay.locator('#portrait').evaluate(({ style }) => style.background)).toBe('rgb(0, 255, 0)');
  await textOf(stage, '#problems').toBe('');

  const server = await speechServer((response) => response.end(fixtureBytes('audio/a-bomb.mp3')));
  await stage.getByLabel('Server address').fill(server.baseUrl);
  await stage.getByLabel('API key').fill('made-up-key');
  const soFar = await energyOf(overlay);
  await press(stage, 'Say it');
  await eventually(() => energyOf(overlay)).toBeGreaterThan(soFar + 0.001);
  expect(server.requests).toMatchObject([{ key: 'Bearer made-up-key', input: expect.stringMatching(/^Hello!/) }]);

  // With the Stage closed and the overlay started afresh.
  await stage.close();
  await status().toMatchObject({ lines: 0 });
  await overlay.reload();
  await showing(overlay).toEqual(CLOSED);
  await status().toMatchObject({ canPlay: true, overlays: 1 });
  const lines = [say(), say()];
  await status().toMatchObject({ lines: 2 });
  await eventually(() => energyOf(overlay)).toBeGreaterThan(0);
  expect(await curl('-X', 'POST', `${url}/api/interrupt`)).toEqual({ stopped: 2 });
  expect(await Promise.all(lines)).toMatchObject([{ reason: 'cancelled' }, { reason: 'cancelled' }]);
  await overlay.locator('#captions').waitFor({ state: 'hidden' });
  await showing(overlay).toEqual(CLOSED);
  expect(await energyOf(overlay)).toBeLessThan(0.9 * inFile);

  // A file that only the browser decodes.
  const aac = fixturePath('audio/a-bomb.aac');
  expect(await curl('--data-binary', `@${aac}`, `${url}/api/say?wait`)).toMatchObject({ reason: 'finished' });

  // Another site may send its request, but nothing comes of it.
  const site = closedAfter(await serve({ '/index.html': '' }));
  const other = await inNewProfile(site.url);
  const [refusal] = await Promise.all([
    other.waitForResponse(/emote/),
    other.evaluate(
      (api) => void fetch(`${api}/emote?emotion=angry`, { method: 'POST', mode: 'no-cors' }),
      `${url}/api`,
    ),
  ]);
  expect(refusal.status()).toBe(403);
  await status().toMatchObject({ emotion: 'neutral' });

  // A Stage in a new browser has the setup, and does not put its defaults over it.
  await showing(await inNewProfile(url)).toEqual(CLOSED);
  expect(await overlay.locator('#cards').innerText()).toBe('');
});
