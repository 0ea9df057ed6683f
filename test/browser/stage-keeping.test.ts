// What the Stage keeps, and whether its statuses tell the truth.
import { readFileSync } from 'node:fs';
import { startBridge } from 'lipstream/links/node';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { fixtureBytes, fixturePath } from '../support/speech.js';
import { accessibilityProblems, dropFiles, startStudio } from '../support/studio.js';
import { speechServer } from '../support/studio-client.js';
import { closedAfter, mockReceiver, mockStudio } from '../unit/links/mocks.js';
import { vowelVrm } from '../unit/rigs/avatars.js';
import { downloadOf, eventually, picture, press, shownColors, TALKING, textOf, visit } from './stage-helpers.js';

let studio: Awaited<ReturnType<typeof startStudio>>;
beforeAll(async () => {
  studio = await startStudio(['index.html'], { ...TALKING, files: { '/blank.html': '<link rel=icon href=data:,>' } });
});
afterAll(() => studio.close());

const pair = (name, shade) => [picture(`${name}.png`, shade, 0, 0), picture(`${name}_talk.png`, shade, 9, 0)];
const faces = (page) => textOf(page, '.choice');
const chosenFace = (page) => textOf(page, '.choice:has(:checked)');
const control = (page, label) => page.getByLabel(label, { exact: true });
const settingOf = (page, label) => eventually(() => page.getByLabel(label).inputValue());
const showing = (page) => eventually(() => shownColors(page));
const asUpload = ({ name, bytes }) => ({ name, mimeType: 'image/png', buffer: bytes });

describe('saved work', () => {
  it('is shared by two tabs, neither of which undoes the other', async () => {
    const first = await visit(studio, 'index.html');
    const second = await first.context().newPage();
    await second.goto(first.url());
    await first.getByLabel('Background').selectOption('green');
    await second.getByLabel('Mouth style').selectOption('crisp');
    await second.getByRole('button', { name: 'Sad' }).click();
    await settingOf(first, 'Mouth style').toBe('crisp');
    await second.close();
    await first.reload();
    await settingOf(first, 'Background').toBe('green');
    await settingOf(first, 'Mouth style').toBe('crisp');
    await textOf(first, '#emotions [aria-pressed=true]').toContain('Sad');
  });

  it('holds several avatars with a tuning each, brings back a removed one, and exports them all', async () => {
    const page = await visit(studio, 'index.html');
    await dropFiles(page, pair('kiki', 10));
    await control(page, 'Name').fill('<b>Kiki');
    await page.getByLabel('Mouth style').selectOption('crisp');
    await dropFiles(page, pair('momo', 20));
    await showing(page).toEqual([[20, 0, 0]]);
    await settingOf(page, 'Mouth style').toBe('natural');
    await page.getByRole('radio', { name: '<b>Kiki' }).check();
    await showing(page).toEqual([[10, 0, 0]]);
    await press(page, 'Remove');
    await page.reload();
    await faces(page).toBe('Cartoon\n3D head\n2 pictures');
    await press(page, 'Undo');
    await showing(page).toEqual([[10, 0, 0]]);

    const setup = { name: 'setup.json', bytes: await downloadOf(page, 'Export') };
    const other = await visit(studio, 'index.html');
    await dropFiles(other, pair('third', 30));
    await showing(other).toEqual([[30, 0, 0]]);
    for (const one of [page, other]) {
      await dropFiles(one, [setup]);
      await textOf(one, '.notice').toContain('imported');
    }
    await faces(page).toBe('Cartoon\n3D head\n<b>Kiki\n2 pictures');
    await faces(other).toBe('Cartoon\n3D head\n2 pictures\n2 pictures (2)\n<b>Kiki');
    await settingOf(other, 'Mouth style').toBe('crisp');
    await other.getByRole('radio', { name: '(2)' }).check();
    await showing(other).toEqual([[20, 0, 0]]);
  });

  it('from 0.1.0 opens with its avatar and tuning', async () => {
    const page = await visit(studio, 'blank.html');
    const old = JSON.parse(readFileSync(fixturePath('release-0.1.0/stage-setup.json'), 'utf8'));
    const files = [picture('idle.png', 7, 0, 0), picture('talk.png', 8, 0, 0)].map(({ name, bytes }) => [
      name,
      [...bytes],
    ]);
    await page.evaluate(
      async ([saved, files]) => {
        localStorage.setItem('lipstream.stage', saved);
        const opening = indexedDB.open('lipstream.stage', 1);
        opening.onupgradeneeded = () => {
          const avatar = files.map(([name, bytes]) => new File([Uint8Array.from(bytes)], name));
          opening.result.createObjectStore('avatar').put(avatar, 'avatar');
        };
        await new Promise((resolve) => opening.addEventListener('success', resolve));
      },
      [JSON.stringify({ ...old, avatar: undefined }), files],
    );
    for (let visits = 0; visits < 2; visits++) {
      await page.goto(studio.url);
      await showing(page).toEqual([[7, 0, 0]]);
      await faces(page).toBe('Cartoon\n3D head\n2 pictures');
      await settingOf(page, 'Jaw').toBe('0.6');
      expect(await page.locator('.notice').count()).toBe(0);
    }

    const avatar = pair('kiki', 5).map(({ name, bytes }) => ({ name, base64: bytes.toString('base64') }));
    await dropFiles(page, [{ name: 'setup.json', bytes: JSON.stringify({ ...old, avatar }) }]);
    await showing(page).toEqual([[5, 0, 0]]);
    await settingOf(page, 'Jaw').toBe('0.6');
  });
});

describe('a face of pictures', () => {
  it('is built one picture at a time, on any mouth, blink and emotion', async () => {
    const page = await visit(studio, 'index.html', { viewport: { width: 340, height: 700 } });
    await dropFiles(page, [picture('not talking.png', 1, 0, 0)]);
    await textOf(page, '#face-notes').toContain('The mouth stays still');
    await dropFiles(page, [picture('talking.png', 2, 0, 0)]);
    await settingOf(page, /^Open, eyes open/).toBe('talking.png');
    await control(page, 'New picture for Closed, blinking').setInputFiles(asUpload(picture('<i>.png', 3, 0, 0)));
    await showing(page).toEqual([[3, 0, 0]]);
    await textOf(page, '.unshown .mood').toBe('Happy\nSad\nAngry\nSurprised\nRelaxed');

    await page.getByLabel('Add pictures').setInputFiles(asUpload(picture('IMG_7.png', 4, 0, 0)));
    await textOf(page, '#unused-names').toBe('Not used: IMG_7.png');
    expect(await accessibilityProblems(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    await page.getByLabel('For the emotion').selectOption('angry');
    await control(page, 'Closed, eyes open').selectOption('IMG_7.png');
    await textOf(page, '.unshown .mood').toBe('Happy\nSad\nSurprised\nRelaxed');
    await page.getByRole('button', { name: 'Angry' }).click();
    await page.reload();
    await showing(page).toEqual([[4, 0, 0]]);

    await page.keyboard.press('0');
    await page.getByLabel('Mouths').selectOption('rhubarb');
    await settingOf(page, /^D, eyes open/).toBe('talking.png');
    await press(page, 'Start microphone');
    await showing(page).toEqual([[2, 0, 0]]);
  });

  it.each(['gif', 'webp'])('plays an animated %s', async (suffix) => {
    const page = await visit(studio, 'index.html');
    await dropFiles(page, [{ name: `idle.${suffix}`, bytes: fixtureBytes(`pictures/flashing.${suffix}`) }]);
    await page.locator('[data-mouth] img').waitFor();
    const { x, y, width, height } = await page.locator('#portrait').boundingBox();
    const clip = { x: x + width / 2, y: y + height / 2, width: 2, height: 2 };
    const looks = new Set();
    await eventually(async () => looks.add((await page.screenshot({ clip })).toString('hex')).size).toBe(2);
  });

  it('bounces as it speaks, and dims in silence', async () => {
    const page = await visit(studio, 'index.html');
    await dropFiles(page, pair('kiki', 200));
    await page.getByLabel('Bounce').fill('1');
    await page.getByLabel('Dim in silence').fill('0.5');
    const stack = page.locator('[data-mouth]');
    const filter = () => stack.evaluate(({ style }) => style.filter);
    const lift = () =>
      stack.evaluate((one) => one.clientHeight * 0.08 - new DOMMatrix(getComputedStyle(one).transform).f);
    expect([await filter(), await lift()]).toEqual(['brightness(0.65)', expect.closeTo(0, 0)]);
    await press(page, 'Start microphone');
    await eventually(filter).toBe('brightness(1)');
    await eventually(lift).toBeGreaterThan(5);
  });
});

describe('the controls', () => {
  it('frame a face by drag and wheel, set the gate on the meter, and mark what a model cannot show', async () => {
    const page = await visit(studio, 'index.html');
    const canvas = page.locator('#portrait canvas');
    const before = await canvas.boundingBox();
    await page.mouse.move(before.x + 100, before.y + 100);
    await page.mouse.down();
    await page.mouse.move(before.x + 140, before.y + 70);
    await page.mouse.up();
    const after = await canvas.boundingBox();
    expect([after.x - before.x, after.y - before.y]).toEqual([expect.closeTo(40, 0), expect.closeTo(-30, 0)]);
    await page.mouse.wheel(0, -405);
    await settingOf(page, 'Zoom').toBe('1.5');

    await page.getByLabel('Ignore below').click();
    await textOf(page, '#gate-value').toContain('-30 dB');
    await page.getByLabel('Ignore below').press('Home');
    expect(await page.evaluate(() => JSON.parse(localStorage['lipstream.stage']).settings.gate)).toBe(-100);

    expect(await page.locator('.unshown').count()).toBe(0);
    await dropFiles(page, [{ name: 'me.vrm', bytes: vowelVrm(1) }]);
    await chosenFace(page).toBe('me.vrm');
    await textOf(page, '.unshown .mood').toBe('Sad\nAngry\nSurprised\nRelaxed');
  });
});

describe('statuses', () => {
  it('follow VTube Studio through an error, a loss and a reload, in sight of a folded panel', async () => {
    const app = await mockStudio();
    // The browser logs each refused connection.
    const { page, close } = await studio.open('index.html', { viewport: { width: 480, height: 640 } });
    onTestFinished(close);
    const summary = page.locator('summary', { hasText: 'VTube Studio' });
    await summary.click();
    await page.getByLabel('VTube Studio address').fill(app.url);
    await press(page, 'Connect');
    await summary.click();
    app.held = true;
    await textOf(page, '#problems').toContain('error 454');
    app.held = false;
    await textOf(page, '#problems').toBe('');
    expect(await page.textContent('#vtube-status')).toMatch(/^Connected/);

    app.running = false;
    app.drop();
    await textOf(page, '#problems').toMatch(/^VTube Studio: /);
    await page.reload();
    await textOf(page, '#problems').toContain('does not answer');
    app.running = true;
    await textOf(page, '#problems').toBe('');

    const second = await page.context().newPage();
    await second.goto(page.url());
    await eventually(() => second.textContent('#vtube-status')).toContain('Another tab');
    expect([app.connections(), app.prompts]).toEqual([1, 1]);
  });

  it('say when no VMC app is listening', async () => {
    const app = await mockReceiver();
    const bridge = closedAfter(await startBridge({ port: 0, to: { port: app.port }, onError() {} }));
    const page = await visit(studio, 'index.html');
    await page.locator('summary', { hasText: 'VMC' }).click();
    await page.getByLabel('Bridge address').fill(bridge.url);
    app.close();
    await press(page, 'Connect');
    await textOf(page, '#vmc-status').toMatch(/^No app is listening/);
    await mockReceiver(app.port);
    await textOf(page, '#vmc-status').toMatch(/^Connected/);
    await textOf(page, '#problems').toBe('');
  });

  it('report a speech server that hangs', async () => {
    const server = await speechServer(() => {});
    const page = await visit(studio, 'index.html', { beforeLoad: (fresh) => fresh.clock.install() });
    await control(page, 'Voice').selectOption('server');
    await page.getByLabel('Server address').fill(server.baseUrl);
    await press(page, 'Say it');
    await eventually(() => server.requests).toHaveLength(1);
    await page.clock.fastForward(31_000);
    await textOf(page, '.notice').toContain('sent nothing for 30 s');
  });
});
