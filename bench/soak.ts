import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { launchChromium } from '../scripts/chromium.js';
import { reachThread, type Send } from '../scripts/devtools.js';
import { fromRoot } from '../scripts/entries.js';
import { bundlePage, serve } from '../scripts/serve.js';
import { checkRange } from '../src/core/checks.js';
import { messageOf } from '../src/core/errors.js';
import { describeMachine } from './browser/machine.js';

declare const window: typeof import('./soak-page.js') & { ready?: true };

const USAGE = `Usage: npm run bench:soak -- [--minutes 30]

Listens to a looping fake microphone in Chromium, through a stalled page, a suspended context and a replug.
Exits with 1 if the delay drifts by 10 ms or any thread's memory grows by 0.5 MB.`;

const MAX_DRIFT_MS = 10;
const MAX_GROWTH_MB = 0.5;
/** What happens at the start of each tenth of the run. */
const MISHAPS = [null, null, 'stall', null, 'suspend', null, 'replug', null, null, null] as const;
const THREADS = ['page', 'worker', 'worklet'] as const;

/** The fixture and a second of silence, so that the mouth is at rest before each round. */
function loopFile(): Buffer {
  const wav = Buffer.concat([readFileSync(fromRoot('test/fixtures/a-bomb.wav')), Buffer.alloc(32_000)]);
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.writeUInt32LE(wav.length - 44, 40);
  return wav;
}

async function heldMb(page: Page, thread: (typeof THREADS)[number]): Promise<number> {
  const session = await page.context().newCDPSession(page);
  const send = thread === 'page' ? (session.send.bind(session) as Send) : await reachThread(session, thread);
  // Buffers are swept after a collection, so only a second one sees them gone.
  await send('HeapProfiler.collectGarbage');
  await send('HeapProfiler.collectGarbage');
  const usage = (await send('Runtime.getHeapUsage')) as Record<string, number>;
  await session.detach();
  return (usage.usedSize + usage.backingStorageSize + usage.embedderHeapUsedSize) / 1e6;
}

async function runTenth(page: Page, mishap: (typeof MISHAPS)[number], ms: number) {
  const over = sleep(ms);
  if (mishap) await page.evaluate((name) => window.mishaps[name](), mishap);
  await over;
  const { delaysMs, events } = await page.evaluate(() => window.collect());
  if (delaysMs.length === 0) throw new Error(`The mouth stopped moving. Reported: ${events.join(', ') || 'nothing'}.`);
  const delayMs = delaysMs.sort((a, b) => a - b)[delaysMs.length >> 1];
  const memory: number[] = [];
  for (const thread of THREADS) memory.push(await heldMb(page, thread));
  return { delayMs, sounds: delaysMs.length, memory, reported: [...new Set(events)] };
}

async function soak(page: Page, minutes: number): Promise<boolean> {
  await page.evaluate(() => window.start());
  console.log(`| minute | after | sounds | median delay, ms | ${THREADS.join(', MB | ')}, MB | reported |`);
  console.log('|---'.repeat(8).concat('|'));
  const tenths = [];
  for (const mishap of MISHAPS) {
    const tenth = await runTenth(page, mishap, minutes * 6000);
    const minute = (tenths.push(tenth) * minutes) / 10;
    const memory = tenth.memory.map((mb) => mb.toFixed(2));
    const cells = [minute, mishap ?? '', tenth.sounds, tenth.delayMs.toFixed(1), ...memory, tenth.reported.join(', ')];
    console.log(`| ${cells.join(' | ')} |`);
  }
  const [first, last] = [tenths[0], tenths[tenths.length - 1]];
  const driftMs = last.delayMs - first.delayMs;
  const growth = last.memory.map((mb, i) => mb - first.memory[i]);
  console.log(`\nDrift ${driftMs.toFixed(1)} ms; growth ${growth.map((mb) => mb.toFixed(2)).join(', ')} MB`);
  return Math.abs(driftMs) < MAX_DRIFT_MS && Math.max(...growth) < MAX_GROWTH_MB;
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { minutes: { type: 'string', default: '30' }, help: { type: 'boolean', short: 'h' } },
  });
  if (values.help) return console.log(USAGE);
  const minutes = checkRange('--minutes', Number(values.minutes), 2, 1440);
  const folder = mkdtempSync(join(tmpdir(), 'lipstream-soak-'));
  const microphone = join(folder, 'loop.wav');
  writeFileSync(microphone, loopFile());
  const site = await bundlePage('bench/soak-page.ts');
  const browser = await launchChromium({ microphone, loop: true });
  const server = await serve(site);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    await page.waitForFunction(() => window.ready);
    if (!(await soak(page, minutes))) process.exitCode = 1;
    console.log(describeMachine(browser));
  } finally {
    await browser.close();
    server.close();
    rmSync(folder, { recursive: true });
  }
}

await main().catch((error) => {
  console.error(`bench: ${messageOf(error)}`);
  process.exitCode = 1;
});
