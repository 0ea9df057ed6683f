// Every reply and message is written by the client's own serializers, which refuse a field that they do not know.
import { createRequire } from 'node:module';
import { describe, expect, test, vi } from 'vitest';
import { expectSpeech } from './conversation.js';
import { endlessBody, failed, finished, speechPieces, startService, usePage } from './support.js';

const run = usePage('eleven-labs-speech');
const PIECES = speechPieces(24000).slice(0, 15);
const HALVES = [PIECES.slice(0, 7), PIECES.slice(7)].map((pieces) => Buffer.concat(pieces));
const WORDS = ['Hi ', 'Bob'];

const require = createRequire(import.meta.url);
const onWire = (type, value) =>
  require(`@elevenlabs/elevenlabs-js/serialization/types/${type}`)[type].jsonOrThrow(value);

describe('over HTTP', () => {
  function timed(type, audio, text, from) {
    const characters = [...text];
    const times = (shift) => characters.map((_, i) => from + 0.45 * (i + shift));
    const alignment = { characters, characterStartTimesSeconds: times(0), characterEndTimesSeconds: times(1) };
    return JSON.stringify(onWire(type, { audioBase64: audio.toString('base64'), alignment }));
  }

  function bodyOf(url) {
    if (url.includes('/stream/with-timestamps'))
      return HALVES.map(
        (half, i) => `${timed('StreamingAudioChunkWithTimestampsResponse', half, WORDS[i], 1.4 * i)}\n`,
      );
    if (!url.includes('/with-timestamps')) return PIECES;
    return [timed('AudioWithTimestampsResponse', Buffer.concat(PIECES), WORDS.join(''), 0)];
  }

  async function start() {
    const held = {};
    const { host } = await startService({
      onRequest(body, { url, headers }) {
        const { text } = JSON.parse(body);
        const detail = { status: 'invalid_api_key', message: `Invalid API key: ${headers['xi-api-key']}` };
        if (text === 'Refuse.') return Response.json({ detail }, { status: 401 });
        if (text === 'Nothing.') return '';
        if (text !== 'Go on.') return new Blob(bodyOf(url));
        held.body = endlessBody(bodyOf(url));
        return held.body;
      },
    });
    await run((baseUrl) => {
      const { textToSpeech } = new ElevenLabsClient({ baseUrl, apiKey: 'sk_0123456789', maxRetries: 0 });
      const format = { outputFormat: 'pcm_24000' };
      window.say = (method, text) => {
        window.line = speakElevenLabs(lips, textToSpeech[method]('voice', { text, ...format }), format);
        return resultOf(line);
      };
    }, `http://${host}`);
    return held;
  }

  test.each([
    ['convert', []],
    ['stream', []],
    ['convertWithTimestamps', ['Hi', 'Bob']],
    ['streamWithTimestamps', ['Hi', 'Bob']],
  ])('%s: a refusal and an empty reply fail their lines, and the next plays', async (method, words) => {
    await start();
    const results = run(
      (method) => Promise.all(['Refuse.', 'Nothing.', 'Hi Bob'].map((text) => say(method, text))),
      method,
    );
    expect(await results).toMatchObject([
      { ...failed(/401.*Invalid API key: …/s), cause: undefined },
      { reason: 'failed' },
      { ...finished(3000), words },
    ]);
  });

  test('stream: moves the mouth, and a cancel stops the download', async () => {
    const held = await start();
    await run(() => void say('stream', 'Go on.'));
    await expectSpeech(run);
    await run(() => line.cancel());
    await vi.waitFor(() => expect(held.body.isDropped).toBe(true), 10_000);
  });

  // This method gives an async generator, which cannot be stopped in the middle of a read.
  test('streamWithTimestamps: moves the mouth, and a cancel stops the download at its next message', async () => {
    const held = await start();
    await run(() => void say('streamWithTimestamps', 'Go on.'));
    await expectSpeech(run);
    await run(() => {
      line.cancel();
      return line.done;
    });
    held.body.send(bodyOf('/stream/with-timestamps')[0]);
    await vi.waitFor(() => expect(held.body.isDropped).toBe(true), 10_000);
  });
});

// The client has types for these sockets, and no code to open them.
test.each([
  ['speech', 'AudioOutputMulti', 'FinalOutputMulti'],
  ['dialogue', 'TextToDialogueWebsocketAudioChunkMulti', 'TextToDialogueWebsocketFinalMulti'],
])('the %s socket plays a context with its words', async (_, chunk, final) => {
  const service = await startService({
    onSocket: (socket) =>
      socket.once('message', (data) => {
        const contextId = JSON.parse(data).context_id;
        HALVES.forEach((half, i) => {
          const alignment = { chars: [...WORDS[i]], charStartTimesMs: [0, 450, 900], charDurationsMs: [450, 450, 450] };
          service.send(onWire(chunk, { audio: half.toString('base64'), alignment, contextId }));
        });
        service.send(onWire(final, { isFinal: true, contextId }));
      }),
  });
  const result = run((url) => {
    const socket = new WebSocket(url);
    const voice = elevenLabsSocket(lips, { outputFormat: 'pcm_24000' });
    socket.onmessage = voice.receive;
    socket.onopen = () => socket.send(JSON.stringify({ context_id: 'a', text: 'Hi Bob' }));
    return resultOf(voice.speak('a'));
  }, `ws://${service.host}`);
  await expectSpeech(run);
  expect(await result).toMatchObject({ ...finished(3000), words: ['Hi', 'Bob'] });
});
