import { decodeAudio } from 'lipstream/bake';
import { addEdit, readTrack, toCues, writeTrack } from 'lipstream/tracks';
import { describe, expect, it } from 'vitest';
import { doubtAbout, findLostEdits } from '../../../demo/timeline/checks.js';
import { readInputs } from '../../../demo/timeline/inputs.js';
import { View } from '../../../demo/timeline/scope/view.js';
import { encodeWav } from '../../../demo/timeline/scope/wav.js';
import { Waveform } from '../../../demo/timeline/waveform.js';

describe('dropped files', () => {
  it('are refused by name when a transcript has no words', async () => {
    await expect(readInputs([new File([' \n'], 'line.txt')])).rejects.toThrow(/line.txt.*no words/);
  });

  it('are sorted into audio, transcript, timings and track', async () => {
    const audio = new File(['…'], 'Take 1.WAV');
    const inputs = await readInputs([
      new File(['a bomb'], 'Take 1.TXT'),
      audio,
      new File(['{"time":6,"type":"word","start":0,"end":4,"value":"bomb"}'], 'polly.json'),
      new File(['{"mouthCues":[{"start":0,"end":0.5,"value":"A"}]}'], 'rhubarb.json'),
    ]);
    expect(inputs).toMatchObject({ audio, text: 'a bomb', timings: { words: [{ text: 'bomb' }] } });
    expect(inputs.track.duration).toBe(0.5);
  });

  it.each([
    ['polly.ndjson', '{"time":6,"type":"word","start":0,"end":4,"value":"bomb"}\n'],
    ['line.words', '6 400 bomb\n'],
  ])('give word times from %s', async (name, text) => {
    const { timings } = await readInputs([new File([text], name)]);
    expect(timings.words).toMatchObject([{ text: 'bomb', start: 0.006 }]);
  });

  it('give timings from a .lab of labels, and a transcript from one of prose', async () => {
    const read = (text) => readInputs([new File([text], 'line.lab')]);
    const labels = '0 1000000 sil\n1000000 2000000 m\n2000000 4000000 a\n';
    expect((await read(labels)).timings.phonemes[1]).toEqual({ symbol: 'm', start: 0.1, end: 0.2 });
    expect(await read('2 bombs')).toEqual({ text: '2 bombs' });
    await expect(read(`${labels}4000000 o\n`)).rejects.toThrow(/line.lab, line 4/);
  });

  it('give a track from a Papagayo project, after asking which of its voices', async () => {
    const voice = (name, shape) => [name, 'ma', 1, 'ma', 3, 12, 1, 'ma 3 12 1', `3 ${shape}`];
    const lines = ['lipsync version 1', 'ma.wav', 24, 24, 2, ...voice('Ann', 'MBP'), ...voice('Bob', 'FV')];
    const files = [new File([lines.join('\n')], 'ma.pgo')];
    const [asked, answers] = [[], ['Rob', 'bob']];
    const { track } = await readInputs(files, (question) => answers[asked.push(question) - 1]);
    expect(asked).toEqual([expect.stringMatching(/"Ann", "Bob"/), expect.stringMatching(/no speaker "Rob"/)]);
    expect(toCues(track).map(({ shape }) => shape)).toEqual(['sil', 'FF', 'sil']);
    await expect(readInputs(files, () => null)).rejects.toThrow(/several speakers/);
  });

  it('are refused together if two are of one kind', async () => {
    await expect(readInputs([new File(['…'], 'a.wav'), new File(['…'], 'b.mp3')])).rejects.toThrow(/b.mp3.*second/);
  });
});

describe('a track', () => {
  const cuesTo = (end) => readTrack(`0.00\tX\n0.10\tD\n${end.toFixed(2)}\tX\n`, { name: 'line.tsv' });

  it('is doubted beside another recording, but not for ending with the last sound', () => {
    const audio = { channels: [new Float32Array(3000).fill(0.5, 100, 1000)], sampleRate: 1000 };
    const baked = { duration: 3, curves: {}, words: [], edits: [], audio: 'takes/Line.ogg' };
    const tracks = [cuesTo(1), baked, cuesTo(0.5), cuesTo(5), { ...baked, duration: 2 }, { ...baked, audio: 'b.wav' }];
    const doubted = tracks.map((track) => doubtAbout(track, 'line.wav', audio) !== undefined);
    expect(doubted).toEqual([false, false, true, true, true, true]);
  });

  it('has the edits named that a file is too coarse for', async () => {
    const brief = { start: 0.52, end: 0.53, viseme: 'U' };
    const around = [
      { start: 0.48, end: 0.52, viseme: 'PP' },
      { start: 0.53, end: 0.57, viseme: 'FF' },
    ];
    const track = [brief, ...around].reduce(addEdit, cuesTo(1));
    const lostIn = (format, options) => findLostEdits(track, options, (one) => writeTrack(one, format, options));
    const coarse = { minHold: 0.07 };
    expect(Buffer.from(writeTrack(track, 'rhubarb-tsv', coarse)).toString()).not.toContain('F');
    expect(await lostIn('rhubarb-tsv', coarse)).toEqual([brief]);
    expect(await lostIn('csv', { fps: 5 })).toContainEqual(brief);
    expect([await lostIn('rhubarb-tsv', {}), await lostIn('json', {})]).toEqual([[], []]);
  });
});

it('writes a WAV that decodes to the same samples, clipped at full scale', async () => {
  const channels = [Float32Array.of(0, 0.5, -2, 0.25), Float32Array.of(-0.25, 0, 0.125, -1)];
  const decoded = await decodeAudio(encodeWav({ channels, sampleRate: 22050 }));
  expect(decoded).toEqual({ channels: [Float32Array.of(0, 0.5, -1, 0.25), channels[1]], sampleRate: 22050 });
});

it('shows a click in either channel at every zoom', () => {
  const channels = [new Float32Array(16000), new Float32Array(16000).fill(-0.3, 8000, 8001)];
  const waveform = new Waveform({ channels, sampleRate: 16000 });
  expect([waveform.peakIn(0, 1), waveform.peakIn(0.4999, 0.5001), waveform.peakIn(0.6, 2)]).toEqual([1, 1, 0]);
});

it('zooms about a moment, and never shows more than the clip', () => {
  const view = Object.assign(new View(), { duration: 10, width: 1000 });
  view.show(2, 4);
  view.zoom(4, 3);
  expect([view.xOf(3), view.span]).toEqual([250, 1]);
  expect([view.reveal(3.5), view.reveal(10), view.end]).toEqual([false, true, 10]);
  view.zoom(0.01, 3);
  expect([view.start, view.end]).toEqual([0, 10]);
});
