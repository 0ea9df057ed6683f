// Draws the mouths of avatars through a stretch of speech, a row for each avatar and style, for judging by eye.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { launchChromium } from '../scripts/chromium.js';
import { bundlePage, serve } from '../scripts/serve.js';
import { bake } from '../src/bake/bake.js';
import type { Style } from '../src/blend/options.js';
import type { Strip } from './browser/film-strip-page.js';

const USAGE = `Usage: tsx bench/film-strip.ts AUDIO OUT.png AVATAR... [--styles natural,crisp] [--from 0] [--step 0.04] [--frames 16]
An avatar is a .vrm or .glb file, "cartoon" or "head".`;
const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { styles: text('natural'), from: text('0'), step: text('0.04'), frames: text('16') },
});
const [audio, out, ...avatars] = positionals;
if (avatars.length === 0) throw new Error(USAGE);

const styles = values.styles.split(',') as Style[];
const strip: Strip = {
  avatars: avatars.map((path) => basename(path)),
  tracks: await Promise.all(styles.map(async (style) => (await bake({ audio: readFileSync(audio), style })).track)),
  times: Array.from({ length: Number(values.frames) }, (_, i) => Number(values.from) + i * Number(values.step)),
};
const files = avatars.filter((path) => path.includes('.')).map((path) => [`/${basename(path)}`, readFileSync(path)]);
const server = await serve({ ...(await bundlePage('bench/browser/film-strip-page.ts')), ...Object.fromEntries(files) });
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.waitForFunction('window.ready');
  const picture = await page.evaluate<string>(`drawStrip(${JSON.stringify(strip)})`);
  writeFileSync(out, picture.split(',')[1], 'base64');
} finally {
  await browser.close();
  server.close();
}
