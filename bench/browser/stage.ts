import { readFileSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { launchChromium } from '../../scripts/chromium.js';
import { fromRoot } from '../../scripts/entries.js';
import { bundlePage, ISOLATING, serve } from '../../scripts/serve.js';
import type * as script from './page.js';

type PageScript = typeof script;
export type Call = <Name extends keyof PageScript>(
  name: Name,
  ...args: Parameters<PageScript[Name]>
) => Promise<Awaited<ReturnType<PageScript[Name]>>>;

/** Chromium, and a site whose page runs page.ts. */
export interface Stage {
  readonly browser: Browser;
  /** Opens the page in a fresh profile. */
  open(isolated?: boolean): Promise<{ call: Call; page: Page }>;
  /** Runs `job` on such a page, and closes it. */
  visit<T>(job: (call: Call, page: Page) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

const PEER_FILES = ['headaudio.min.mjs', 'headworklet.min.mjs', 'model-en-mixed.bin'];

export async function openStage(): Promise<Stage> {
  const peer = (name: string) => readFileSync(fromRoot(`node_modules/@met4citizen/headaudio/dist/${name}`));
  const site = {
    ...(await bundlePage('bench/browser/page.ts')),
    ...Object.fromEntries(PEER_FILES.map((name) => [`/${name}`, peer(name)])),
    '/speech.wav': readFileSync(fromRoot('test/fixtures/speech.wav')),
  };
  const browser = await launchChromium();
  const [plain, isolating] = await Promise.all([serve(site), serve(site, ISOLATING)]);
  const open: Stage['open'] = async (isolated) => {
    const page = await browser.newPage({ viewport: { width: 200, height: 200 } });
    await page.goto((isolated ? isolating : plain).url);
    await page.waitForFunction('window.ready');
    return { page, call: (name, ...args) => page.evaluate(`${name}(...${JSON.stringify(args)})`) };
  };
  return {
    browser,
    open,
    async visit(job) {
      const { call, page } = await open();
      try {
        return await job(call, page);
      } finally {
        await page.close();
      }
    },
    async close() {
      await browser.close();
      plain.close();
      isolating.close();
    },
  };
}
