import { describe, expect, it, vi } from 'vitest';
import { speakAzure, speakHeadTts } from '../../../src/tts/index.js';
import { pcm, recordingLips, tone, wav } from './mocks.js';

const own = (bytes) => new Uint8Array(bytes).buffer;
const until = (condition) => vi.waitUntil(condition, { timeout: 10_000, interval: 1 });

describe('Azure', () => {
  const format = { encoding: 'pcm16', sampleRate: 16000 };

  function mockSynthesizer() {
    const requests = [];
    const synthesizer = {
      speakTextAsync: (text, finish) => requests.push({ text, finish }),
      speakSsmlAsync: (ssml, finish) => requests.push({ ssml, finish }),
    };
    const audio = (bytes) => synthesizer.synthesizing(synthesizer, { result: { audioData: own(bytes) } });
    return { synthesizer, requests, audio };
  }

  it('plays chunks that each have a WAV header, with visemes that come one at a time', async () => {
    const { synthesizer, requests, audio } = mockSynthesizer();
    const line = speakAzure(recordingLips(), synthesizer, '<speak>Hi me</speak>', format);
    await until(() => requests.length);
    for (const [i, visemeId] of [0, 12, 11, 21, 6].entries()) {
      synthesizer.visemeReceived(synthesizer, { visemeId, audioOffset: i * 1e6 });
    }
    synthesizer.wordBoundary(synthesizer, { text: 'Hi', audioOffset: 1e6, duration: 2e6 });
    audio(wav(tone(300), 16000));
    audio(wav(tone(300, 300), 16000));
    requests[0].finish({});
    await until(() => line.ended);
    expect([requests[0].ssml, line.samples, line.wordAt(0.2)]).toEqual(['<speak>Hi me</speak>', tone(600), 'Hi']);
    expect([0.05, 0.15, 0.22, 0.28, 0.35, 0.45].map(line.visemeAt)).toEqual(['sil', 'aa', 'aa', 'I', 'PP', 'I']);
  });

  it('keeps the late audio of a cancelled request out of the next line, and skips a cancelled queued one', async () => {
    const { synthesizer, requests, audio } = mockSynthesizer();
    const lips = recordingLips();
    const [a, b, c] = ['a', 'b', 'c'].map((text) => speakAzure(lips, synthesizer, text, format));
    await until(() => requests.length);
    a.cancel();
    b.cancel();
    audio(pcm(tone(900)));
    requests[0].finish({});
    await until(() => requests.length === 2);
    audio(pcm(tone(200)));
    requests[1].finish({});
    await until(() => c.ended);
    expect([requests.map(({ text }) => text), a.samples, c.samples]).toEqual([['a', 'c'], [], tone(200)]);
  });

  it('fails the line when the result is a refusal', async () => {
    const { synthesizer, requests } = mockSynthesizer();
    const line = speakAzure(recordingLips(), synthesizer, 'a', format);
    await until(() => requests.length);
    requests[0].finish({ errorDetails: 'Unable to contact server. StatusCode: 401' });
    expect((await line.done).error).toMatchObject({ code: 'provider-error', message: expect.stringMatching(/401/) });
  });
});

describe('HeadTTS', () => {
  function mockClient(messages) {
    let encoding = 'wav';
    return {
      async setup({ audioEncoding }) {
        encoding = audioEncoding;
      },
      async synthesize(_, onmessage) {
        for (const { samples, ...data } of messages) {
          const decoded = { sampleRate: 24000, getChannelData: () => Float32Array.from(samples, (x) => x / 32768) };
          const audio = encoding === 'pcm' ? own(pcm(samples ?? [])) : decoded;
          onmessage({ type: data.error ? 'error' : 'audio', data: { ...data, audio } });
        }
      },
    };
  }

  it('times each part from the audio before it', async () => {
    const part = (word, from) => ({
      samples: tone(12_000, from),
      words: [word],
      wtimes: [90],
      wdurations: [300],
      visemes: ['PP', 'U'],
      vtimes: [90, 190],
      vdurations: [120, 200],
    });
    const line = speakHeadTts(recordingLips(), mockClient([part('Moo. ', 0), part('Boo.', 12_000)]), 'Moo. Boo.');
    await until(() => line.ended);
    expect(line).toMatchObject({ samples: tone(24_000), sampleRate: 24000 });
    expect([0.2, 0.7].map(line.wordAt)).toEqual(['Moo.', 'Boo.']);
    expect([0.55, 0.6, 0.7].map(line.visemeAt)).toEqual([undefined, 'PP', 'U']);
  });

  it('fails the line on an error message', async () => {
    const line = speakHeadTts(recordingLips(), mockClient([{ error: 'Error loading voice.' }]), 'Hi');
    expect((await line.done).error.message).toBe('HeadTTS failed: Error loading voice.');
  });
});
