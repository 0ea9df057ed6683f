import { readFileSync } from 'node:fs';
import type { Browser, Page } from 'playwright-core';
import { launchChromium } from '../../scripts/chromium.js';
import { fromRoot } from '../../scripts/entries.js';
import { bundlePage, serve } from '../../scripts/serve.js';
import type * as script from './page.js';

type PhonemeEvidence = typeof script;
export type Call = <Name extends keyof PhonemeEvidence>(
  name: Name,
  ...args: Parameters<PhonemeEvidence[Name]>
) => Promise<Awaited<ReturnType<PhonemeEvidence[Name]>>>;

/** Chromium, and a site whose page runs page.ts. */
export interface Stage {
  readonly browser: Browser;
  /** Runs `job` on a page in a fresh profile. */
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
  const server = await serve(site);
  return {
    browser,
    async visit(job) {
      const page = await browser.newPage({ viewport: { width: 200, height: 200 } });
      const call: Call = (name, ...args) => page.evaluate(`${name}(...${JSON.stringify(args)})`);
      try {
        await page.goto(server.url);
        await page.waitForFunction('window.ready');
        return await job(call, page);
      } finally {
        await page.close();
      }
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
