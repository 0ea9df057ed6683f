// With a real voice, since what matters is that the queue moves on.
import {
  cartesiaSocket,
  elevenLabsSocket,
  geminiLive,
  openAiRealtime,
  speakAzure,
  speakElevenLabs,
  speakEspeak,
  speakHeadTts,
  speakKokoro,
  speakOpenAi,
  speakPiper,
  speakPolly,
  speakVoicevox,
} from 'lipstream/tts';
import { describe, expect, it, vi } from 'vitest';
import { say, startVoice } from '../../support/simulated-voice.js';
import { base64, tone } from './mocks.js';

const AUDIO = base64(tone(4800));
const never = () => new Promise(() => {});

/** The result of `line`, once a line behind it has played whole. */
async function outcome({ world, lips }, line, seconds = 0.7) {
  const results = [];
  for (const each of [line, say(lips, Int16Array.from(tone(1600)))]) each.done.then((result) => results.push(result));
  await world.run(seconds);
  await vi.dynamicImportSettled();
  await world.run(0.2);
  expect(results[1]).toMatchObject({ reason: 'finished', playedMs: 100 });
  return { ...results[0], message: results[0].error?.message };
}

/** Each starts a line with 200 ms of audio, and has a message with audio in a shape that is not its service's. */
const SOCKETS = {
  Cartesia(lips, options) {
    const outputFormat = { encoding: 'pcm_s16le', sample_rate: 24000 };
    const adapter = cartesiaSocket(lips, { outputFormat, send() {}, ...options });
    const line = adapter.speak('a');
    adapter.receive({ type: 'chunk', context_id: 'a', data: AUDIO });
    return { adapter, line, strange: { type: 'chunk', context_id: 'a', audio: AUDIO } };
  },
  ElevenLabs(lips, options) {
    const adapter = elevenLabsSocket(lips, { outputFormat: 'pcm_24000', ...options });
    const line = adapter.speak('a');
    adapter.receive({ contextId: 'a', audio: AUDIO });
    return { adapter, line, strange: { contextId: 'a', audio_chunk: AUDIO } };
  },
  Gemini(lips, options) {
    let line;
    const adapter = geminiLive(lips, { onLine: (opened) => (line = opened), ...options });
    const turn = { parts: [{ inlineData: { mimeType: 'audio/pcm;rate=24000', data: AUDIO } }] };
    adapter.receive({ serverContent: { modelTurn: turn } });
    return { adapter, line, strange: { server_content: { model_turn: turn } } };
  },
  OpenAI(lips, options) {
    let line;
    const adapter = openAiRealtime(lips, { send() {}, onLine: (opened) => (line = opened), ...options });
    const event = { type: 'response.output_audio.delta', response_id: 'r', item_id: 'i', delta: AUDIO };
    adapter.receive(event);
    return { adapter, line, strange: { ...event, type: 'response.speech_audio.chunk' } };
  },
};

describe.each(Object.keys(SOCKETS))('the %s socket', (name) => {
  it.each([
    [{ code: 1011, reason: 'Quota exceeded.' }, /code 1011 \(Quota exceeded\.\)/],
    [{ code: 1006, reason: '' }, /connection dropped/],
    [{ code: 1000, reason: '' }, /code 1000/],
  ])('plays what it has, then fails a line cut short by %j', async (event, reason) => {
    const voice = await startVoice();
    const { adapter, line } = SOCKETS[name](voice.lips);
    adapter.close(event);
    expect(await outcome(voice, line)).toMatchObject({
      reason: 'failed',
      playedMs: 200,
      message: expect.stringMatching(reason),
    });
  });

  it('finishes the line when closed by hand', async () => {
    const voice = await startVoice();
    const { adapter, line } = SOCKETS[name](voice.lips);
    adapter.close();
    expect(await outcome(voice, line)).toMatchObject({ reason: 'finished', playedMs: 200 });
  });

  it('fails a line that goes quiet', async () => {
    const voice = await startVoice();
    const { line } = SOCKETS[name](voice.lips, { timeoutMs: 500 });
    expect(await outcome(voice, line, 1.6)).toMatchObject({
      reason: 'failed',
      started: true,
      message: expect.stringMatching(/no audio for 0.5 s/),
    });
  });

  it('fails the line on audio in a shape that it does not know', async () => {
    const voice = await startVoice();
    const { adapter, line, strange } = SOCKETS[name](voice.lips);
    adapter.receive(JSON.stringify(strange));
    expect((await outcome(voice, line)).message).toMatch(/does not know a message with/);
  });

  it('ignores the app’s own messages on the same socket', async () => {
    const voice = await startVoice();
    const { adapter, line } = SOCKETS[name](voice.lips);
    adapter.receive({ type: 'chat', text: 'A long message. '.repeat(40) });
    adapter.close();
    expect((await outcome(voice, line)).reason).toBe('finished');
  });
});

it.each(['Cartesia', 'ElevenLabs'])('%s fails a line that is opened after the socket closed', async (name) => {
  const voice = await startVoice();
  const { adapter, line } = SOCKETS[name](voice.lips);
  line.cancel();
  adapter.close(1008, Buffer.from('Too slow.'));
  expect((await outcome(voice, adapter.speak('b'))).message).toMatch(/1008 \(Too slow\.\).*new socket/);
});

it('gives ElevenLabs’ idle time-out as the reason, once to onError and then to each line', async () => {
  const voice = await startVoice();
  const errors = [];
  const adapter = elevenLabsSocket(voice.lips, { onError: ({ message }) => errors.push(message) });
  adapter.receive({ error: 'input_timeout_exceeded', message: 'No text for 20 seconds.', code: 1008 });
  adapter.close({ code: 1008, reason: '' });
  expect(errors).toEqual(['ElevenLabs failed: No text for 20 seconds.']);
  expect((await outcome(voice, adapter.speak())).message).toMatch(/No text for 20 seconds/);
});

it('sends the messages of an ElevenLabs agent to the right adapter', () => {
  const { receive } = elevenLabsSocket({ speak() {} });
  expect(() => receive({ type: 'audio', audio_event: { audio_base_64: AUDIO } })).toThrow(/elevenLabsAgent/);
});

it('reports a close code that comes before any reply, without the key that it quotes', () => {
  const errors = [];
  const { close } = geminiLive({ speak() {} }, { onError: (error) => errors.push(error) });
  close({ code: 1007, reason: 'API key AIzaSyA0123456789abcdefghijklmnopqrstu is not valid.' });
  expect(errors.map(({ message, cause }) => [message, cause])).toEqual([
    ['Gemini Live failed: the socket closed with code 1007 (API key … is not valid.).', undefined],
  ]);
});

it('fails an OpenAI reply whose response fails after its audio', async () => {
  const voice = await startVoice();
  const { adapter, line } = SOCKETS.OpenAI(voice.lips, { onError() {} });
  adapter.receive({ type: 'response.output_audio.done', item_id: 'i' });
  const status_details = { error: { message: 'The server had an error.' } };
  adapter.receive({ type: 'response.done', response: { id: 'r', status: 'failed', status_details } });
  expect(await outcome(voice, line)).toMatchObject({ playedMs: 200, message: expect.stringMatching(/had an error/) });
});

const REPLIES = {
  OpenAI: (lips, reply, options) => speakOpenAi(lips, reply, options),
  ElevenLabs: (lips, reply, options) => speakElevenLabs(lips, reply, options),
  Polly: (lips, reply, options) => speakPolly(lips, reply, options),
  Piper: (lips, reply, options) => speakPiper(lips, reply, options),
  Kokoro: (lips, reply, options) => speakKokoro(lips, reply, options),
  espeak: (lips, reply, options) => speakEspeak(lips, reply, '_ 100\n', options),
  VOICEVOX: (lips, reply, options) => speakVoicevox(lips, reply, { accent_phrases: [] }, options),
};

describe.each(Object.keys(REPLIES))('a reply of %s', (name) => {
  it('fails with a refusal whose body never ends, and hides the key', async () => {
    const voice = await startVoice();
    const text = new TextEncoder().encode('Incorrect key: sk-proj-abc123def456.');
    const body = new ReadableStream({ start: (stream) => stream.enqueue(text) });
    const line = REPLIES[name](voice.lips, new Response(body, { status: 401 }));
    const { message, error } = await outcome(voice, line, 1.5);
    expect([message, error.cause]).toEqual([expect.stringMatching(/HTTP 401\. Incorrect key: …\.$/), undefined]);
  });

  it('fails when it never comes', async () => {
    const voice = await startVoice();
    const line = REPLIES[name](voice.lips, never(), { timeoutMs: 250 });
    expect((await outcome(voice, line, 1)).message).toMatch(/no audio for 0.25 s/);
  });

  it.each([
    ['is empty', '', 'audio/wav'],
    ['is JSON of another kind', '{"speech":"none"}', 'application/json'],
    ['has only unknown events', 'data: {"type":"speech.chunk"}\n\n', 'text/event-stream'],
  ])('fails when it %s', async (_, body, type) => {
    const voice = await startVoice();
    const line = REPLIES[name](voice.lips, new Response(body, { headers: { 'content-type': type } }));
    expect((await outcome(voice, line)).reason).toBe('failed');
  });
});

it.each([
  ['OpenAI', 'failed'],
  ['ElevenLabs', 'failed'],
  ['Polly', 'failed'],
  // These models give nothing for a text with no words.
  ['Piper', 'finished'],
  ['Kokoro', 'finished'],
])('an empty stream from the SDK of %s ends its line as %s', async (name, reason) => {
  const voice = await startVoice();
  expect((await outcome(voice, REPLIES[name](voice.lips, []))).reason).toBe(reason);
});

it.each([
  ['an access key', 'ASIAMADEUP0123456789'],
  ['a session token', 'x-amz-security-token:MADEUP/0123+456='],
  ['a token in an address', 'https://speech.example/say?token=MADEUP'],
])('keeps %s out of an error and its cause, wherever in a long refusal it comes', async (_, secret) => {
  const voice = await startVoice();
  for (const padding of ['', 'Check it. '.repeat(40)]) {
    const line = speakPolly(voice.lips, Promise.reject(new Error(`Refused. ${padding}${secret}`)));
    const { message, error } = await outcome(voice, line);
    expect([message, error.cause]).toEqual([expect.stringMatching(/failed: Refused\./), undefined]);
    expect(message).not.toContain('MADEUP');
  }
});

it('goes on to the next Azure request after one that never answers', async () => {
  const voice = await startVoice();
  const asked = [];
  const synthesizer = { speakTextAsync: (text, done) => asked.push(text) > 1 && done({}) };
  const format = { encoding: 'pcm16', sampleRate: 16000, timeoutMs: 500 };
  const [first] = ['a', 'b'].map((text) => speakAzure(voice.lips, synthesizer, text, format));
  expect([(await outcome(voice, first, 1.4)).reason, asked]).toEqual(['failed', ['a', 'b']]);
});

it('fails a HeadTTS line whose client never answers', async () => {
  const voice = await startVoice();
  const line = speakHeadTts(voice.lips, { setup: never }, 'Hi', { timeoutMs: 250 });
  expect((await outcome(voice, line, 1)).reason).toBe('failed');
});
