import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, onTestFinished } from 'vitest';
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
      args: [...LOOPBACK_ONLY, '--use-fake-ui-for-media-stream'],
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

/** A server on loopback, for one test. `socket` is its newest client. */
export async function startService({ onSocket = () => {}, onRequest = () => undefined, path = /./ }) {
  const server = createServer(async (request, response) => {
    const body = request.method === 'OPTIONS' ? '' : await onRequest(await text(request));
    const headers = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*, authorization' };
    response.writeHead(body === undefined ? 404 : 200, headers).end(body);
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
