// Drives WebKitGTK's MiniBrowser over WebDriver, with a screen and a sound server of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { vi } from 'vitest';
import { findProgram } from '../../scripts/chromium.js';
import { bundlePage, serve } from '../../scripts/serve.js';
import { startSound } from '../support/firefox.js';

const ELEMENT_KEY = 'element-6066-11e4-a52e-4f735466cecf';
const ARGS = ['--automation', '--enable-media-stream=true', '--enable-mock-capture-devices=true'];

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function openWebKit(script, files) {
  if (!findProgram(['WebKitWebDriver']))
    throw new Error('WebKitWebDriver is not on the PATH. .ci/run lists its packages.');
  const site = await serve({ ...(await bundlePage(script)), ...files });
  const sound = await startSound();
  const port = await freePort();
  const command = ['-a', 'dbus-run-session', 'WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`];
  const driver = spawn('xvfb-run', command, { env: sound.env, stdio: 'ignore', detached: true });

  async function ask(path, body?, method = body ? 'POST' : 'GET') {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }

  async function close() {
    const exit = once(driver, 'exit');
    process.kill(-driver.pid);
    await Promise.all([exit, sound.stop()]);
    site.close();
  }

  const alwaysMatch = { 'webkitgtk:browserOptions': { args: ARGS }, timeouts: { script: 100_000 } };
  const { sessionId } = await vi
    .waitFor(() => ask('/status'), { timeout: 60_000, interval: 200 })
    .then(() => ask('/session', { capabilities: { alwaysMatch } }))
    .catch((error) => close().then(() => Promise.reject(error)));
  const tell = (path, body) => ask(`/session/${sessionId}${path}`, body);
  const run = (action, ...args) => tell('/execute/sync', { script: `return (${action})(...arguments)`, args });

  return {
    run,
    close,
    async reload() {
      await tell('/url', { url: site.url });
      await vi.waitUntil(() => run(() => window.ready), 60_000);
    },
    /** Only a real click lets audio start. */
    async click() {
      const found = await tell('/element', { using: 'css selector', value: 'button' });
      await tell(`/element/${found[ELEMENT_KEY]}/click`, {});
    },
  };
}
