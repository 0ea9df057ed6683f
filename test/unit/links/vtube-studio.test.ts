import { connectVTubeStudio } from 'lipstream/links';
import { expect, it } from 'vitest';
import { poseOf } from '../face/acting.js';
import { closedAfter, mockStudio, until } from './mocks.js';

const AH = poseOf({ aa: 1 });

async function link(studio, options = {}, source = () => AH) {
  const heard = { statuses: [], errors: [] };
  const onStatus = (status) => heard.statuses.push(status);
  const onError = (error) => heard.errors.push(error.message);
  return {
    ...heard,
    link: closedAfter(await connectVTubeStudio(source, { url: studio.url, onStatus, onError, ...options })),
  };
}

async function moreFrames(studio, count = 3) {
  const before = studio.frames.length;
  await until(() => expect(studio.frames.length).toBeGreaterThanOrEqual(before + count));
}

it('asks once, sends only parameters that exist, leaves the smile to tracking, and rests on closing', async () => {
  const studio = await mockStudio();
  let pose = AH;
  const { link: open, statuses } = await link(studio, {}, { sample: () => pose });
  await moreFrames(studio);
  const vowels = { VoiceA: 0, VoiceI: 0, VoiceU: 0, VoiceE: 0, VoiceO: 0 };
  expect(studio.frames[0]).toEqual({ ...vowels, VoiceA: 1, MouthOpen: 1, VoiceVolume: 1, VoiceSilence: 0 });
  pose = poseOf({ U: 1 });
  await until(() => expect(studio.frames.at(-1).VoiceU).toBe(1));
  await open.close();
  await until(() => expect(studio.connections()).toBe(0));
  expect(studio.frames.at(-1)).toEqual({ ...vowels, MouthOpen: 0, VoiceVolume: 0, VoiceSilence: 1 });
  expect([studio.prompts, studio.faults, statuses]).toEqual([1, [], ['authorizing', 'connected', 'closed']]);
});

it('reuses a kept token, and replaces a stale one', async () => {
  const studio = await mockStudio();
  const tokens = [];
  await link(studio, { token: 'stale', onToken: (token) => tokens.push(token) });
  const { statuses } = await link(studio, { token: tokens[0] });
  expect([tokens.length, studio.prompts, statuses]).toEqual([1, 1, ['connected']]);
});

it('reconnects after a restart without asking again', async () => {
  const studio = await mockStudio();
  const { statuses, errors } = await link(studio);
  studio.running = false;
  studio.drop();
  await until(() => expect(errors).toEqual([expect.stringContaining('Allow Plugin API access')]));
  studio.running = true;
  await moreFrames(studio);
  expect([studio.prompts, statuses]).toEqual([1, ['authorizing', 'connected', 'connecting', 'connected']]);
});

it('asks again when access is revoked, and stops for good when that is denied', async () => {
  const studio = await mockStudio();
  const { link: open, errors } = await link(studio);
  studio.user = 'deny';
  studio.tokens.clear();
  await until(() => expect(errors).toEqual([expect.stringContaining('choose Allow')]));
  expect([open.status, studio.prompts]).toEqual(['failed', 2]);
});

it('rejects when denied or not running, unless told to wait', async () => {
  const studio = await mockStudio();
  studio.user = 'deny';
  await expect(link(studio, { wait: true })).rejects.toMatchObject({
    code: 'link-failed',
    message: expect.stringContaining('denied'),
  });
  Object.assign(studio, { user: 'allow', running: false });
  await expect(link(studio)).rejects.toThrow(/does not answer at ws:/);
  const { link: open } = await link(studio, { wait: true, onError: () => Object.assign(studio, { running: true }) });
  expect(open.status).toBe('connected');
});

it('can be given up while the pop-up is open', async () => {
  const studio = await mockStudio();
  studio.user = 'ignore';
  const controller = new AbortController();
  const connecting = link(studio, { signal: controller.signal });
  await until(() => expect(studio.prompts).toBe(1));
  controller.abort();
  await expect(connecting).rejects.toMatchObject({ name: 'AbortError' });
  await until(() => expect(studio.connections()).toBe(0));
});

it('reports a parameter that another plugin holds once, and can add to it instead', async () => {
  const studio = await mockStudio();
  studio.held = true;
  const { errors } = await link(studio);
  await until(() => expect(studio.faults.length).toBeGreaterThan(3));
  expect(errors).toEqual([expect.stringContaining("mode: 'add'")]);
  await link(studio, { mode: 'add', parameters: ['MouthSmile'] }, () => poseOf({ I: 1 }));
  await until(() => expect(studio.frames[0]).toEqual({ MouthSmile: 0.5 }));
});

it('skips frames while the app is behind', async () => {
  const [frozen, healthy] = [await mockStudio(), await mockStudio()];
  frozen.frozen = true;
  await link(frozen, { fps: 120 });
  await link(healthy, { fps: 120 });
  await moreFrames(healthy, 30);
  expect(frozen.frames.length).toBe(8);
});

it('carries on after a source throws', async () => {
  const studio = await mockStudio();
  let calls = 0;
  const { errors } = await link(studio, {}, () => (calls++ < 3 ? undefined : AH));
  await moreFrames(studio);
  expect(errors).toEqual([expect.stringContaining('source failed')]);
});

it('drives custom parameters from a mapping, and names those that are missing', async () => {
  const studio = await mockStudio();
  const rig = {
    format: 'lipstream.mapping',
    version: 1,
    name: 'mine',
    channels: [{ name: 'Beak' }, { name: 'Gills' }],
    visemes: { aa: { Beak: 0.5 } },
  };
  await expect(link(studio, { rig })).rejects.toThrow(/no input parameter Beak, Gills/);
  studio.inputs = ['MouthOpen', 'Beak'];
  const { errors } = await link(studio, { rig });
  await until(() => expect(studio.frames[0]).toEqual({ Beak: 0.5 }));
  expect(errors).toEqual([expect.stringContaining('Gills')]);
});

it.each([{ url: 'localhost' }, { fps: 0 }, { pluginName: 'x' }, { mode: 'mix' }, { parameters: ['Mouth'] }])(
  'refuses %o before connecting',
  async (options) => {
    await expect(link(await mockStudio(), options)).rejects.toMatchObject({ code: 'invalid-option' });
  },
);
