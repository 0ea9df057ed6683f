import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { LipSyncError, messageOf } from '../../core/errors.js';
import { MAX_FRAME_BYTES } from '../../links/bridge-protocol.js';
import { linkError } from '../../links/link.js';
import { checkPort, type VmcTarget } from '../../links/vmc.js';
import { openRelay } from '../../links/vmc-relay.js';
import { callApi } from './api.js';
import { answer, asHttpError, HttpError, MEGABYTE, objectionTo } from './http.js';
import { SavedSetup } from './saved-setup.js';
import { Show } from './show.js';

export interface StudioOptions {
  readonly port: number;
  readonly to: VmcTarget;
  /** The folder for the setup and the avatars. */
  readonly data: string;
  /** The folder of the built pages. */
  readonly site: string;
  readonly speechKey?: string | undefined;
  /** How long a page, a sender or a speech server may be quiet. */
  readonly patienceMs?: number | undefined;
  warn(message: string): void;
}

const LOOPBACK = '127.0.0.1';
/** A line that is streamed as it is spoken is one long request. */
const MAX_REQUEST_MS = 30 * 60_000;

const HEADERS = {
  'cache-control': 'no-cache',
  'content-security-policy': "frame-ancestors 'self'",
  'x-content-type-options': 'nosniff',
};

const urlOf = ({ url = '' }: IncomingMessage) => new URL(`http://${LOOPBACK}${url.startsWith('/') ? url : '/'}`);

function cannotListen(port: number, error: NodeJS.ErrnoException): LipSyncError {
  const busy = `Port ${port} is in use. If a studio is running, open http://${LOOPBACK}:${port}. If not, use --port.`;
  const other = `Cannot listen on port ${port} (${messageOf(error)}). Choose another with --port.`;
  return linkError(error.code === 'EADDRINUSE' ? busy : other, error);
}

/** Serves the pages, the API and the VMC bridge on one loopback port. */
export async function startStudio(options: StudioOptions): Promise<{ url: string; close(): Promise<void> }> {
  const { site, patienceMs = 30_000, warn } = options;
  const port = checkPort('--port', options.port, 0);
  if (!existsSync(site)) {
    throw new LipSyncError(
      'missing-dependency',
      `${site} is missing. Install again, or in a clone run "npm run build".`,
    );
  }
  // It lists the folder once, and so can serve nothing else.
  const servePage = sirv(site, { etag: true });
  const setup = new SavedSetup(options.data, warn);
  await setup.load();
  const relay = await openRelay(options.to, ({ message }) => warn(message));
  const show = new Show(setup, patienceMs, warn);
  show.speech.setKey(options.speechKey ?? '');

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    const objection = objectionTo(request);
    if (objection) throw new HttpError(403, objection);
    const url = urlOf(request);
    if (url.pathname.startsWith('/api/')) return callApi({ show, request, response, url, patienceMs });
    servePage(request, response, () => answer(response, 404, { error: 'The studio has no such page.' }));
  }

  const server = createServer({ requestTimeout: MAX_REQUEST_MS }, (request, response) => {
    handle(request, response).catch((cause) => {
      const { status, message } = asHttpError(cause);
      if (response.headersSent) response.destroy();
      else answer(response, status, { error: message });
    });
  });

  const forPages = new WebSocketServer({ noServer: true, maxPayload: MEGABYTE });
  const forVmc = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  server.on('upgrade', (request, socket, head) => {
    const { pathname, searchParams } = urlOf(request);
    const refuse = (status: string) => socket.on('error', () => {}).end(`HTTP/1.1 ${status}\r\n\r\n`);
    if (objectionTo(request)) refuse('403 Forbidden');
    else if (pathname === '/api/vmc') forVmc.handleUpgrade(request, socket, head, relay.serve);
    else if (pathname !== '/api/page') refuse('404 Not Found');
    else forPages.handleUpgrade(request, socket, head, (page) => show.pages.serve(page, searchParams.get('role')));
  });

  async function close(): Promise<void> {
    server.close();
    await Promise.all([show.close(), relay.close()]);
    server.closeAllConnections();
  }

  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    await close();
    throw cannotListen(port, error as Error);
  }
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`, close };
}
