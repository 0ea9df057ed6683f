// The messages follow `WebsocketResponse` in the client's resources/tts.ts.
import { expect, test, vi } from 'vitest';
import { expectSpeech } from './conversation.js';
import { failed, finished, speechPieces, startService, usePage } from './support.js';

const run = usePage('speech');
const PIECES = speechPieces(24000).slice(0, 15);

async function start() {
  const cancelled = [];
  const service = await startService({
    secure: true,
    path: /^\/tts\/websocket/,
    onSocket: (socket) => socket.on('message', (data) => answer(JSON.parse(data))),
  });

  function answer({ context_id, transcript, cancel }) {
    const send = (type, fields) => service.send({ type, context_id, done: false, status_code: 206, ...fields });
    const speak = (pieces) => {
      for (const piece of pieces) send('chunk', { data: piece.toString('base64'), step_time: 20 });
    };
    if (cancel) {
      cancelled.push(context_id);
      speak(PIECES);
    } else if (transcript === 'Refuse.') {
      send('error', { done: true, status_code: 404, title: 'Voice not found', message: 'No such voice.' });
    } else if (transcript === 'Drop.') {
      speak(PIECES.slice(0, 2));
      service.socket.close(1011, 'Overloaded.');
    } else {
      send('timestamps', { word_timestamps: { words: ['Hello', 'there'], start: [0, 1.5], end: [1.5, 3] } });
      send('phoneme_timestamps', { phoneme_timestamps: { phonemes: ['h', 'ə'], start: [0, 0.1], end: [0.1, 0.2] } });
      speak(PIECES);
      send('flush_done', { flush_done: true, flush_id: 1 });
      if (transcript !== 'Go on.') send('done', { done: true });
    }
  }

  const connect = () =>
    run(async (baseURL) => {
      const socket = await new Cartesia({ baseURL, token: 'test' }).tts.websocket();
      const output_format = { container: 'raw', encoding: 'pcm_s16le', sample_rate: 24000 };
      const voice = cartesiaSocket(lips, { outputFormat: output_format, send: (message) => socket.send(message) });
      socket.on('event', voice.receive).on('error', () => {});
      socket.socket.addEventListener('close', voice.close);
      window.say = (transcript) => {
        window.line = voice.speak(transcript);
        void socket.send({ model_id: 'sonic', voice: 'voice', output_format, transcript, context_id: transcript });
        return resultOf(line);
      };
    }, `https://${service.host}`);
  await connect();
  return { cancelled, connect };
}

async function expectHello() {
  const result = run(() => say('Hello there.'));
  await expectSpeech(run);
  expect(await result).toMatchObject({ ...finished(3000), words: ['Hello', 'there'] });
}

test('a refusal fails its line with the reason, and the next plays with its words', async () => {
  await start();
  expect(await run(() => say('Refuse.'))).toMatchObject(failed(/No such voice/));
  await expectHello();
});

test('a cancelled line cancels its context, whose late audio stays out of the next line', async () => {
  const { cancelled } = await start();
  await run(() => void say('Go on.'));
  await run(() => mouthOpens().then(() => line.cancel()));
  await vi.waitUntil(() => cancelled.length > 0, 10_000);
  await expectHello();
  expect(cancelled).toEqual(['Go on.']);
});

test('a close code fails the line after what had arrived, and a new socket speaks', async () => {
  const { connect } = await start();
  expect(await run(() => say('Drop.'))).toMatchObject({ ...failed(/1011 \(Overloaded/), playedMs: 400 });
  await connect();
  await expectHello();
});
