import { describe, expect, it } from 'vitest';
import { parseLabels } from '../../../bench/labels.js';
import { partedShare, score } from '../../../bench/score.js';
import { VISEMES } from '../../../src/core/visemes.js';

/** `PP:10 aa*0.5:20` is ten frames of PP, then twenty of half an aa. */
const showing = (text) =>
  text.split(' ').flatMap((item) => {
    const [, name, weight = 1, frames] = /(\w+)(?:\*([\d.]+))?:(\d+)/.exec(item);
    return Array(Number(frames)).fill(VISEMES.map((viseme) => (viseme === name ? Number(weight) : 0)));
  });
const figures = (phones, shown) => score([{ frames: parseLabels(`a\t${phones}`)[0].frames, shown: showing(shown) }]);

describe('the figures', () => {
  const phones = 'SIL:30 M:10 AA:20 F:10 UW:20 B:10 IY:30 SIL:70';

  it('are perfect for a mouth that is right but late', () => {
    const late = figures(phones, 'sil:35 PP:10 aa:20 FF:10 U:20 PP:10 I:30 sil:70');
    expect(late).toMatchObject({ lagMs: 50, viseme: 1, closure: 1, seal: 1, bite: 1, round: 1, rest: 1, flicker: 1 });
    expect(late.opening).toBeCloseTo(1);
  });

  it('count a weak closure, a false one and a missed bite', () => {
    const flawed = figures(phones, 'sil:30 PP*0.6:10 aa:20 SS:10 U:20 PP:10 I:15 PP:5 I:10 sil:70');
    expect(flawed).toMatchObject({ lagMs: 0, viseme: 0.85, closureRecall: 1, seal: 0.5, bite: 0, step: 1 });
    expect(flawed.closure).toBeCloseTo(0.8);
    expect(flawed.flicker).toBeCloseTo(8 / 6);
  });

  it('forgive an open mouth for 300 ms after speech, and no longer', () => {
    expect(figures('AA:10 M:10 SIL:65', 'aa:10 PP:10 E:35 PP:30').rest).toBe(0.75);
  });

  it('take either half of a diphthong, and faint weights for rest', () => {
    expect(figures('AY:20 L:10 S:10', 'aa:10 I:10 nn:10 SS*0.1:10').viseme).toBe(0.75);
    expect(partedShare(showing('aa*0.1:2 PP:1 aa*0.2:1'))).toBe(0.25);
  });

  it('give no bite where there is no F or V', () => {
    expect(figures('M:10', 'PP:10').bite).toBeNaN();
  });
});

describe('labels', () => {
  it('survive CRLF, blank rows, quotes and stress marks', () => {
    expect(parseLabels('"a"\t"AA1:2 M:1 "\ttext\r\n\t\r\n')).toMatchObject([{ name: 'a', frames: [[10], [10], [1]] }]);
  });

  it.each(['a\tM:1\nb\tXX:3', 'a\tM:1\nb M:3', 'a\tM:1\nb\tM:0.5'])('name the bad line of %j', (text) => {
    expect(() => parseLabels(text)).toThrow(/Line 2/);
  });
});
