import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { createDecoder } from '../../../src/audio/decoder.js';
import { VISEMES } from '../../../src/core/visemes.js';
import { toVisemeSpans } from '../../../src/phonemes/spans.js';
import { Captions } from '../../../src/phonemes/words.js';

/** A line that decodes for real but plays nothing: a test sets `playedMs`, and `finish()` is its end being heard. */
function recordingLine(format) {
  const { promise: done, resolve } = deferred();
  const spans = [];
  const captions = new Captions();
  const decoder = createDecoder(format, ({ channels, sampleRate }) => {
    line.sampleRate = sampleRate;
    for (const sample of channels[0]) line.samples.push(Math.round(sample * 32768));
  });
  const stop = (reason, error?) => {
    if (line.result) return;
    line.result = { reason, error, playedMs: line.playedMs, started: line.playedMs > 0 };
    decoder.abort();
    resolve(line.result);
  };
  const line = {
    format,
    done,
    samples: [],
    playedMs: 0,
    ended: false,
    write(chunk) {
      if (line.ended && !line.result) throw new Error('written after its end');
      decoder.write(chunk);
    },
    end() {
      decoder.end();
      line.ended = true;
    },
    async pipe(source) {
      for await (const chunk of source) {
        if (line.result) break;
        line.write(chunk);
      }
      line.end();
      line.finish();
    },
    finish: () => stop('finished'),
    cancel: () => stop('cancelled'),
    fail(error, { playOut } = {}) {
      if (playOut) line.end();
      stop('failed', error);
    },
    addPhonemes: (phonemes, alphabet) => spans.push(...toVisemeSpans(phonemes, alphabet).spans),
    addWords: (words) => captions.addWords(words),
    addCharacters: (characters) => captions.addCharacters(characters),
    wordAt: (time) => captions.at(time)?.text,
    visemeAt: (time) => VISEMES[spans.findLast(({ start, end }) => start <= time && time < end)?.viseme],
  };
  return line;
}

export function deferred() {
  let resolve: (value?: unknown) => void;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

export function recordingLips() {
  const lines = [];
  return { lines, speak: (format) => lines[lines.push(recordingLine(format)) - 1] };
}

export const tone = (length, from = 0) => Array.from({ length }, (_, i) => (8000 * Math.sin((from + i) / 9)) | 0);
export const pcm = (samples) => Buffer.from(Int16Array.from(samples).buffer);
export const base64 = (samples) => pcm(samples).toString('base64');

export function wav(samples, sampleRate) {
  const header = Buffer.from('RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....', 'latin1');
  header.writeUInt32LE(36 + samples.length * 2, 4);
  header.writeUInt32LE(sampleRate, 24);
  header.writeUInt32LE(sampleRate * 2, 28);
  header.writeUInt32LE(samples.length * 2, 40);
  return Buffer.concat([header, pcm(samples)]);
}

/** Joins the adapter that `create(send)` makes to a WebSocket server on loopback. */
export async function mockSocket(create) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const [[service]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
  const adapter = create((message) => client.send(JSON.stringify(message)));
  client.onmessage = adapter.receive;
  client.onclose = adapter.close;
  const received = [];
  service.on('message', (data) => received.push(JSON.parse(data)));
  onTestFinished(() => {
    client.onclose = null;
    service.terminate();
    server.close();
  });

  async function roundTrip() {
    service.ping();
    await once(service, 'pong');
  }
  /** Sends as the service, then waits until the adapter's answers have arrived. */
  async function emit(...messages) {
    for (const message of messages) service.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));
    await roundTrip();
    await roundTrip();
  }
  async function hangUp() {
    service.close();
    await once(client, 'close');
  }
  return { adapter, received, emit, hangUp };
}

/** Fetches `body` from an HTTP server on loopback, cut at odd places. With `hold`, the response never ends. */
export async function mockFetch(body, { status = 200, type = 'audio/pcm', hold = false } = {}) {
  const closed = deferred();
  const server = createServer(async (_, response) => {
    response.on('close', closed.resolve).writeHead(status, { 'content-type': type });
    const bytes = Buffer.from(body);
    for (let at = 0, size = 1; at < bytes.length; at += size, size += 98) {
      await new Promise((resolve) => response.write(bytes.subarray(at, at + size), () => setImmediate(resolve)));
    }
    if (!hold) response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const response = await fetch(`http://127.0.0.1:${server.address().port}`);
  return Object.assign(response, { closed: closed.promise, sever: () => server.closeAllConnections() });
}
