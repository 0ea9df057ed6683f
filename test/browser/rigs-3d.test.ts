import { bake } from 'lipstream/bake';
import { createRig } from 'lipstream/rigs';
import { createPlayer } from 'lipstream/tracks';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openPage } from '../support/browser.js';
import { bestFit, fixtureBytes, fixturePath } from '../support/speech.js';
import { arkitOnly, buildAvatar, mouthless, OCULUS, vowelVrm } from '../unit/rigs/avatars.js';

const SPEAKERS = {
  '/vowels-0.vrm': vowelVrm(0),
  '/vowels-1.vrm': vowelVrm(1),
  '/bare-morphs.vrm': buildAvatar({ vrm: 0, meshes: { Face: OCULUS }, expressions: { a: { morph: 'viseme_aa' } } }),
  '/arkit.glb': arkitOnly(),
};

let session = null;
beforeAll(async () => {
  session = await openPage('test/browser/pages/rigs-3d.ts', {
    files: { ...SPEAKERS, '/mute.glb': mouthless() },
    microphone: fixturePath('speech.wav'),
  });
});
afterAll(() => session?.close());

test.each(Object.keys(SPEAKERS))('%s is drawn shut on PP and widest on aa', async (url) => {
  const { sil, PP, I, O, aa } = await session.page.evaluate((file) => renderFile(file), url);
  expect(PP).toBe(sil);
  expect(I).toBeGreaterThan(2 * sil);
  expect(O).toBeGreaterThan(I);
  expect(aa).toBeGreaterThan(O);
  expect(session.errors).toEqual([]);
});

test('a face with no mouth is reported', async () => {
  expect(await session.page.evaluate(() => renderFile('/mute.glb').catch(({ code }) => code))).toBe('no-mouth');
});

test("the demo's head is detected like any avatar, and shows its throat only when open", async () => {
  const { report, dark } = await session.page.evaluate(() => renderHead());
  expect(report).toMatchObject({ rig: 'oculus', missing: [], layers: ['blink', 'gaze', 'brows', 'head', 'emotion'] });
  expect(dark.aa).toBeGreaterThan(800);
  expect(dark.PP).toBeLessThan(dark.aa / 20);
  expect(dark.O).toBeGreaterThan(dark.aa / 4);
  expect(session.errors).toEqual([]);
});

test.each([100, 30, 15])(
  'at %i Hz, a microphone moves a VRM and an ARKit head as its baked track does, through the articulators',
  async (updateRate) => {
    await session.reload();
    const rows = await session.page.evaluate(
      (rate) => listenWith(['/vowels-1.vrm', '/arkit.glb'], 6.2, { updateRate: rate }),
      updateRate,
    );
    const { track } = await bake({ audio: fixtureBytes('speech.wav'), live: true, updateRate });
    const morphOf = { vrm: (_, c) => `Fcl_MTH_${'AIUEO'[c]}`, arkit: (name) => name };
    for (const [preset, morph] of Object.entries(morphOf)) {
      const rig = createRig(preset);
      const seen = rows.map(({ time, morphs }) => ({
        time,
        visemes: rig.channels.map(morph).map((name) => morphs[name]),
      }));
      const errorAgainst = (style) => {
        const player = createPlayer(track, { style });
        const baked = Array.from({ length: 100 * track.duration }, (_, i) => [...rig.apply(player.sample(i / 100))]);
        return bestFit(seen, baked, -0.2, 0.3).error;
      };
      expect(errorAgainst('natural')).toBeLessThan(0.75 * errorAgainst('crisp'));
    }
    const shut = rows.map(({ morphs }) => morphs.mouthPressLeft > 0.12 && morphs.Fcl_MTH_A + morphs.Fcl_MTH_E < 0.02);
    expect(shut.filter((now, i) => now && !shut[i - 1]).length).toBeGreaterThanOrEqual(5);
    expect(session.errors).toEqual([]);
  },
);
