// The speech adapters behind their vendors' clients.
import { expect, test, vi } from 'vitest';
import { wav } from '../unit/tts/mocks.js';
import { expectSpeech } from './conversation.js';
import { failed, finished, speechPieces, startService, usePage } from './support.js';

const run = usePage('speech');
const PIECES = speechPieces(24000).slice(0, 15);
const FINISHED = finished(3000);

test('Gemini Live: a close code fails the turn with its reason, and the next session speaks', async () => {
  const service = await startService({
    onSocket: (socket) => socket.once('message', () => service.send({ setupComplete: {} })),
  });
  const say = (pieces, flags = {}) => {
    const parts = pieces.map((piece) => ({
      inlineData: { mimeType: 'audio/pcm;rate=24000', data: piece.toString('base64') },
    }));
    service.socket.send(Buffer.from(JSON.stringify({ serverContent: { modelTurn: { parts }, ...flags } })));
  };
  const connect = () =>
    run(async (baseUrl) => {
      window.results ??= [];
      window.agent ??= geminiLive(lips, { onLine: (line) => results.push(resultOf(line)), onError: options.onError });
      const ai = new GoogleGenAI({ apiKey: 'test', httpOptions: { baseUrl } });
      await ai.live.connect({ model: 'live', callbacks: { onmessage: agent.receive, onclose: agent.close } });
    }, `http://${service.host}`);

  await connect();
  say(PIECES.slice(0, 3));
  await run(() => until(() => results.length > 0));
  service.socket.close(1011, 'Internal error.');
  expect(await run(() => results[0])).toMatchObject({
    reason: 'failed',
    error: expect.stringMatching(/1011 \(Internal error/),
  });

  await connect();
  say(PIECES, { turnComplete: true });
  await expectSpeech(run);
  expect(await run(() => results[1])).toMatchObject(FINISHED);
  service.socket.close(1007, 'Invalid argument.');
  await vi.waitFor(async () => expect(await run(() => seen.errors)).toEqual([expect.stringMatching(/1007/)]), 10_000);
});

test('HeadTTS over WebSocket: two sentences play as one line, and a request that is dropped times out', async () => {
  const { host } = await startService({
    onSocket(socket) {
      let audioEncoding = 'wav';
      let part = 0;
      socket.on('message', (text) => {
        const { type, id, data } = JSON.parse(text);
        audioEncoding = data.audioEncoding ?? audioEncoding;
        if (type !== 'synthesize') return;
        if (part === 2) return socket.terminate();
        const bytes = Buffer.concat(part++ ? PIECES.slice(8) : PIECES.slice(0, 8));
        const times = { words: ['word'], wtimes: [0], wdurations: [500] };
        socket.send(JSON.stringify({ type: 'audio', ref: id, data: { ...times, audioEncoding } }));
        socket.send(audioEncoding === 'wav' ? wav([...new Int16Array(new Uint8Array(bytes).buffer)], 24000) : bytes);
      });
    },
  });
  await run(async (endpoint) => {
    window.client = new HeadTTS({ endpoints: [endpoint] });
    await client.connect();
    window.result = resultOf(speakHeadTts(lips, client, 'One. Two.'));
  }, `ws://${host}`);
  await expectSpeech(run);
  expect(await run(() => result)).toMatchObject(FINISHED);
  expect((await run(() => resultOf(speakHeadTts(lips, client, 'Three.', { timeoutMs: 500 })))).reason).toBe('failed');
});

test('Azure: a request plays, and a close code fails the next with its reason', async () => {
  const { host } = await startService({
    onSocket(socket) {
      let requests = 0;
      socket.on('message', (data) => {
        if (!/^path: ?ssml/im.test(data)) return;
        if (requests++) return socket.close(1007, 'Unsupported voice.');
        const head = (path) => `${/^x-requestid:.*\r\n/im.exec(data)[0]}X-StreamId:1\r\nPath:${path}\r\n`;
        socket.send(`${head('turn.start')}\r\n{}`);
        socket.send(`${head('response')}\r\n${JSON.stringify({ audio: { type: 'inline', streamId: '1' } })}`);
        const audio = Buffer.from(head('audio'));
        for (const piece of PIECES) socket.send(Buffer.concat([Buffer.of(0, audio.length), audio, piece]));
        socket.send(`${head('turn.end')}\r\n{}`);
      });
    },
  });
  await run((url) => {
    azure.Recognizer.enableTelemetry(false);
    const config = azure.SpeechConfig.fromHost(new URL(url), 'key');
    config.speechSynthesisOutputFormat = azure.SpeechSynthesisOutputFormat.Raw24Khz16BitMonoPcm;
    const synthesizer = new azure.SpeechSynthesizer(config, null);
    window.results = ['One.', 'Two.'].map((text) =>
      resultOf(speakAzure(lips, synthesizer, text, { sampleRate: 24000 })),
    );
  }, `ws://${host}`);
  await expectSpeech(run);
  expect(await run(() => Promise.all(results))).toMatchObject([
    FINISHED,
    { reason: 'failed', error: expect.stringMatching(/Unsupported voice/) },
  ]);
});

test('OpenAI speech: a refusal fails its line, and the next plays', async () => {
  const { host } = await startService({
    onRequest: (body) => (body.includes('Hello') ? Buffer.concat(PIECES) : undefined),
  });
  await run((baseURL) => {
    const { speech } = new OpenAI({ baseURL, apiKey: 'test', dangerouslyAllowBrowser: true }).audio;
    const ask = (input) => speech.create({ model: 'tts', voice: 'coral', input, response_format: 'pcm' });
    window.results = ['No.', 'Hello.'].map((input) =>
      resultOf(speakOpenAi(lips, ask(input), { responseFormat: 'pcm' })),
    );
  }, `http://${host}`);
  await expectSpeech(run);
  expect(await run(() => Promise.all(results))).toMatchObject([{ error: expect.stringMatching(/404/) }, FINISHED]);
});

test('OpenAI Realtime: a barge-in truncates once, a close code fails a reply, and the next socket speaks', async () => {
  const received = [];
  const service = await startService({
    secure: true,
    onSocket: (socket) => socket.on('message', (data) => received.push(JSON.parse(data))),
  });
  const connect = () =>
    run(async (baseURL) => {
      window.results ??= [];
      const realtime = new OpenAIRealtimeWebSocket(
        { model: 'realtime' },
        new OpenAI({ baseURL, apiKey: 'ek_test', dangerouslyAllowBrowser: true }),
      );
      const onLine = (line) => results.push(resultOf(line));
      const agent = openAiRealtime(lips, { send: (event) => realtime.send(event), onLine });
      realtime.on('event', agent.receive);
      realtime.socket.addEventListener('close', agent.close);
      await until(() => realtime.socket.readyState === WebSocket.OPEN);
    }, `https://${service.host}`);
  function reply(id, pieces) {
    const ids = { response_id: id, item_id: `item-${id}`, output_index: 0, content_index: 0 };
    for (const piece of pieces)
      service.send({ type: 'response.output_audio.delta', ...ids, delta: piece.toString('base64') });
  }
  const result = (index) => run((i) => until(() => results[i]).then(() => results[i]), index);

  await connect();
  reply('1', PIECES);
  await run(() => mouthOpens());
  service.send({ type: 'input_audio_buffer.speech_started', item_id: 'user', audio_start_ms: 0 });
  const { reason, playedMs } = await result(0);
  expect(reason).toBe('cancelled');
  await vi.waitUntil(() => received.length > 0, 10_000);

  reply('2', PIECES.slice(0, 2));
  service.socket.close(1011, 'Internal error.');
  expect(await result(1)).toMatchObject(failed(/1011 \(Internal error/));
  expect(received).toEqual([
    { type: 'conversation.item.truncate', item_id: 'item-1', content_index: 0, audio_end_ms: Math.floor(playedMs) },
  ]);

  await connect();
  reply('3', PIECES);
  service.send({ type: 'response.done', response: { id: '3', status: 'completed', output: [] } });
  await expectSpeech(run);
  expect(await result(2)).toMatchObject(FINISHED);
});
