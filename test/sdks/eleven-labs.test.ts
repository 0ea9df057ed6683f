import { describe, expect, test } from 'vitest';
import { testConversation } from './conversation.js';
import { AGENT, startRoom } from './services/live-kit.js';
import { speechPieces, startService, usePage } from './support.js';

const run = usePage('eleven-labs');
const PIECES = speechPieces(16000);
const interruption = (event_id) => ({ type: 'interruption', interruption_event: { event_id } });
const TRANSCRIPT = { type: 'user_transcript', user_transcription_event: { user_transcript: 'Wait.', event_id: 9 } };
const hasEnded = () => run(() => until(() => app.disconnects === 1, 60_000));

describe('over WebSocket', () => {
  async function start(settings = {}) {
    const formats = { agent_output_audio_format: 'pcm_16000', user_input_audio_format: 'pcm_16000' };
    const metadata = { conversation_initiation_metadata_event: { conversation_id: 'c', ...formats } };
    const service = await startService({
      onSocket: (socket) =>
        socket.once('message', () => service.send({ type: 'conversation_initiation_metadata', ...metadata })),
    });
    const connect = () =>
      run((all) => join(all), { signedUrl: `ws://${service.host}`, connectionType: 'websocket', ...settings });
    let event_id = 1;
    await connect();
    return {
      reply() {
        for (const piece of PIECES)
          service.send({ type: 'audio', audio_event: { audio_base_64: piece.toString('base64'), event_id } });
      },
      userStarts: () => service.send(interruption(++event_id)),
      userStops: () => service.send(TRANSCRIPT),
      drop: () => service.socket.terminate(),
      async recover() {
        await hasEnded();
        expect(await run(() => seen.errors)).toEqual([expect.stringMatching(/^ElevenLabs Agents failed: .*closed/)]);
        await connect();
      },
    };
  }

  testConversation(run, start);

  test('refuses a conversation that has no voice, or has ended', async () => {
    await expect(start({ textOnly: true })).rejects.toThrow(/no voice/);
    await start();
    await run(() => app.conversation.endSession());
    expect((await run(() => failure(() => elevenLabsAgent(lips, app.conversation)))).message).toMatch(/has ended/);
  });
});

describe('over WebRTC', () => {
  testConversation(run, async () => {
    const room = await startRoom(run, { crowd: false });
    const settings = { conversationToken: 'token', connectionType: 'webrtc', livekitUrl: room.url };
    const connect = () => run((all) => join(all), settings);
    await connect();
    return {
      reply: () => room.voice(AGENT, 'start'),
      userStarts: () => room.voice(AGENT, 'stop').then(() => room.sendData(interruption(2))),
      userStops: () => room.sendData(TRANSCRIPT),
      drop: () => room.voice(AGENT, 'stop').then(room.drop),
      recover: () => hasEnded().then(connect),
    };
  });
});
