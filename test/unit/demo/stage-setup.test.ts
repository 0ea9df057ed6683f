import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { overlayLink, writeSettings } from '../../../demo/stage/setup/document.js';
import { defaultSettings, repairSettings } from '../../../demo/stage/setup/settings.js';
import { readOverlayLink, readSetup, readSetupFile, writeSetup } from '../../../demo/stage/setup/setup.js';

const changed = () => ({ ...defaultSettings(), face: 'head', intensity: 1.35, microphone: 'Mic #2 & “é” 100% +</b>' });

describe('a setup', () => {
  it('keeps the settings and every byte of an avatar', async () => {
    const bytes = Uint8Array.from({ length: 50_000 }, (_, i) => (i * 7) % 256);
    const { settings, avatar, warning } = readSetup(await writeSetup(changed(), [new File([bytes], 'é.vrm')]), 'It');
    expect([settings, avatar[0].name, warning]).toEqual([changed(), 'é.vrm', undefined]);
    expect(Buffer.from(await avatar[0].arrayBuffer()).equals(bytes)).toBe(true);
  });

  it('reads the first version of the format', () => {
    const text = '{"format":"lipstream.stage","version":1,"settings":{"tuning":{"own":{"jaw":0.5}}}}';
    expect(readSetup(text, 'It').settings.tuning.own).toEqual({
      style: 'natural',
      lips: 1,
      jaw: 0.5,
      tongue: 1,
      zoom: 1,
      height: 0,
      side: 0,
      bounce: 0,
      dim: 0,
    });
  });

  it('is read as editors save it', async () => {
    const text = `\ufeff${writeSettings(changed())}\r\n`;
    for (const bytes of [Buffer.from(text), Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()]) {
      expect((await readSetupFile(new File([bytes], 'setup.json'))).settings).toEqual(changed());
    }
  });

  it('loses only its unusable values, and names them', () => {
    const given = { intensity: 9, smoothness: 0.2, face: 'dog', colors: { skin: 'url(x)', hair: '#000000' }, vmc: 3 };
    const { settings, warning } = readSetup(writeSettings(given), 'It');
    expect(settings).toMatchObject({ intensity: 1, smoothness: 0.2, face: 'cartoon', colors: { hair: '#000000' } });
    expect(warning).toContain('face, intensity, colors.skin, vmc.');
  });

  it.each([
    ['{"format":"lipstream.stage","vers', /damaged or cut short/],
    ['null', /not made by/],
    ['{"format":"lipstream.stage","version":2,"settings":{}}', /newer version/],
    ['{"format":"lipstream.stage","version":1}', /damaged/],
    [writeSettings({}, [{ name: 'a.vrm', base64: '!' }]), /damaged avatar/],
  ])('refuses %s', (text, message) => {
    expect(() => readSetup(text, 'It')).toThrow(message);
  });

  it('is repaired into one that needs no repair, whatever it held', () => {
    const keys = fc.constantFrom(...Object.keys(defaultSettings()), 'own', 'jaw', 'lips', 'rig', '__proto__');
    const anything = fc.object({ key: keys, maxDepth: 2 });
    const property = fc.property(anything, (given) => {
      const { settings } = repairSettings(given);
      expect(repairSettings(JSON.parse(JSON.stringify(settings))).damaged).toEqual([]);
      expect(Object.keys(settings)).toEqual(Object.keys(defaultSettings()));
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the overlay link', () => {
  it('carries the look in its fragment, and no address of a server', () => {
    const settings = changed();
    settings.voice.baseUrl = 'https://private.example/v1';
    const link = new URL(overlayLink(settings, 'https://example.com/studio/index.html?x#y'));
    expect([link.pathname, link.search]).toEqual(['/studio/overlay.html', '']);
    expect(link.href).not.toContain('private');
    expect(readOverlayLink(link.hash).settings).toEqual(changed());
  });
});
