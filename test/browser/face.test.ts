import { EMOTIONS } from 'lipstream/face';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { VISEMES } from '../../src/core/visemes.js';
import { openPage } from '../support/browser.js';

let site: Awaited<ReturnType<typeof openPage>>;
beforeAll(async () => {
  site = await openPage('test/browser/pages/face.ts');
});
afterAll(() => site.close());

it('draws every viseme, and every emotion, unlike all the others', async () => {
  const alike = await site.page.evaluate(
    ([visemes, emotions]) => {
      const pairs = (names, draw) => {
        const images = names.map(draw);
        return names.flatMap((a, i) =>
          names.flatMap((b, j) => (i < j && distance(images[i], images[j]) < 300 ? [a + b] : [])),
        );
      };
      return [
        ...pairs(visemes, (name) => pixels('mouth', [poseOf({ [name]: 1 })])),
        ...pairs(emotions, (name) => pixels('eyes', [feeling(name)])),
      ];
    },
    [VISEMES, ['neutral', ...EMOTIONS]],
  );
  expect(alike).toEqual([]);
});

it('shows no teeth, tongue or throat on PP, under any emotion', async () => {
  const { open, shut } = await site.page.evaluate((emotions) => {
    const inside = (pose) => {
      const mouth = pixels('mouth', [pose]);
      return [count(mouth, [255, 253, 250]), count(mouth, [255, 143, 156]), count(mouth, [77, 21, 48])];
    };
    return {
      open: inside(poseOf({ aa: 1 })),
      shut: emotions.flatMap((name) => inside(feeling(name, { PP: 0.9, aa: 0.1 }))),
    };
  }, EMOTIONS);
  expect(Math.min(...open)).toBeGreaterThan(100);
  expect(Math.max(...shut)).toBe(0);
});

it('takes colours, shuts the eyes on a blink, and leaves the background clear and no trail', async () => {
  const result = await site.page.evaluate(() => {
    const rest = feeling('neutral');
    const blink = feeling('neutral');
    blink.channels.fill(1, 0, 2);
    const iris = (pose) => count(pixels('eyes', [pose], { eyes: 'lime' }), [0, 255, 0]);
    return {
      irises: [iris(rest) > 100, iris(blink)],
      clear: count(pixels('corner', [rest]), [0, 0, 0, 0]),
      trail: distance(pixels('mouth', [poseOf({ TH: 0.5, FF: 0.5 }), rest]), pixels('mouth', [rest])),
    };
  });
  expect(result).toEqual({ irises: [true, 0], clear: 400, trail: 0 });
  expect(site.errors).toEqual([]);
});

it('refuses a bad colour and a missing canvas', async () => {
  await expect(site.page.evaluate(() => pixels('eyes', [], { hair: 'blurple' }))).rejects.toThrow(/hair must be a CSS/);
  await expect(site.page.evaluate(() => createFace2D(null))).rejects.toThrow(/needs a <canvas>/);
});
