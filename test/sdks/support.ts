import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { LOOPBACK_ONLY, openPage } from '../support/browser.js';
import { convert, fixtureBytes, samplesOf } from '../support/speech.js';

/** Opens a page for this file, fresh for each test, and returns a function that runs a script in it. */
export function usePage(name) {
  let site;
  beforeAll(async () => {
    const files = { '/speech.wav': fixtureBytes('speech.wav') };
    site = await openPage(`test/sdks/pages/${name}.ts`, {
      files,
      args: [...LOOPBACK_ONLY, '--use-fake-ui-for-media-stream', '--ignore-certificate-errors'],
    });
    if (process.env.PAGE_LOG) site.page.on('console', (message) => console.log(message.text()));
  });
  beforeEach(() => site.reload());
  afterAll(() => site.close());
  return (script, argument?) => site.page.evaluate(script, argument);
}

/** The speech fixture as 16-bit samples, in pieces of 200 ms. */
export function speechPieces(sampleRate) {
  const samples = Int16Array.from(convert(samplesOf('speech'), 16000, sampleRate), (x) => x * 32000);
  const size = sampleRate / 5;
  const piece = (_, i) => Buffer.from(samples.slice(i * size, (i + 1) * size).buffer);
  return Array.from({ length: Math.floor(samples.length / size) }, piece);
}

/** The result of a line that played whole, and of one that failed with this message. */
export const finished = (ms) => ({ reason: 'finished', playedMs: expect.closeTo(ms, -1) });
export const failed = (message) => ({ reason: 'failed', error: expect.stringMatching(message) });

/** A body that sends `pieces`, then whatever `send` is given, and never ends. `isDropped`: the client has hung up. */
export function endlessBody(pieces) {
  let send;
  const body = new ReadableStream({
    start(stream) {
      send = (piece) => stream.enqueue(Buffer.from(piece));
      pieces.forEach(send);
    },
    cancel: () => void Object.assign(body, { isDropped: true }),
  });
  return Object.assign(body, { send });
}

function selfSigned() {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout -';
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' });
  return { key: pem, cert: pem };
}

const CORS = {
  'access-control-allow-origin': '*',
  'access-control-allow-headers': '*, authorization',
  'access-control-expose-headers': '*',
};

/**
 * A server on loopback, for one test. `onRequest` gives a body, a `Response`, or nothing for a 404.
 * `socket` is its newest client. `secure` is for the clients that open only `wss:` addresses.
 */
export async function startService({ onSocket = () => {}, onRequest = () => undefined, path = /./, secure = false }) {
  const server = secure ? createSecureServer(selfSigned()) : createServer();
  server.on('request', async (request, response) => {
    const given = request.method === 'OPTIONS' ? '' : await onRequest(await text(request), request);
    const reply = given instanceof Response ? given : new Response(given, { status: given === undefined ? 404 : 200 });
    response.writeHead(reply.status, { ...CORS, ...Object.fromEntries(reply.headers) });
    // A client may hang up in the middle.
    await pipeline(reply.body ? Readable.fromWeb(reply.body) : [], response).catch(() => {});
  });
  const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => path.test(req.url) });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const service = {
    host: `127.0.0.1:${server.address().port}`,
    socket: undefined,
    send: (message) => service.socket.send(JSON.stringify(message)),
  };
  sockets.on('connection', (socket, request) => {
    service.socket = socket;
    onSocket(socket, request);
  });
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  return service;
}
