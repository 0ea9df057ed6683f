import { describe, expect, test, vi } from 'vitest';
import { expectSpeech, expectStillness, testConversation } from './conversation.js';
import { speechPieces, startService, usePage } from './support.js';

const run = usePage('openai');
const PIECES = speechPieces(24000).slice(0, 25);
const TRUNCATE = 'conversation.item.truncate';
const STARTED = { type: 'input_audio_buffer.speech_started', item_id: 'user', audio_start_ms: 0 };
const STOPPED = { type: 'input_audio_buffer.speech_stopped', item_id: 'user', audio_end_ms: 900 };
const created = (id) => ({ type: 'response.created', response: { id, conversation_id: 'c', output: [] } });

describe('over WebSocket', () => {
  async function start() {
    const received = [];
    const send = (event) => service.send({ event_id: 'e', ...event });
    const service = await startService({
      onSocket(socket) {
        socket.on('message', (data) => received.push(JSON.parse(data)));
        send({
          type: 'session.created',
          session: { audio: { output: { format: { type: 'audio/pcm', rate: 24000 } } } },
        });
      },
    });
    const connect = () => run((url) => join('websocket', url), `ws://${service.host}`);
    let replies = 0;
    const sent = (type) => received.filter((event) => event.type === type);
    function speak(id, pieces) {
      const ids = { response_id: id, item_id: `item-${id}`, output_index: 0, content_index: 0 };
      for (const piece of pieces)
        send({ type: 'response.output_audio.delta', ...ids, delta: piece.toString('base64') });
    }
    await connect();
    return {
      service,
      sent,
      speak,
      reply(pieces = PIECES) {
        send(created(`${++replies}`));
        speak(`${replies}`, pieces);
      },
      userStarts() {
        send(STARTED);
        speak(`${replies}`, PIECES.slice(0, 3));
        send({ type: 'response.done', response: { id: `${replies}`, status: 'cancelled', output: [] } });
      },
      checkTruncates: () => expect(sent(TRUNCATE)).toMatchObject([{ item_id: 'item-1' }]),
      userStops: () => send(STOPPED),
      drop: () => service.socket.terminate(),
      async recover() {
        expect(await run(() => seen.errors)).toEqual(['OpenAI Realtime failed: the connection dropped.']);
        await connect();
      },
    };
  }

  testConversation(run, start);

  test('session.interrupt() stops the line, and truncates at what was heard and not by the clock', async () => {
    const { reply, sent } = await start();
    reply(PIECES.slice(0, 4));
    await run(() =>
      mouthOpens()
        .then(() => lips.pause())
        .then(() => sleep(1500)),
    );
    await run(() => [app.session.interrupt(), lips.resume()]);
    await run(() => sleep(200));
    await expectStillness(run);
    expect([sent(TRUNCATE).length, sent('response.cancel').length]).toEqual([1, 1]);
    expect(sent(TRUNCATE)[0].audio_end_ms).toBeLessThan(790);
  });

  test('lips.cancel() tells the service, and a barge-in after it truncates no second time', async () => {
    const { reply, sent, userStarts } = await start();
    reply();
    await run(() => mouthOpens().then(() => lips.cancel()));
    await vi.waitUntil(() => sent(TRUNCATE).length > 0, 10_000);
    userStarts();
    await run(() => sleep(200));
    await expectStillness(run);
    expect([sent(TRUNCATE).length, sent('response.cancel').length]).toEqual([1, 1]);
  });

  test('session.interrupt() after lips.cancel() still cancels a response that has no audio yet', async () => {
    const { service, reply, sent } = await start();
    reply();
    await run(() => mouthOpens().then(() => lips.cancel()));
    await vi.waitUntil(() => sent(TRUNCATE).length > 0, 10_000);
    service.send({ event_id: 'e', type: 'response.done', response: { id: '1', status: 'cancelled', output: [] } });
    await run(() => until(() => face.state === 'idle'));
    reply([]);
    await run(() => until(() => face.state === 'thinking').then(() => app.session.interrupt()));
    await vi.waitFor(
      () => expect(sent('response.cancel')).toMatchObject([{ response_id: '1' }, { response_id: '2' }]),
      10_000,
    );
  });

  test('a second adapter on a session that is connected takes over, and hanging up is no error', async () => {
    const { reply } = await start();
    await run(() => void openAiAgent(lips, app.session, options));
    reply();
    await expectSpeech(run);
    await run(() => app.session.close());
    await run(() => sleep(300));
    await expectStillness(run);
    expect(await run(() => [seen.errors, face.state])).toEqual([[], 'idle']);
  });

  test('a close code is reported with its reason, and without the key', async () => {
    const { service } = await start();
    service.socket.close(3000, 'Incorrect API key provided: ek_0123456789');
    await run(() => until(() => seen.errors.length > 0));
    expect(await run(() => seen.errors)).toEqual([expect.stringMatching(/3000 \(Incorrect API key provided: …\)/)]);
  });
});

describe('over WebRTC', () => {
  testConversation(run, async () => {
    const { host } = await startService({ onRequest: (offer) => run((sdp) => answerCall(sdp), offer) });
    const connect = () => run((url) => join('webrtc', url), `http://${host}/v1/realtime/calls`);
    await connect();
    return {
      reply: () => run((event) => [service.send(event), service.voice.start()], created('1')),
      userStarts: () =>
        run(
          (event) => [
            service.voice.stop(),
            service.send(event),
            service.send({ type: 'output_audio_buffer.cleared', response_id: '1' }),
          ],
          STARTED,
        ),
      checkTruncates: async () =>
        expect(await run(() => service.received.map(({ type }) => type))).not.toContain(TRUNCATE),
      userStops: () => run((event) => service.send(event), STOPPED),
      drop: () => run(() => [service.voice.stop(), service.peer.close()]),
      async recover() {
        await run(() => until(() => app.session.transport.status === 'disconnected', 60_000));
        await connect();
      },
    };
  });
});
