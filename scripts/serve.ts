import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { build, type Rolldown } from 'vite';
import { alias, fromRoot } from './entries.js';

/** File contents by URL path, such as `/index.html`. */
export type Site = Record<string, string | Uint8Array>;

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.wav': 'audio/wav',
  '.wasm': 'application/wasm',
};

/** The headers that make a page cross-origin isolated. */
export const ISOLATING = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

/** Serves a site from memory on a free loopback port. */
export async function serve(site: Site, headers: Record<string, string> = {}): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://localhost');
    const path = pathname === '/' ? '/index.html' : pathname;
    const body = site[path];
    response.writeHead(body === undefined ? 404 : 200, {
      'content-type': TYPES[extname(path)] ?? 'application/octet-stream',
      ...headers,
    });
    response.end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A site whose page loads the module `script` and puts its exports on `window`, with `ready` set last. */
export async function bundlePage(script: string): Promise<Site> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias },
    define: { 'process.env.NODE_ENV': '"development"' },
    build: { write: false, minify: false, lib: { entry: { page: fromRoot(script) }, formats: ['es'] } },
  })) as Rolldown.RolldownOutput[];
  return {
    ...Object.fromEntries(output.map((file) => [`/${file.fileName}`, file.type === 'chunk' ? file.code : file.source])),
    '/index.html':
      '<!doctype html><link rel="icon" href="/icon.svg"><body><script type="module" src="/boot.js"></script>',
    '/icon.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
    '/boot.js': 'import * as page from "/page.js"; Object.assign(window, page, { ready: true });',
  };
}
