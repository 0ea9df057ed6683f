import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';

/** Calls a studio as a program does. Unlike `fetch`, it sends any header. */
export function call(url, { method = 'POST', headers = {}, body = undefined, path = undefined } = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(url, { method, headers, ...(path && { path }) }, async (response) => {
      const reply = await text(response);
      const isJson = response.headers['content-type'] === 'application/json';
      resolve({ status: response.statusCode, ...(isJson ? JSON.parse(reply) : { text: reply }) });
    });
    sent.on('error', reject);
    if (body?.pipe) body.pipe(sent);
    else sent.end(body);
  });
}

export const postJson = (url, value) =>
  call(url, { headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });

/** The studio's events, in a list that grows. */
export async function listenTo(url) {
  const [response] = await once(request(`${url}/api/events`).end(), 'response');
  const events = [];
  let rest = '';
  response.setEncoding('utf8').on('error', () => {});
  response.on('data', (chunk) => {
    const rows = (rest + chunk).split('\n');
    rest = rows.pop();
    for (const row of rows) if (row.startsWith('data: ')) events.push(JSON.parse(row.slice(6)));
  });
  return events;
}

/** A page without a browser. While `plays` is set, it reads each line and reports it as played at once. */
export async function fakePage(url, role, { plays = true } = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/page?role=${role}`, { origin: url });
  const send = (message) => socket.send(JSON.stringify(message));
  const page = { socket, send, plays, state: undefined, line: undefined, audio: undefined, stops: 0 };
  socket.on('message', async (data) => {
    const message = JSON.parse(data);
    if (message.type === 'ping') send({ type: 'pong' });
    if (message.type === 'state') page.state = message;
    if (message.type === 'stop') page.stops++;
    if (message.type !== 'line') return;
    page.line = message;
    if (!page.plays) return;
    const response = await fetch(`${url}/api/lines/${message.id}`);
    send({ type: 'start', id: message.id });
    page.audio = Buffer.from(await response.arrayBuffer());
    send({ type: 'end', id: message.id, playedMs: 123 });
  });
  await once(socket, 'message');
  send({ type: 'sound', canPlay: true });
  // Its answer shows that the message before it was taken.
  socket.ping();
  await once(socket, 'pong');
  return page;
}

/** A speech server on a free port. `reply(response, request)` answers each request, which `requests` lists. */
export async function speechServer(reply) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', 'authorization, content-type');
    if (incoming.method !== 'POST') return response.end();
    requests.push({ path: incoming.url, key: incoming.headers.authorization, ...(await json(incoming)) });
    reply(response, requests.at(-1));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
