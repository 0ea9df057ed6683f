// What needs no SDK. test/sdks drives the real ones.
import { EventEmitter } from 'node:events';
import { elevenLabsAgent, liveKitAgent, openAiAgent, pipecatAgent } from 'lipstream/agents';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { TurnTaking } from '../../../src/agents/turn-taking.js';
import { startVoice } from '../../support/simulated-voice.js';
import { convert, samplesOf } from '../../support/speech.js';

const method = () => {};
const emitter = (fields) => Object.assign(new EventEmitter(), fields);
const refusal = (code, message) =>
  expect.objectContaining({ name: 'LipSyncError', code, message: expect.stringMatching(message) });

describe.each([
  [
    openAiAgent,
    /agents-realtime 0\.20/,
    { interrupt: method, sendMessage: method, transport: emitter({ sendEvent: method }) },
  ],
  [elevenLabsAgent, /client 1\.25/, { endSession: method, isOpen: method, options: {} }],
  [pipecatAgent, /client-js 1\.13/, emitter({ tracks: method, initDevices: method, transport: { _mediaManager: {} } })],
  [liveKitAgent, /livekit-client 2\.25/, emitter({ localParticipant: {}, participants: new Map() })],
])('%o', (adapter, tested, otherVersion) => {
  it.each([undefined, null, 'sk-SECRET', { apiKey: 'SECRET' }, new EventEmitter()])(
    'names the versions tested for %j',
    (wrong) => {
      expect(() => adapter({}, wrong)).toThrow(refusal('invalid-source', tested));
      expect(() => adapter({}, wrong)).not.toThrow(/SECRET/);
    },
  );

  it('says to await a promise', () => {
    expect(() => adapter({}, Promise.resolve())).toThrow(/await it first/);
  });

  it('says that a version lacks what it needs', () => {
    expect(() => adapter({}, otherVersion)).toThrow(refusal('unsupported-version', tested));
  });
});

it('wants a voice, and takes its listeners off the session when the voice is disposed', async () => {
  const room = emitter({ localParticipant: { isAgent: false }, remoteParticipants: new Map() });
  expect(() => liveKitAgent(Promise.resolve(), room)).toThrow(refusal('invalid-option', /await createLipSync/));
  const { world, lips } = await startVoice();
  liveKitAgent(lips, room);
  expect(room.eventNames()).toContain('trackSubscribed');
  await world.settle(lips.dispose());
  expect(room.eventNames()).toEqual([]);
});

it('interrupt() shuts a listening mouth within 70 ms, with no jump, and lets it speak again', async () => {
  const { world, lips } = await startVoice();
  lips.connect(world.createTrack(convert(samplesOf('speech').subarray(0, 48_000), 16000, 48000)));
  const opening = async (seconds) => (await world.run(seconds, lips)).map(({ visemes }) => 1 - visemes[0]);
  const before = (await opening(1)).at(-1);
  expect(before).toBeGreaterThan(0.9);
  lips.interrupt();
  const after = await opening(0.03);
  lips.interrupt();
  after.push(...(await opening(0.04)));
  const held = await opening(0.35);
  const back = await opening(0.5);
  expect([Math.max(...held), Math.max(...back)]).toEqual([0, expect.closeTo(1, 1)]);
  const all = [before, ...after, ...held];
  expect(Math.max(...all.slice(1).map((value, i) => Math.abs(value - all[i])))).toBeLessThan(0.12);
});

it.each([
  ['the user stops', (client) => client.emit('userStoppedSpeaking'), 0.35],
  ['the bot speaks again', (client) => client.emit('botStartedSpeaking'), 0],
  ['the link ends', (_, link) => link.dispose(), 0],
])('keeps seconds of late speech from a Pipecat bot unheard and unseen, until %s', async (_, act, seconds) => {
  const { world, lips } = await startVoice();
  const audio = world.createTrack(convert(samplesOf('speech').subarray(0, 48_000), 16000, 48000));
  const client = emitter({ state: 'ready', transport: {}, tracks: () => ({ bot: { audio } }), initDevices: method });
  const link = pipecatAgent(lips, client);
  const widest = async (span) => Math.max(...(await world.run(span, lips)).map(({ visemes }) => 1 - visemes[0]));
  expect(await widest(1)).toBeGreaterThan(0.9);
  client.emit('userStartedSpeaking');
  client.emit('botStoppedSpeaking');
  await world.run(0.15, lips);
  expect([await widest(3), audio.enabled]).toEqual([0, false]);
  act(client, link);
  await world.run(seconds, lips);
  expect(audio.enabled).toBe(true);
});

describe('turn-taking', () => {
  function play(script) {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const states = [];
    const turns = new TurnTaking((state) => states.push(state));
    for (const step of script.split(' ')) {
      if (Number(step)) vi.advanceTimersByTime(Number(step));
      else turns[step.slice(1)](step[0] === '+');
    }
    return states.join(' ');
  }

  it.each([
    ['a whole turn', '+user -user +agent -agent 800', 'listening thinking speaking idle'],
    ['a pause between sentences', '+agent -agent 500 +agent 5000', 'speaking'],
    ['a barge-in', '+agent +user -agent 5000 -user', 'speaking listening thinking'],
    ['an agent that talks on', '+agent +user -user', 'speaking listening speaking'],
    ['a cough that gets no reply', '+user -user 13000', 'listening thinking idle'],
    ['a reply begun while the user talks', '+user +think', 'listening'],
    ['a user who is never said to stop', '+user +agent -agent 800 +user', 'listening speaking idle listening'],
  ])('follows %s', (_, script, states) => {
    expect(play(script)).toBe(states);
  });
});
