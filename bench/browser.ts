import { parseArgs } from 'node:util';
import { launchChromium } from '../scripts/chromium.js';
import { serve } from '../scripts/serve.js';
import { checkOneOf, checkRange } from '../src/core/checks.js';
import { messageOf } from '../src/core/errors.js';
import { buildLatencyPage, type RunSettings, runLatencyPage } from './browser/latency-page.js';
import { checkLatency, formatChecks, formatRun, INJECTED_MS } from './browser/latency-report.js';
import { describeMachine } from './browser/machine.js';

const PASSES = { quick: 1, normal: 3, long: 10 };

const USAGE = `Usage: npm run bench:browser -- [options]

Runs the demo's latency page in headless Chromium: as it is, with ${INJECTED_MS} ms injected, and with the page's
thread loaded. Exits with 1 if a check fails.

  --length NAME   of the first run: ${Object.keys(PASSES).join(', ')} (normal); the others are quick
  --lag MS        the lagMs of npm run bench to hold listening to (default: the page's own offline lag)
  --json          print JSON`;

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      length: { type: 'string', default: 'normal' },
      lag: { type: 'string' },
      json: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  if (values.help) return console.log(USAGE);
  const passes = PASSES[checkOneOf('--length', values.length, Object.keys(PASSES) as (keyof typeof PASSES)[])];
  const lagMs = values.lag === undefined ? undefined : checkRange('--lag', Number(values.lag), 0, 200);

  const site = await buildLatencyPage();
  const browser = await launchChromium();
  const server = await serve(site);
  const run = async (title: string, settings: Partial<RunSettings>) => {
    const result = await runLatencyPage(browser, server.url, {
      passes: 1,
      injectedMs: 0,
      loadPage: false,
      ...settings,
    });
    if (!values.json) console.log(`${formatRun(title, result)}\n`);
    return result;
  };
  try {
    const plain = await run('As it is', { passes });
    const injected = await run(`${INJECTED_MS} ms injected`, { injectedMs: INJECTED_MS });
    const loaded = await run('Page loaded', { loadPage: true });
    const checks = checkLatency(plain, injected, lagMs ?? plain.listening.offlineLagMs);
    const machine = describeMachine(browser);
    const report = { version: 1, machine, plain, injected, loaded, checks };
    console.log(values.json ? JSON.stringify(report, null, 2) : `${formatChecks(checks)}\n\n${machine}`);
    if (checks.some(({ passed }) => !passed)) process.exitCode = 1;
  } finally {
    await browser.close();
    server.close();
  }
}

await main().catch((error) => {
  console.error(`bench: ${messageOf(error)}`);
  process.exitCode = 1;
});
