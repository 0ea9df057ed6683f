import { expect, it } from 'vitest';
import { openAiRealtime } from '../../../src/tts/index.js';
import { base64, mockSocket, recordingLips, tone } from './mocks.js';

const created = (id) => ({ type: 'response.created', response: { id, conversation_id: 'conv' } });
const ids = (id) => ({ response_id: id, item_id: `item-${id}`, content_index: 0 });
const delta = (id, samples, type = 'response.output_audio.delta') => ({ type, ...ids(id), delta: base64(samples) });
const finished = (id, status = 'completed') => ({ type: 'response.done', response: { id, status } });
const truncate = (id, ms) => ({
  type: 'conversation.item.truncate',
  item_id: `item-${id}`,
  content_index: 0,
  audio_end_ms: ms,
});
const userSpeaks = { type: 'input_audio_buffer.speech_started', item_id: 'user-item', audio_start_ms: 99_000 };

async function connect(options = {}) {
  const lips = recordingLips();
  const errors = [];
  const onError = (error) => errors.push(error);
  return { ...(await mockSocket((send) => openAiRealtime(lips, { send, onError, ...options }))), ...lips, errors };
}

it.each(['response.output_audio', 'response.audio'])('plays each reply of %s events as one line', async (prefix) => {
  const opened = [];
  const { emit, lines, received } = await connect({ onLine: (_, id) => opened.push(id) });
  await emit(created('a'), delta('a', tone(500), `${prefix}.delta`), delta('a', tone(300, 500), `${prefix}.delta`));
  expect(lines[0].ended).toBe(false);
  await emit({ type: `${prefix}.done`, ...ids('a') });
  expect(lines).toMatchObject([{ samples: tone(800), sampleRate: 24000, ended: true }]);
  lines[0].finish();
  await emit(finished('a'), userSpeaks);
  expect({ opened, received }).toEqual({ opened: ['item-a'], received: [] });
});

it('truncates at what was heard when the user cuts in, and drops the rest of that reply', async () => {
  const { emit, lines, received } = await connect();
  await emit(created('a'), delta('a', tone(48_000)));
  lines[0].playedMs = 1200;
  await emit(userSpeaks, delta('a', tone(100)));
  await emit(created('b'), delta('a', tone(100)), delta('b', tone(700)), finished('a', 'cancelled'), finished('b'));
  expect(received).toEqual([truncate('a', 1200)]);
  expect(lines[0].samples).toHaveLength(48_000);
  expect(lines).toMatchObject([{ result: { reason: 'cancelled' } }, { samples: tone(700) }]);
  expect(lines[1].result).toBeUndefined();
});

it('truncates a reply that was all sent but not all heard, never past its audio, and a queued one at zero', async () => {
  const { emit, lines, received } = await connect();
  await emit(created('a'), delta('a', tone(2423)), finished('a'), created('b'), delta('b', tone(500)), finished('b'));
  lines[0].playedMs = 101;
  await emit(userSpeaks);
  expect(received).toEqual([truncate('b', 0), truncate('a', 100)]);
});

it('never starts a reply that was interrupted before its first chunk', async () => {
  const { emit, adapter, lines, received } = await connect();
  await emit(created('a'), { type: 'response.created', response: { id: 'background', conversation_id: null } });
  await adapter.interrupt();
  await emit(delta('a', tone(500)), delta('a', tone(500)));
  expect(lines).toEqual([]);
  expect(received).toEqual([{ type: 'response.cancel', response_id: 'a' }, truncate('a', 0)]);
});

it('tells the service when the line is cancelled directly', async () => {
  const { emit, lines, received, errors } = await connect();
  await emit(created('a'), delta('a', tone(24_000)));
  lines[0].playedMs = 300;
  lines[0].cancel();
  await emit(delta('a', tone(100)), { type: 'error', error: { code: 'response_cancel_not_active' } });
  expect(received).toEqual([{ type: 'response.cancel', response_id: 'a' }, truncate('a', 300)]);
  expect([lines.length, errors]).toEqual([1, []]);
});

it('talks over the user when barge-in is off', async () => {
  const { emit, lines } = await connect({ bargeIn: false });
  await emit(created('a'), delta('a', tone(500)), userSpeaks, delta('a', tone(500, 500)), finished('a'));
  expect(lines[0].samples).toEqual(tone(1000));
});

it.each([
  [{ audio: { output: { format: { type: 'audio/pcmu' } } } }, 'mulaw'],
  [{ output_audio_format: 'g711_alaw' }, 'alaw'],
])('follows the session format %j', async (session, encoding) => {
  const { emit, lines } = await connect();
  await emit({ type: 'session.updated', session }, delta('a', tone(100)));
  expect(lines[0].format).toMatchObject({ encoding, sampleRate: 8000 });
});

it('reports errors, fails only the line with bad audio, and ends the open line when the socket closes', async () => {
  const { emit, hangUp, lines, errors } = await connect();
  await emit({ type: 'error', error: { message: 'Rate limit reached.' } }, Buffer.from('<html>'));
  await emit({ ...delta('a', []), delta: '%%%' }, delta('a', tone(100)), delta('b', tone(500)));
  await hangUp();
  expect(errors.map(({ code, message }) => `${code}: ${message}`)).toEqual([
    'provider-error: OpenAI Realtime failed: Rate limit reached.',
    'provider-error: OpenAI Realtime failed: expected a JSON message, not "<html>".',
  ]);
  expect(lines).toMatchObject([{ result: { error: { code: 'invalid-audio' } } }, { ended: true, samples: tone(500) }]);
});

it('throws an error that nobody listens for', () => {
  const { receive } = openAiRealtime(recordingLips(), { send() {} });
  expect(() => receive({ type: 'error', error: { message: 'Bad key.' } })).toThrow(/Bad key/);
});
