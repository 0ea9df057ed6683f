import { chromiumSettings, launchChromium } from '../../scripts/chromium.js';
import { bundlePage, serve } from '../../scripts/serve.js';

/** Set by `npm run test:firefox`. */
const inFirefox = process.env.TEST_BROWSER === 'firefox';

/** Chromium's flags for calls on loopback. No name resolves, so an SDK that forgot our address reaches nobody. */
export const LOOPBACK_ONLY = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--allow-loopback-in-peer-connection',
  '--disable-features=WebRtcHideLocalIpsWithMdns',
];

/** Playwright keeps every tab visible and unthrottled. Puppeteer can leave them as users have them. */
async function launchWithRealTabs(options) {
  const { launch } = await import('puppeteer-core');
  const settings = chromiumSettings(options);
  return launch({
    ...settings,
    args: [...settings.args, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
    ignoreDefaultArgs: [
      '--disable-background-timer-throttling',
      '--disable-backgrounding-occluded-windows',
      '--disable-renderer-backgrounding',
    ],
  });
}

async function launchPage({ realTabs, ...options }) {
  if (inFirefox) return (await import('./firefox.js')).openFirefox(options);
  const browser = await (realTabs ? launchWithRealTabs : launchChromium)(options);
  return { browser, page: await browser.newPage(), quit: () => browser.close() };
}

/**
 * Opens a real browser on a page whose globals are the exports of `script`.
 * `errors` collects console errors and uncaught exceptions. In Firefox, and with `realTabs`, `page` is Puppeteer's.
 */
export async function openPage(script, { files = {}, headers = {}, ...options } = {}) {
  const server = await serve({ ...(await bundlePage(script)), ...files }, headers);
  const site = { url: server.url, errors: [] };
  let quit;
  const launch = async () => {
    ({ browser: site.browser, page: site.page, quit } = await launchPage(options));
    site.page.on('pageerror', (error) => site.errors.push(error.message));
    site.page.on('console', (message) => message.type() === 'error' && site.errors.push(message.text()));
  };
  const load = async () => {
    await site.page.goto(server.url);
    await site.page.waitForFunction(() => window.ready);
  };
  // Firefox's PulseAudio client can deadlock on a busy machine. The test's next try gets a new browser.
  const reload = inFirefox ? () => load().catch(() => quit().then(launch).then(load)) : load;
  const close = async () => {
    await quit();
    server.close();
  };
  await launch();
  await reload();
  return Object.assign(site, { reload, close });
}
