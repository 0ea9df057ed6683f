import { describe, expect, it, vi } from 'vitest';
import { cartesiaSocket, elevenLabsSocket, geminiLive } from '../../../src/tts/index.js';
import { base64, mockSocket, recordingLips, tone } from './mocks.js';

describe('Gemini Live', () => {
  const part = (samples) => ({ inlineData: { mimeType: 'audio/pcm;rate=16000', data: base64(samples) } });
  const content = (parts, flags = {}) => ({ serverContent: { modelTurn: { parts }, ...flags } });
  const binary = (message) => Buffer.from(JSON.stringify(message));

  it('plays every audio part of a turn from binary frames, at the stated rate', async () => {
    const lips = recordingLips();
    const { emit } = await mockSocket(() => geminiLive(lips));
    await emit(
      binary({ setupComplete: {} }),
      binary(content([part(tone(200)), { text: 'thinking' }, part(tone(100, 200))])),
      binary(content([part(tone(100, 300))], { turnComplete: true })),
    );
    expect(lips.lines).toMatchObject([{ samples: tone(400), sampleRate: 16000, ended: true }]);
  });

  it('empties the queue when interrupted, and plays the next turn whole', async () => {
    const lips = recordingLips();
    const { emit } = await mockSocket(() => geminiLive(lips));
    await emit(content([part(tone(200))], { generationComplete: true }), { serverContent: { interrupted: true } });
    await emit({ serverContent: { turnComplete: true } }, content([part(tone(300))], { turnComplete: true }));
    expect(lips.lines.map(({ result }) => result?.reason)).toEqual(['cancelled', undefined]);
    expect(lips.lines[1].samples).toEqual(tone(300));
  });

  it('drops the rest of a turn that the app interrupted', async () => {
    const lips = recordingLips();
    const { emit, adapter } = await mockSocket(() => geminiLive(lips));
    await emit(content([part(tone(1000))]));
    await adapter.interrupt();
    await emit(content([part(tone(200))], { turnComplete: true }), content([part(tone(300))], { turnComplete: true }));
    expect(lips.lines.map(({ samples }) => samples.length)).toEqual([1000, 300]);
  });

  it('keeps the order of Blobs, text and the closing of the socket', async () => {
    const lips = recordingLips();
    const { receive, close } = geminiLive(lips);
    receive(new Blob([JSON.stringify(content([part(tone(200))]))]));
    receive(JSON.stringify(content([part(tone(200, 200))])));
    close();
    await vi.waitUntil(() => lips.lines[0]?.ended, 10_000);
    expect(lips.lines[0].samples).toEqual(tone(400));
  });
});

describe('the ElevenLabs socket', () => {
  const aligned = (text) => ({
    chars: [...text],
    charStartTimesMs: [...text].map((_, i) => i * 100),
    charDurationsMs: [...text].map(() => 100),
  });
  const connect = () => mockSocket((send) => elevenLabsSocket(recordingLips(), { outputFormat: 'pcm_22050', send }));

  it('chains alignments by their own lengths, not by the audio that came with them', async () => {
    const { emit, adapter } = await connect();
    const line = adapter.speak();
    await emit(
      { audio: base64(tone(100)), isFinal: null, normalizedAlignment: aligned('Hi the'), alignment: aligned('x') },
      { audio: base64(tone(100, 100)), alignment: null },
      { audio: base64(tone(100, 200)), normalizedAlignment: aligned('re you') },
      { audio: null, isFinal: true },
    );
    expect(line).toMatchObject({ samples: tone(300), sampleRate: 22050, ended: true });
    expect([0.1, 0.75, 0.95].map(line.wordAt)).toEqual(['Hi', 'there', 'you']);
  });

  it('reads the dialogue socket’s snake case, and captions Chinese in its own letters', async () => {
    const { emit, adapter } = await connect();
    const line = adapter.speak('a');
    const snake = (text, ms) => ({
      chars: [...text],
      char_start_times_ms: [...text].map((_, i) => i * ms),
      char_durations_ms: [...text].map(() => ms),
    });
    const alignments = { alignment: snake('你好', 300), normalized_alignment: snake('ni hao', 100) };
    await emit({ context_id: 'a', audio: base64(tone(100)), ...alignments }, { context_id: 'a', is_final: true });
    expect(line).toMatchObject({ samples: tone(100), ended: true });
    expect([0.1, 0.4].map(line.wordAt)).toEqual(['你', '好']);
  });

  it('closes an interrupted context and drops its late audio', async () => {
    const { emit, adapter, received } = await connect();
    const first = adapter.speak('a');
    await adapter.interrupt();
    const second = adapter.speak('b');
    await emit(
      { contextId: 'a', audio: base64(tone(900)) },
      { contextId: 'b', audio: base64(tone(200)), alignment: aligned('b') },
      { contextId: 'a', isFinal: true },
      { contextId: 'b', audio: base64(tone(100, 200)), isFinal: true },
    );
    expect(received).toEqual([{ context_id: 'a', close_context: true }]);
    expect([first.samples, second.samples, second.wordAt(0)]).toEqual([[], tone(300), 'b']);
  });

  it('fails the line with the service’s reason', async () => {
    const { emit, adapter } = await connect();
    const line = adapter.speak();
    await emit({ error: 'quota_exceeded', message: 'This request exceeds your quota.', code: 1008 });
    expect(line.result.error).toMatchObject({ code: 'provider-error', message: expect.stringMatching(/your quota/) });
  });

  it.each(['pcm', 'aac_44100', 'pcm_24'])('refuses the output format %s', (outputFormat) => {
    expect(() => elevenLabsSocket(recordingLips(), { outputFormat })).toThrow(
      expect.objectContaining({ code: 'invalid-option' }),
    );
  });
});

describe('Cartesia', () => {
  const outputFormat = { container: 'raw', encoding: 'pcm_f32le', sample_rate: 44100 };
  const connect = () => mockSocket((send) => cartesiaSocket(recordingLips(), { outputFormat, send }));
  const chunk = (context_id, samples) => {
    const data = Buffer.from(Float32Array.from(samples, (sample) => sample / 32768).buffer).toString('base64');
    return { type: 'chunk', context_id, data, done: false, status_code: 206, step_time: 12 };
  };

  it('sorts interleaved contexts into their lines, with words and phonemes', async () => {
    const { emit, adapter, received } = await connect();
    const [a, b] = [adapter.speak('a'), adapter.speak('b')];
    const phoneme_timestamps = { phonemes: ['m', 'aj'], start: [0, 0.1], end: [0.1, 0.5] };
    await emit(
      chunk('b', tone(300)),
      chunk('a', tone(200)),
      { type: 'timestamps', context_id: 'a', word_timestamps: { words: ['my'], start: [0], end: [0.5] } },
      { type: 'phoneme_timestamps', context_id: 'a', phoneme_timestamps },
      { type: 'phoneme_timestamps', context_id: 'b', phoneme_timestamps: null },
      { type: 'flush_done', context_id: 'b', flush_id: 1 },
      { type: 'done', context_id: 'a', done: true },
    );
    expect([a, b]).toMatchObject([
      { samples: tone(200), sampleRate: 44100, ended: true },
      { samples: tone(300), ended: false },
    ]);
    expect([a.wordAt(0.2), ...[0.05, 0.2, 0.45].map(a.visemeAt)]).toEqual(['my', 'PP', 'aa', 'I']);
    await adapter.interrupt();
    await emit(chunk('b', tone(300)));
    expect(received).toEqual([{ context_id: 'b', cancel: true }]);
    expect(b.samples).toHaveLength(300);
  });

  it('fails one context and plays the next', async () => {
    const { emit, hangUp, adapter } = await connect();
    const [a, b] = [adapter.speak('a'), adapter.speak('b')];
    expect(() => adapter.speak('a')).toThrow(/new context id/);
    await emit({ type: 'error', context_id: 'a', message: 'Voice not found.' }, chunk('b', tone(200)));
    await hangUp();
    expect(a.result.error.message).toBe('Cartesia failed: Voice not found.');
    expect(b).toMatchObject({ samples: tone(200), ended: true });
  });
});
