import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { dropFiles, startStudio } from '../support/studio.js';
import { arkitOnly, mouthless, packGlb, vowelVrm } from '../unit/rigs/avatars.js';
import {
  countPixels,
  downloadOf,
  eventually,
  expectOpenMouth,
  picture,
  press,
  TALKING,
  textOf,
  visit,
} from './stage-helpers.js';

let studio: Awaited<ReturnType<typeof startStudio>>;
beforeAll(async () => {
  studio = await startStudio(['index.html'], TALKING);
});
afterAll(() => studio.close());

const chosenFace = (page) => textOf(page, '.choice:has(:checked)');
const withSaved = (text) => (page) =>
  page.addInitScript((saved) => localStorage.setItem('lipstream.stage', saved), text);
const saying = (settings) => withSaved(JSON.stringify({ format: 'lipstream.stage', version: 1, settings }));

describe('faces on the Stage', () => {
  it.each([
    ['<i>me.vrm', vowelVrm(1)],
    ['Me.GLB', arkitOnly()],
  ])('takes a dropped %s, still has it after a reload, and makes it talk', async (name, bytes) => {
    const page = await visit(studio, 'index.html');
    await dropFiles(page, [{ name, bytes }]);
    await chosenFace(page).toBe(name);
    await page.reload();
    await chosenFace(page).toBe(name);
    // The mouth of this avatar is a strip that grows as it opens.
    const shut = await countPixels(page);
    await press(page, 'Start microphone');
    await eventually(() => countPixels(page)).toBeGreaterThan(2 * shut + 500);
  });

  it('draws the 3D head, and zooms in on it', async () => {
    const page = await visit(studio, 'index.html', { beforeLoad: saying({ tuning: { head: { zoom: 0.5 } } }) });
    await page.getByText('Fine-tune').click();
    await page.getByText('3D head').click();
    await page.locator('[data-kind=model]').waitFor();
    const far = await countPixels(page);
    await page.getByLabel('Zoom').fill('1.5');
    expect(far).toBeGreaterThan(2000);
    expect(await countPixels(page)).toBeGreaterThan(2 * far);
  });

  it('takes pictures of mouths through the mouth test, and removes them again', async () => {
    const page = await visit(studio, 'index.html');
    await dropFiles(page, [picture('Kiki closed.png', 255, 0, 0), picture('Kiki open.png', 0, 0, 255)]);
    await page.locator('[data-mouth=closed]').waitFor({ state: 'attached' });
    await page.getByText('Fine-tune').click();
    await press(page, 'Test every mouth shape');
    await page.locator('[data-mouth=open]').waitFor({ state: 'attached' });
    await textOf(page, '#status').toMatch(/^Testing mouth shape \d+ of/);
    await page.keyboard.press('Escape');
    await textOf(page, '#status').toMatch(/^Ready/);
    await press(page, 'Remove');
    await chosenFace(page).toBe('Cartoon');
    await page.reload();
    await chosenFace(page).toBe('Cartoon');
    expect(await page.getByRole('radio').count()).toBe(2);
  });

  it('explains each wrong file, fetches nothing that a model names, and keeps the face it had', async () => {
    const page = await visit(studio, 'index.html');
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    const needy = packGlb({
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 1] }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri: `${studio.url}/elsewhere.bin`, byteLength: 36 }],
    });
    const model3 = '{"FileReferences":{"Moc":"me.moc3"},"Groups":[{"Name":"LipSync","Ids":["Beak"]}]}';
    await dropFiles(page, [picture('closed.png', 1, 1, 1), picture('open.png', 2, 2, 2)]);
    await chosenFace(page).toBe('2 pictures');
    for (const [files, message] of [
      [[{ name: '<img src=x>.zip', bytes: 'PK' }], 'cannot use “<img src=x>.zip”'],
      [[{ name: 'empty.vrm', bytes: '' }], '“empty.vrm” is empty'],
      [[{ name: 'cut.vrm', bytes: vowelVrm(1).subarray(0, 900) }], '“cut.vrm” is not a VRM or GLB model'],
      [[{ name: 'statue.glb', bytes: mouthless() }], 'EyeOpen'],
      [[{ name: 'statue.glb', bytes: mouthless() }], 'give them such names'],
      [[{ name: 'me.model3.json', bytes: model3 }], 'a Live2D model, whose lips move by Beak'],
      [[{ name: 'me.moc3', bytes: 'MOC3' }], 'That is a Live2D model. Open it in VTube Studio'],
      [[{ name: 'needy.glb', bytes: needy }], 'needs another file'],
      [[{ name: 'open.png', bytes: 'text' }], '“open.png” is not a picture'],
      [[{ name: 'package.json', bytes: '{}' }], 'not made by the lipstream Stage'],
    ]) {
      await dropFiles(page, files);
      await textOf(page, '.notice:last-child').toContain(message);
    }
    for (const [megabytes, limit] of [
      [160, 150],
      [900, 210],
    ]) {
      await page.evaluate((megabytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(Array(megabytes).fill(new Blob([new Uint8Array(1e6)])), 'huge.vrm'));
        dispatchEvent(new DragEvent('drop', { dataTransfer }));
      }, megabytes);
      await textOf(page, '.notice:last-child').toContain(`is ${megabytes} MB, and the limit is ${limit} MB`);
    }
    expect(requests.filter((url) => url.includes('elsewhere'))).toEqual([]);
    await page.reload();
    await chosenFace(page).toBe('2 pictures');
  });

  it('falls back to the cartoon without WebGL, and says why', async () => {
    const beforeLoad = async (page) => {
      await saying({ face: 'head' })(page);
      await page.addInitScript(() => {
        const { getContext } = HTMLCanvasElement.prototype;
        HTMLCanvasElement.prototype.getContext = function (kind) {
          return kind === '2d' ? getContext.call(this, kind) : null;
        };
      });
    };
    const page = await visit(studio, 'index.html', { beforeLoad });
    await textOf(page, '.notice').toContain('3D faces need WebGL');
    await chosenFace(page).toBe('Cartoon');
    await press(page, 'Start microphone');
    await expectOpenMouth(page);
  });
});

describe('settings on the Stage', () => {
  it('are kept for each face over a reload, and travel with the avatar in an exported file', async () => {
    const values = (page) => Promise.all(['Intensity', 'Jaw'].map((name) => page.getByLabel(name).inputValue()));
    const page = await visit(studio, 'index.html');
    await page.getByText('Fine-tune').click();
    await page.getByLabel('Intensity').fill('1.4');
    await page.getByLabel('Jaw').fill('0.3');
    await dropFiles(page, [picture('idle.png', 1, 1, 1), picture('talk.png', 2, 2, 2)]);
    await chosenFace(page).toBe('2 pictures');
    expect(await values(page)).toEqual(['1.4', '1']);
    const bytes = await downloadOf(page, 'Export');
    await page.reload();
    await chosenFace(page).toBe('2 pictures');
    await page.getByText('Cartoon').click();
    await eventually(() => values(page)).toEqual(['1.4', '0.3']);

    const other = await visit(studio, 'index.html');
    await other.getByLabel('Import').setInputFiles({ name: 'setup.json', mimeType: 'application/json', buffer: bytes });
    await other.locator('[data-mouth=closed]').waitFor({ state: 'attached' });
    expect(await values(other)).toEqual(['1.4', '1']);
  });

  it('reach the mouth', async () => {
    const page = await visit(studio, 'index.html', { beforeLoad: saying({ intensity: 0 }) });
    await dropFiles(page, [picture('closed.png', 1, 1, 1), picture('open.png', 2, 2, 2)]);
    await page.locator('[data-mouth]').evaluate((mouth) => {
      window.changes = 0;
      const count = (records) => (changes += records.filter(({ oldValue }) => oldValue === 'open').length);
      new MutationObserver(count).observe(mouth, { attributeOldValue: true });
    });
    await press(page, 'A bomb');
    await textOf(page, '#status').toContain('Intensity is at 0');
    await textOf(page, '#status').toMatch(/^Ready/);
    expect(await page.evaluate(() => changes)).toBe(0);
    await page.getByText('Fine-tune').click();
    await press(page, 'Reset');
    await press(page, 'Start microphone');
    await eventually(() => page.evaluate(() => changes)).toBeGreaterThan(0);
  });

  it('give way to the defaults when they are damaged', async () => {
    const page = await visit(studio, 'index.html', { beforeLoad: withSaved('{"format":"lipstream.st') });
    await textOf(page, '.notice').toContain('Your saved setup is damaged');
    await press(page, 'Start microphone');
    await expectOpenMouth(page);
  });
});
