// Films the built Stage saying a sample, as the README's picture. Needs ffmpeg.
//   npm run generate && npx tsx bench/record-demo.ts
// The page is stepped a frame at a time through the sample's baked poses, which are the ones
// that playback shows, so the picture is as smooth on a slow machine as on a fast one.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { bake } from 'lipstream/bake';
import { createPlayer } from 'lipstream/tracks';
import { build, type Plugin, preview } from 'vite';
import { SAMPLES, wordsOf } from '../demo/samples/index.js';
import { launchChromium } from '../scripts/chromium.js';
import { fromRoot } from '../scripts/entries.js';

const OUTPUT = fromRoot('docs/media/stage.webp');
const MAX_BYTES = 600_000;
const FPS = 25;
const [SAMPLE] = SAMPLES;
/** Up to the pause after "Watch my mouth". */
const SECONDS = 3.76;

/** Holds the page's animation frames back, and lets `step(pose)` run one. */
const STEPPER = `
  let waiting = [];
  let now;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.step = (pose) => {
    now = (now ?? performance.now()) + ${1000 / FPS};
    performance.now = () => now;
    const word = words.find(({ start, end }) => start <= pose.time && pose.time < end);
    stage.performer.routine = () => ({ ...pose, visemes: Float32Array.from(pose.visemes), mouth: Float32Array.from(pose.mouth), word });
    for (const callback of waiting.splice(0)) callback(now);
  };
  const words = ${JSON.stringify(wordsOf(SAMPLE))};`;

const stageOnly: Plugin = {
  name: 'stage-only',
  options: (options) => ({ ...options, input: fromRoot('demo/index.html') }),
  transform: (code, id) => (id.endsWith('/stage/main.ts') ? `${code}\nwindow.stage = stage;` : undefined),
};

async function film(url: string, folder: string): Promise<void> {
  const { track } = await bake({ audio: readFileSync(new URL(SAMPLE.url)) });
  const player = createPlayer(track, { clock: () => 0 });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1140, height: 680 } });
    page.setDefaultTimeout(120_000);
    await page.addInitScript(STEPPER);
    await page.goto(url);
    await page.getByRole('button', { name: SAMPLE.name }).click();
    await page.locator('#status', { hasText: 'Playing' }).waitFor();
    await page.evaluate('stage.engine.then((lips) => lips.pause())');
    await page.evaluate('document.querySelector(".monitor").scrollIntoView(); scrollBy(0, -16)');

    const session = await page.context().newCDPSession(page);
    for (let frame = 0; frame < SECONDS * FPS; frame++) {
      const { visemes, mouth = [], level, speaking } = player.sample(frame / FPS);
      await page.evaluate(
        `step(${JSON.stringify({ time: frame / FPS, visemes: [...visemes], mouth: [...mouth], level, speaking })})`,
      );
      const { data } = await session.send('Page.captureScreenshot', { optimizeForSpeed: true });
      writeFileSync(join(folder, `${frame}.png`), data, 'base64');
    }
  } finally {
    await browser.close();
  }
}

function encode(folder: string): void {
  mkdirSync(dirname(OUTPUT), { recursive: true });
  const input = ['-framerate', `${FPS}`, '-i', join(folder, '%d.png')];
  const options = '-vf scale=760:-2:flags=lanczos -pix_fmt bgra -c:v libwebp_anim -quality 62 -loop 0'.split(' ');
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...input, ...options, OUTPUT], { stdio: 'inherit' });
  const { size } = statSync(OUTPUT);
  console.log(`Wrote ${OUTPUT}: ${Math.round(size / 1000)} kB.`);
  if (size > MAX_BYTES) throw new Error(`The picture should be under ${MAX_BYTES / 1000} kB. Lower its quality.`);
}

const folder = mkdtempSync(join(tmpdir(), 'lipstream-record-'));
const config = { configFile: fromRoot('vite.config.ts'), build: { outDir: join(folder, 'site') } };
try {
  await build({ ...config, logLevel: 'error', plugins: [stageOnly] });
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  await film(server.resolvedUrls?.local[0] as string, folder).finally(() => server.close());
  encode(folder);
} finally {
  rmSync(folder, { recursive: true });
}
