import { expect, test } from 'vitest';
import { expectSpeech, expectStillness, testConversation } from './conversation.js';
import { AGENT, GUEST, MUSIC, startRoom } from './services/live-kit.js';
import { usePage } from './support.js';

const run = usePage('live-kit');

async function start(options = {}) {
  const room = await startRoom(run, { crowd: true });
  await run(([url, options]) => join(url, options), [room.url, options]);
  return {
    room,
    reply: () => room.voice(AGENT, 'start'),
    async userStarts() {
      await room.voice(AGENT, 'stop');
      room.setSpeaking('PA_user', true);
      room.setAgentState('listening');
    },
    userStops: () => room.setSpeaking('PA_user', false),
    async drop() {
      await run(() => void app.room.once('reconnected', () => Object.assign(app, { isBack: true })));
      await room.voice(AGENT, 'stop');
      await room.drop();
    },
    recover: () => run(() => until(() => app.isBack, 60_000)),
  };
}

testConversation(run, start);

test('shows neither another person nor the agent’s music, and thinks when the agent says so', async () => {
  const { room } = await start();
  await Promise.all([GUEST, MUSIC].map((id) => room.voice(id, 'start')));
  await expectStillness(run, 2000);
  room.setAgentState('thinking');
  await run(() => until(() => face.state === 'thinking'));
  await room.voice(AGENT, 'start');
  await expectSpeech(run);
});

test('follows a participant by identity, in a room whose app plays the sound, when added late', async () => {
  const { room } = await start({ play: false });
  await run(async () => {
    const guest = () => app.room.remoteParticipants.get('guest').getTrackPublication('microphone').track;
    await until(guest);
    guest().attach();
    liveKitAgent(lips, app.room, { ...options, identity: 'guest' });
  });
  await room.voice(GUEST, 'start');
  await expectSpeech(run);
  await run(() => app.room.disconnect());
  await run(() => until(() => lips.status === 'no-input'));
  expect(await run(() => seen.errors)).toEqual([]);
});
