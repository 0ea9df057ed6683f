import { describe, expect, it, vi } from 'vitest';
import {
  speakElevenLabs,
  speakEspeak,
  speakKokoro,
  speakOpenAi,
  speakPiper,
  speakPolly,
} from '../../../src/tts/index.js';
import { base64, deferred, mockFetch, pcm, recordingLips, tone, wav } from './mocks.js';

const jsonRows = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

async function played(line) {
  expect(await line.done).toMatchObject({ reason: 'finished', error: undefined });
  return line;
}

describe('OpenAI speech', () => {
  const events = [tone(301), tone(699, 301)].map((samples) => ({ type: 'speech.audio.delta', audio: base64(samples) }));
  const sse = [...events, { type: 'speech.audio.done' }].map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`);

  it.each([
    ['pcm', pcm(tone(1000)), 'audio/pcm', 24000],
    ['pcm', `: ping\n\n${sse.join('')}data: [DONE]\n\n`, 'text/event-stream; charset=utf-8', 24000],
    [undefined, wav(tone(1000), 22050), 'audio/wav', 22050],
  ])('plays a reply cut inside samples and events (%#)', async (responseFormat, body, type, sampleRate) => {
    const line = speakOpenAi(recordingLips(), mockFetch(body, { type }), { responseFormat });
    expect(await played(line)).toMatchObject({ samples: tone(1000), sampleRate });
  });

  it('fails with the status and reason of a refusal, and plays none of it', async () => {
    const body = JSON.stringify({ error: { message: 'Incorrect API key.' } }, null, 2);
    const line = speakOpenAi(recordingLips(), mockFetch(body, { status: 401 }), { responseFormat: 'pcm' });
    const { error } = await line.done;
    expect(error).toMatchObject({ code: 'provider-error', message: expect.stringMatching(/401.*Incorrect API key/) });
    expect(line.samples).toEqual([]);
  });

  it.each([0, 1000])('stops the download when cancelled after %i samples', async (length) => {
    const response = await mockFetch(pcm(tone(1000)), { hold: true });
    const line = speakOpenAi(recordingLips(), response, { responseFormat: 'pcm' });
    if (length) await vi.waitUntil(() => line.samples.length === length, 10_000);
    line.cancel();
    await response.closed;
    expect(line.samples).toHaveLength(length);
  });

  it('fails when the connection breaks, the request rejects or there is no stream', async () => {
    const response = await mockFetch(pcm(tone(1000)), { hold: true });
    const replies = [response, Promise.reject(new TypeError('fetch failed')), undefined];
    const lines = replies.map((reply) => speakOpenAi(recordingLips(), reply, { responseFormat: 'pcm' }));
    response.sever();
    const results = await Promise.all(lines.map(({ done }) => done));
    expect(results.map(({ error }) => error.code)).toEqual(['provider-error', 'provider-error', 'invalid-source']);
  });
});

describe('ElevenLabs over HTTP', () => {
  const options = { outputFormat: 'pcm_16000' };

  it('plays a stream with timestamps', async () => {
    const row = (samples, character, start) => ({
      audio_base64: base64(samples),
      alignment: {
        characters: [character],
        character_start_times_seconds: [start],
        character_end_times_seconds: [start + 1],
      },
    });
    const body = jsonRows([row(tone(400), 'o', 0), row(tone(400, 400), 'ù', 1)]).trim();
    const line = await played(speakElevenLabs(recordingLips(), mockFetch(body, { type: 'application/json' }), options));
    expect([line.samples, line.sampleRate, line.wordAt(1.5)]).toEqual([tone(800), 16000, 'où']);
  });

  it('plays plain audio, and the SDK’s objects', async () => {
    for (const reply of [mockFetch(pcm(tone(400))), [{ audioBase64: base64(tone(400)) }]]) {
      expect((await played(speakElevenLabs(recordingLips(), reply, options))).samples).toEqual(tone(400));
    }
  });
});

describe('Polly', () => {
  const marks = jsonRows([
    { time: 0, type: 'word', start: 0, end: 2, value: 'me' },
    { time: 0, type: 'viseme', value: 'p' },
    { time: 120, type: 'viseme', value: 'i' },
  ]);

  it.each([
    ['text', () => marks],
    ['a response', () => mockFetch(marks)],
    ['the SDK’s stream', () => ({ transformToString: async () => marks })],
  ])('starts the audio without waiting for marks that come as %s', async (_, makeMarks) => {
    const late = deferred();
    const line = speakPolly(recordingLips(), mockFetch(pcm(tone(900)), { hold: true }), { marks: late.promise });
    await vi.waitUntil(() => line.samples.length === 900, 10_000);
    late.resolve(makeMarks());
    await vi.waitUntil(() => line.wordAt(0.1), 10_000);
    expect([line.sampleRate, line.wordAt(0.1), line.visemeAt(0.1), line.visemeAt(0.2)]).toEqual([
      16000,
      'me',
      'PP',
      'I',
    ]);
    line.cancel();
  });

  it('shows no SSML tag as a word', async () => {
    const tag = { time: 300, type: 'word', value: '<break time="300ms"/>' };
    const line = speakPolly(recordingLips(), mockFetch(pcm(tone(900))), { marks: marks + jsonRows([tag]) });
    expect([0.1, 0.4].map((await played(line)).wordAt)).toEqual(['me', undefined]);
  });

  it('fails on a refused request for marks', async () => {
    const refusal = mockFetch('{"message":"Marks are not supported"}', { status: 400 });
    const line = speakPolly(recordingLips(), mockFetch(pcm(tone(900)), { hold: true }), { marks: refusal });
    expect((await line.done).error.message).toMatch(/Polly.*400.*not supported/);
  });
});

describe('Piper', () => {
  const sentence = (phonemes, from) => ({
    sample_rate: 16000,
    audio_int16_bytes: base64(tone(1600 * phonemes.length, from)),
    phoneme_alignments: [...phonemes].map((phoneme) => ({ phoneme, num_samples: 1600 })),
  });

  it('times each sentence from the audio before it, with or without alignments', async () => {
    const rows = [{ ...sentence('^$', 0), phoneme_alignments: null }, sentence('^mˈuː$', 3200)];
    const reply = mockFetch(jsonRows(rows), { type: 'application/x-ndjson' });
    const line = await played(speakPiper(recordingLips(), reply, { sampleRate: 16000 }));
    expect(line.samples).toEqual(tone(12_800));
    expect([0.25, 0.35, 0.45, 0.55, 0.65, 0.75].map(line.visemeAt)).toEqual(['sil', 'PP', 'U', 'U', 'U', 'sil']);
  });

  it('names the rate to pass for another voice', async () => {
    const { error } = await speakPiper(recordingLips(), [sentence('^$', 0)]).done;
    expect(error.message).toMatch(/sampleRate: 16000/);
  });
});

it('plays Kokoro’s sentences, and stops generating when cancelled', async () => {
  const stopped = deferred();
  async function* stream() {
    try {
      for (let from = 0; ; from += 600) {
        if (from === 1200) line.cancel();
        const audio = Float32Array.from(tone(600, from), (sample) => sample / 32768);
        yield { text: 'Hi.', phonemes: 'haɪ', audio: { audio, sampling_rate: 24000 } };
      }
    } finally {
      stopped.resolve();
    }
  }
  const line = speakKokoro(recordingLips(), stream());
  await stopped.promise;
  expect(line).toMatchObject({ samples: tone(1200), sampleRate: 24000 });
});

it('asks Kokoro for every sentence of a text, the last one too', async () => {
  const asked = [];
  const generate = async (...request) => asked.push(request) && { audio: new Float32Array(600) };
  const line = await played(speakKokoro(recordingLips(), { generate }, 'Hello there. Bye', { voice: 'af_sky' }));
  expect(asked).toEqual(['Hello there.', 'Bye'].map((text) => [text, { voice: 'af_sky' }]));
  expect(line.samples).toHaveLength(1200);
});

it('plays espeak-ng’s audio with its .pho text, and opens no line for bad text', async () => {
  const lips = recordingLips();
  expect(() => speakEspeak(lips, [], '')).toThrow(/MBROLA/);
  const line = await played(speakEspeak(lips, wav(tone(500), 16000), '_ 100\nf 100\nu: 200 0 90\n'));
  expect([lips.lines.length, line.samples, line.visemeAt(0.15), line.visemeAt(0.3)]).toEqual([1, tone(500), 'FF', 'U']);
});
