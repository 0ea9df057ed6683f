import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { LipSyncError } from '../../core/errors.js';
import { renderPageFolder } from '../installation.js';
import { openInChromium } from './chromium.js';

const PAGE = '<!doctype html><meta charset="utf-8"><script type="module" src="page.js"></script>';
const SILENCE_MS = 180_000;

/** What the page may ask, by name. `at` is the number in the query, and the answer is text, bytes or nothing. */
export type Routes = Readonly<Record<string, (at: number, body: Uint8Array) => unknown>>;

/** Runs the render page in Chromium until it is done. It is served on loopback, under a path that cannot be guessed. */
export async function runPage(chromium: string, routes: Routes): Promise<void> {
  const secret = randomUUID();
  let finish = (_error?: unknown) => {};
  const finished = new Promise<void>((resolve, reject) => {
    finish = (error) => (error ? reject(error) : resolve());
  });
  const lost = (what: string) =>
    finish(new LipSyncError('engine-failed', `Chromium ${what}. Try a smaller --size or a lighter avatar.`));
  const watchdog = setTimeout(lost, SILENCE_MS, 'drew nothing for 3 minutes');

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const [, key, name, at] = /^\/([\w-]+)\/([\w.-]*)(?:\?at=(.*))?$/.exec(request.url ?? '') ?? [];
    if (key !== secret) return response.writeHead(404).end();
    watchdog.refresh();
    if (name === '') return response.setHeader('content-type', 'text/html').end(PAGE);
    if (name.endsWith('.js'))
      return response.setHeader('content-type', 'text/javascript').end(await readFile(join(renderPageFolder, name)));
    if (name === 'alive') return response.on('close', () => lost('crashed'));
    const body = await buffer(request);
    if (name === 'done') return finish();
    if (name === 'failed') return finish(new LipSyncError('engine-failed', body.toString()));
    if (!Object.hasOwn(routes, name)) return response.writeHead(404).end();
    return response.end((await routes[name](Number(at), body)) ?? '');
  }

  const server = createServer((request, response) => answer(request, response).catch(finish)).listen(0, '127.0.0.1');
  let close = async () => {};
  try {
    await once(server, 'listening');
    close = openInChromium(chromium, `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`, finish);
    await finished;
  } finally {
    clearTimeout(watchdog);
    await close();
    server.close().closeAllConnections();
  }
}
