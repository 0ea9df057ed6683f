// Sources as call SDKs change them, under a voice that is already connected.
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { openPage } from '../support/browser.js';
import { fixtureBytes } from '../support/speech.js';

const tag = Buffer.concat([Buffer.from('ID3\x04\0\0\0\0\x01\0', 'latin1'), Buffer.alloc(128)]);
const files = {
  '/speech.wav': fixtureBytes('speech.wav'),
  '/tagged.aac': Buffer.concat([tag, fixtureBytes('audio/a-bomb.aac')]),
};
let browser;
const run = (script) => browser.page.evaluate(script);

beforeAll(async () => {
  browser = await openPage('test/browser/pages/changing-sources.ts', { files });
});
beforeEach(() => browser.reload());
afterEach(() => expect(browser.errors.splice(0)).toEqual([]));
afterAll(() => browser.close());

test('an element that gets its stream late, another stream, and then a file', async () => {
  const statuses = await run(async () => {
    const lips = await createLipSync();
    const element = Object.assign(new Audio(), { autoplay: true });
    lips.connect(element);
    const statuses = [lips.status];
    element.srcObject = await speechStream();
    await opens(lips);
    element.srcObject = silentStream();
    statuses.push(await goesQuiet(lips));
    element.srcObject = await speechStream();
    await opens(lips);
    element.srcObject = null;
    statuses.push(await goesQuiet(lips));
    element.src = '/speech.wav';
    await opens(lips);
    return [...statuses, lips.status];
  });
  expect(statuses).toEqual(['no-input', 'input-silent', expect.stringMatching(/input/), 'active']);
});

test('a track that a script swaps inside a stream', async () => {
  const status = await run(async () => {
    const lips = await createLipSync();
    const stream = silentStream();
    lips.connect(stream);
    const [silent] = stream.getTracks();
    const [speech] = (await speechStream()).getTracks();
    stream.removeTrack(silent);
    stream.addTrack(speech);
    await opens(lips);
    stream.removeTrack(speech);
    stream.addTrack(silent);
    return goesQuiet(lips);
  });
  expect(status).toBe('input-silent');
});

test('a stream rests while its element is paused or muted, unless it is not meant to be heard', async () => {
  const statuses = await run(async () => {
    const lips = await createLipSync();
    const element = Object.assign(new Audio(), { srcObject: await speechStream() });
    await element.play();
    lips.connect(element);
    await opens(lips);
    element.pause();
    const statuses = [await goesQuiet(lips)];
    await element.play();
    await opens(lips);
    element.muted = true;
    statuses.push(await goesQuiet(lips));
    lips.connect(element, { audible: false });
    await opens(lips);
    return statuses;
  });
  expect(statuses).toEqual(['input-silent', 'input-silent']);
});

test('with delayMs a stream sounds once, whatever its owner does with `muted`, and is given back', async () => {
  const result = await run(async () => {
    const lips = await createLipSync();
    const element = Object.assign(new Audio(), { autoplay: true });
    const isSilenced = () => Reflect.get(HTMLMediaElement.prototype, 'muted', element);
    lips.connect(element, { delayMs: 100 });
    element.srcObject = await speechStream();
    const ours = await record(lips.output);
    await until(() => peak(ours.samples) > 0.05);
    element.muted = false;
    const playing = [isSilenced(), element.muted];
    element.muted = true;
    await goesQuiet(lips);
    element.muted = false;
    await opens(lips);
    lips.disconnect();
    return { playing, after: [isSilenced(), Object.hasOwn(element, 'muted')] };
  });
  expect(result).toEqual({ playing: [true, false], after: [false, false] });
});

test('a file of another origin that comes later is reported, once', async () => {
  const codes = await run(async () => {
    const lips = await createLipSync();
    const codes = [];
    lips.on('error', ({ code }) => codes.push(code));
    const element = new Audio();
    lips.connect(element);
    element.src = `http://localhost:${location.port}/speech.wav`;
    await until(() => codes.length > 0);
    await sleep(600);
    return codes;
  });
  expect(codes).toEqual(['cross-origin-media']);
});

test('play() takes AAC behind an ID3 tag', async () => {
  const result = await run(async () => (await createLipSync()).play('/tagged.aac').done);
  expect(result.reason).toBe('finished');
  expect(result.playedMs).toBeGreaterThan(400);
});

test('a context that is closed during start-up is named as the cause', async () => {
  const error = await run(() => {
    const context = new AudioContext();
    const starting = failure(() => createLipSync({ context }));
    context.close();
    return starting;
  });
  expect(error).toMatchObject({ code: 'engine-failed', message: expect.stringMatching(/closed while/) });
});
