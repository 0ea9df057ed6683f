import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { connectVmcBridge } from 'lipstream/links';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { startStudio } from '../../../src/cli/studio/server.js';
import { fixtureBytes } from '../../support/speech.js';
import { call, fakePage, listenTo, postJson, speechServer } from '../../support/studio-client.js';
import { poseOf } from '../face/acting.js';
import { closedAfter, mockReceiver, until } from '../links/mocks.js';
import { project } from './command.js';

const WAV = Buffer.from(fixtureBytes('a-bomb.wav'));
const FILE_ID = 'a'.repeat(32);

async function open({ folder = project({ 'site/index.html': 'The Stage', 'secret.txt': 'secret' }), ...options } = {}) {
  const receiver = await mockReceiver();
  const warnings = [];
  const { url, close } = await startStudio({
    port: 0,
    to: { port: receiver.port },
    data: join(folder.root, 'data'),
    site: join(folder.root, 'site'),
    warn: (message) => warnings.push(message),
    ...options,
  });
  onTestFinished(close);
  const say = (body, query = '', headers = {}) => call(`${url}/api/say${query}`, { body, headers });
  const get = (path, headers = {}) => call(url, { method: 'GET', path, headers });
  return { url, close, folder, receiver, warnings, say, get };
}

let changes = 0;
async function change(page, patch) {
  page.send({ type: 'change', number: ++changes, patch });
  await until(() => expect(page.state.lastChange).toBe(changes));
}

describe('a posted line', () => {
  it('reaches every page whole, is heard on the one in OBS, and has events', async () => {
    const { url, say } = await open();
    const [stage, obs] = [await fakePage(url, 'stage', { plays: false }), await fakePage(url, 'obs')];
    const events = await listenTo(url);
    const { id, ...result } = await say(WAV, `?wait&emotion=Happy&text=${encodeURIComponent('<b>é</b>\n')}`);
    expect(result).toEqual({ status: 200, reason: 'finished', playedMs: 123 });
    expect(obs.audio.equals(WAV)).toBe(true);
    expect([obs.line, stage.line]).toMatchObject([{ isHeard: true, emotion: 'happy' }, { isHeard: false }]);
    await until(() =>
      expect(events).toEqual([
        { type: 'start', id, text: '<b>é</b>\n' },
        { type: 'end', id, reason: 'finished', playedMs: 123 },
      ]),
    );
  });

  it.each(['mp3', 'ogg', 'opus', 'flac', 'aac'])('may be %s', async (suffix) => {
    const { url, say } = await open();
    const page = await fakePage(url, 'obs');
    const bytes = Buffer.from(fixtureBytes(`audio/a-bomb.${suffix}`));
    expect(await say(bytes, '?wait')).toMatchObject({ reason: 'finished' });
    expect(page.audio.equals(bytes)).toBe(true);
  });

  it('starts before its body has ended, also as raw samples', async () => {
    const { url, say } = await open();
    const page = await fakePage(url, 'obs');
    const events = await listenTo(url);
    const body = new PassThrough();
    const answer = say(body, '?wait&sampleRate=16000');
    body.write(WAV.subarray(44, 12_000));
    await until(() => expect(events).toMatchObject([{ type: 'start' }]));
    body.end(WAV.subarray(12_000));
    expect(await answer).toMatchObject({ reason: 'finished' });
    expect([page.line.format, page.audio.length]).toEqual([{ encoding: 'pcm16', sampleRate: 16000 }, WAV.length - 44]);
  });

  it('waits its turn in a queue of 100, which an interrupt empties', async () => {
    const { url, say } = await open();
    const page = await fakePage(url, 'obs', { plays: false });
    const unfinished = new PassThrough();
    unfinished.write(WAV);
    const first = say(unfinished);
    await until(() => expect(page.line).toBeDefined());
    for (let count = 1; count < 100; count++) expect((await say(WAV)).status).toBe(202);
    expect(await say(WAV)).toEqual({ status: 429, error: expect.stringContaining('The queue is full') });
    expect(await call(`${url}/api/interrupt`)).toEqual({ status: 200, stopped: 100 });
    expect(await first).toMatchObject({ status: 200, reason: 'cancelled', id: page.line.id });
    page.plays = true;
    expect(await say(WAV, '?wait')).toMatchObject({ reason: 'finished' });
    expect(page.stops).toBe(1);
  });

  it('gets a clear answer when it is wrong, and the next one plays', async () => {
    const { url, say, get } = await open();
    expect(await say(WAV)).toEqual({ status: 503, error: expect.stringContaining('Open the overlay') });
    await fakePage(url, 'obs', { plays: false });
    const json = { 'content-type': 'application/json' };
    const endless = Readable.from([WAV, ...Array(60).fill(Buffer.alloc(1e6))]);
    for (const [status, words, ...sent] of [
      [415, 'text/plain', 'Hello there, this is only some text, and it was sent with the wrong type.'],
      [415, 'sampleRate', Buffer.from(Array.from({ length: 90_000 }, (_, i) => (i * i) % 251))],
      [415, 'empty', ''],
      [415, '--data-binary', WAV, '', { 'content-type': 'multipart/form-data; boundary=x' }],
      [413, 'limit of 50 MB', Buffer.alloc(51e6)],
      [413, 'limit of 50 MB', endless],
      [413, '4000 characters', JSON.stringify({ text: 'a'.repeat(4001) }), '', json],
      [400, 'neutral, happy', WAV, '?emotion=smug'],
      [400, '"emotoin"', WAV, '?emotoin=happy'],
      [400, 'sampleRate', WAV, '?encoding=pcm16'],
      [400, 'JSON object', '{"text": "cut', '', json],
      [400, 'must be text', '{"text": 5}', '', json],
      [400, 'nothing to say', '{"text": " "}', '', json],
      [409, 'speech server', '{"text": "Hello."}', '', json],
    ]) {
      expect(await say(...sent)).toMatchObject({ status, error: expect.stringContaining(words) });
    }
    expect([(await get('/api/say')).status, (await get('/api/nothing')).status]).toEqual([405, 404]);
    expect(await get('/api/status')).toMatchObject({ lines: 0, canPlay: true, overlays: 1 });
    expect((await say(WAV)).status).toBe(202);
  });

  it('fails when its sender goes quiet or its page freezes, and the queue goes on', async () => {
    const { url, say } = await open({ patienceMs: 2000 });
    await fakePage(url, 'stage');
    const quiet = say(Readable.from(stalls()));
    async function* stalls() {
      yield WAV.subarray(0, 20);
      await new Promise(() => {});
    }
    expect(await quiet).toMatchObject({ status: 408 });
    (await fakePage(url, 'obs')).socket.pause();
    expect(await say(WAV, '?wait')).toMatchObject({ status: 503, reason: 'failed' });
    expect(await say(WAV, '?wait')).toMatchObject({ reason: 'finished' });
  });

  async function memoryInUse() {
    for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setTimeout(() => resolve(gc()), 50));
    return process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
  }

  /** Asks for something, and reads none of the answer. */
  async function ignore(address) {
    const [response] = await once(request(address).end(), 'response');
    response.on('error', () => {}).pause();
  }

  it('leaves no memory behind, 1,000 times over, beside an overlay and a listener that stopped reading', async () => {
    const { url, say } = await open({ patienceMs: 600_000 });
    await fakePage(url, 'obs');
    (await fakePage(url, 'overlay')).socket.pause();
    await ignore(`${url}/api/events`);
    const line = Buffer.concat([WAV, Buffer.alloc(100_000)]);
    async function usedAfter(lines) {
      for (let left = lines; left > 0; left--) await say(line, `?wait&text=${'word+'.repeat(400)}`);
      return memoryInUse();
    }
    const before = await usedAfter(100);
    // The lines come to 125 MB, and their texts to 2 MB for each reader.
    expect((await usedAfter(1000)) - before).toBeLessThan(4e6);
  });

  it('is not kept in memory by a page that stopped reading its audio', async () => {
    const { url, say } = await open();
    await fakePage(url, 'obs', { plays: false });
    const line = Buffer.concat([WAV, Buffer.alloc(30e6)]);
    const before = await memoryInUse();
    for (let left = 3; left > 0; left--) {
      await ignore(`${url}/api/lines/${(await say(line)).id}`);
      await call(`${url}/api/interrupt`);
    }
    expect((await memoryInUse()) - before).toBeLessThan(line.length / 4);
  });
});

describe('posted text', () => {
  async function withSpeech(reply, options = {}) {
    const [studio, server] = [await open(options), await speechServer(reply)];
    const page = await fakePage(studio.url, 'obs');
    await change(page, { voice: { baseUrl: server.baseUrl, model: 'kokoro', serverVoice: 'nova' } });
    page.send({ type: 'key', key: 'made-up-key' });
    await until(() => expect(page.state.hasKey).toBe(true));
    return { ...studio, ...server, page };
  }

  it('is spoken by the chosen server in the order posted, as JSON, plain text or a query', async () => {
    const slowFirst = (response, { input }) => setTimeout(() => response.end(WAV), input === 'One.' ? 300 : 0);
    const { url, say, requests } = await withSpeech(slowFirst);
    const events = await listenTo(url);
    await postJson(`${url}/api/say`, { text: 'One.', voice: 'echo' });
    await say(Buffer.from('Café.', 'latin1'), '', { 'content-type': 'text/plain; charset=ISO-8859-1' });
    await say(undefined, '?text=Three.&wait');
    await until(() => expect(events.flatMap(({ text }) => text ?? [])).toEqual(['One.', 'Café.', 'Three.']));
    const asked = {
      path: '/v1/audio/speech',
      key: 'Bearer made-up-key',
      model: 'kokoro',
      input: 'One.',
      voice: 'echo',
    };
    expect(requests).toContainEqual(expect.objectContaining(asked));
    expect(requests[2].voice).toBe('nova');
  });

  it('reports a server that hangs, refuses or sends no audio, and never gives out the key', async () => {
    const reply = (response, { input, key }) => {
      if (input === 'refuse') response.writeHead(401).end(`Wrong key: ${key}`);
      if (input === 'echo') response.end(`This is no audio at all, but only some words about ${key}, which was sent.`);
    };
    const { say, get, page, folder, close, warnings } = await withSpeech(reply, { patienceMs: 2000 });
    const answers = [];
    for (const text of ['hang', 'refuse', 'echo']) answers.push(await say(undefined, `?wait&text=${text}`));
    expect(answers).toMatchObject([
      { status: 504, error: expect.stringContaining('sent nothing for 2 s') },
      { status: 502, error: expect.stringContaining('HTTP 401') },
      { status: 502, error: expect.stringContaining('not audio') },
    ]);

    const other = await speechServer((response) => response.end(WAV));
    await change(page, { voice: { baseUrl: other.baseUrl } });
    await say(undefined, '?wait&text=Hello');
    expect([other.requests[0].key, page.state.hasKey]).toEqual([undefined, false]);
    const given = [answers, warnings, page.state, await get('/api/status')];
    await close();
    expect(JSON.stringify(given) + folder.text('data/setup.json')).not.toContain('made-up-key');
  });
});

describe('the setup', () => {
  it('merges the changes of pages and programs, and is there after a restart', async () => {
    const { url, close, folder } = await open();
    const [first, second] = [await fakePage(url, 'stage'), await fakePage(url, 'stage')];
    await call(`${url}/api/files/${FILE_ID}`, { method: 'PUT', body: 'bytes' });
    await change(first, { tuning: { head: { jaw: 0.5 } }, avatars: { mine: { files: { 'a.vrm': FILE_ID } } } });
    await change(second, { tuning: { head: { lips: 2 } } });
    expect(await postJson(`${url}/api/emote`, { emotion: 'sad' })).toEqual({ status: 200, emotion: 'sad' });
    await call(`${url}/api/emote?emotion=angry&seconds=0.5`);
    await until(() => expect(first.state.passing).toBe('angry'));
    await until(() => expect(first.state.passing).toBeUndefined());
    expect(await call(`${url}/api/emote?emotion=smug`)).toMatchObject({
      status: 400,
      error: expect.stringContaining('one of neutral'),
    });
    await close();

    const again = await open({ folder });
    const page = await fakePage(again.url, 'overlay');
    expect(page.state.settings).toMatchObject({ emotion: 'sad', tuning: { head: { jaw: 0.5, lips: 2 } } });
    expect((await again.get(`/api/files/${FILE_ID}`)).text).toBe('bytes');
    await change(page, { avatars: { mine: null } });
    await until(() => expect(existsSync(join(folder.root, 'data/files', FILE_ID))).toBe(false));
  });

  it('is set aside when damaged, left alone when newer, and says when it cannot be saved', async () => {
    const site = { 'site/index.html': '' };
    const damaged = await open({ folder: project({ ...site, 'data/setup.json': '{"format":"lips' }) });
    expect(damaged.warnings).toEqual([expect.stringContaining('damaged')]);
    expect(damaged.folder.text(`data/${damaged.folder.list('data')[0]}`)).toBe('{"format":"lips');
    await expect(open({ folder: project({ ...site, 'data/setup.json': '{"version":2}' }) })).rejects.toThrow(/newer/);

    const page = await fakePage((await open({ folder: project({ ...site, data: 'a file' }) })).url, 'stage');
    await change(page, { emotion: 'sad' });
    await until(() => expect(page.state.problem).toContain('Cannot write'));
  });
});

describe('the server', () => {
  it('answers 403 to another site and to a foreign Host', async () => {
    const { url, get } = await open();
    const { port } = new URL(url);
    for (const headers of [
      { origin: 'https://other.example' },
      { origin: 'null' },
      { origin: `http://localhost:${port}0` },
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'document' },
      { host: `other.example:${port}` },
    ]) {
      expect((await call(`${url}/api/emote?emotion=sad`, { headers })).status).toBe(403);
      expect((await get('/api/status', headers)).status).toBe(403);
      for (const path of ['page', 'vmc']) {
        await expect(once(new WebSocket(`ws://127.0.0.1:${port}/api/${path}`, { headers }), 'open')).rejects.toThrow(
          /403/,
        );
      }
    }
    expect((await get('/', { host: `other.example:${port}` })).status).toBe(403);
    expect((await get('/', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' })).text).toBe('The Stage');
    const own = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
    expect(await get('/api/status', own)).toMatchObject({ status: 200, emotion: 'neutral' });
  });

  it('gives out no file but its own', async () => {
    const { get, url } = await open();
    await call(`${url}/api/emote?emotion=sad`);
    const paths = ['/../secret.txt', '/%2e%2e/secret.txt', '/..%5csecret.txt', '//', '/%', '/../data/setup.json'];
    for (const path of [...paths, '/api/files/..%2fsetup.json', `/api/files/${FILE_ID}`]) {
      expect((await get(path)).text ?? '').not.toMatch(/secret|sad/);
    }
    expect((await get('/../secret.txt')).status).toBe(404);
    expect((await call(`${url}/api/files/..%2f..%2fsecret.txt`, { method: 'PUT', body: 'x' })).status).toBe(404);
  });

  it('is a VMC bridge', async () => {
    const { url, receiver } = await open();
    closedAfter(await connectVmcBridge(() => poseOf({ aa: 1 }), { url: `${url.replace('http', 'ws')}/api/vmc` }));
    await until(() => expect(receiver.frames[0]).toMatchObject({ A: 1 }));
  });

  it('explains a busy port and a wrong one', async () => {
    const { url, folder, receiver } = await open();
    const run = (port) => folder.run(`studio --no-open --data other --to ${receiver.port} --port ${port}`);
    expect(await run(new URL(url).port)).toMatchObject({ status: 1, stderr: expect.stringMatching(/in use.*--port/) });
    expect(await run(99999)).toMatchObject({ status: 2, stderr: expect.stringContaining('0 to 65535') });
  });
});
