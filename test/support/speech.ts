import { readFileSync } from 'node:fs';
import { resolveBlend } from '../../src/blend/options.js';
import { VISEMES } from '../../src/core/visemes.js';
import { loadModel, Renderer } from '../../src/offline/index.js';

export const model = await loadModel();

export const fixturePath = (name) => new URL(`../fixtures/${name}`, import.meta.url).pathname;
export const fixtureBytes = (name) => new Uint8Array(readFileSync(fixturePath(name)));
/** The speech fixtures are 16 kHz mono with a plain header. */
export const pcmOf = (name) => new Int16Array(fixtureBytes(`${name}.wav`).slice(44).buffer);
export const samplesOf = (name) => Float32Array.from(pcmOf(name), (x) => x / 32768);

/** A fixture's phones, in seconds. */
export function phonesOf(name) {
  const row = readFileSync(fixturePath('speech.tsv'), 'utf8')
    .split('\n')
    .find((line) => line.startsWith(`${name}\t`));
  let frames = 0;
  return row
    .split('\t')[1]
    .split(' ')
    .map((item) => {
      const [symbol, count] = item.split(':');
      const start = frames / 100;
      frames += Number(count);
      return { symbol, start, end: frames / 100 };
    });
}

export const concat = (...parts) => Float32Array.from(parts.flatMap((part) => [...part]));
export const silence = (seconds, rate = 16000) => new Float32Array(Math.round(seconds * rate));
export const tone = (hertz, seconds, rate, gain = 0.5) =>
  silence(seconds, rate).map((_, i) => gain * Math.sin((2 * Math.PI * hertz * i) / rate));

/** A slow, plain windowed-sinc resampler, independent of ours. */
export function convert(samples, from, to) {
  const cutoff = Math.min(1, to / from);
  return new Float32Array(Math.round((samples.length * to) / from)).map((_, i) => {
    const centre = (i * from) / to;
    let sum = 0;
    for (let k = Math.ceil(centre - 16); k <= centre + 16; k++) {
      const x = Math.PI * (k - centre);
      sum += (samples[k] ?? 0) * (x === 0 ? cutoff : Math.sin(cutoff * x) / x) * (0.5 + 0.5 * Math.cos(x / 16));
    }
    return sum;
  });
}

/** The weights at every 1/fps second. */
export function render(samples, { sampleRate = 16000, live = true, block = () => 4096, fps, spans, ...options } = {}) {
  const channels = Array.isArray(samples) ? samples : [samples];
  const rows = [];
  const onPose = (pose) => rows.push([...pose.visemes]);
  const renderer = new Renderer({ model, sampleRate, live, fps, spans, settings: resolveBlend(options), onPose });
  for (let at = 0; at < channels[0].length; ) {
    const end = at + block();
    renderer.push(channels.map((channel) => channel.subarray(at, end)));
    at = end;
  }
  renderer.end();
  return rows;
}

export const weight = (row, name) => row[VISEMES.indexOf(name)];
export const leader = (row) => VISEMES[row.indexOf(Math.max(...row))];
/** How far the lips are apart. */
export const parted = (row) => 1 - row[0] - row[1];
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
/** The share of weight on which two rows differ. */
export const distance = (a, b) => a.reduce((sum, value, v) => sum + Math.abs(value - b[v]), 0) / 2;
export const meanDistance = (a, b) => mean(a.slice(0, b.length).map((row, i) => distance(row, b[i])));

/** The shift, in seconds, at which timed rows best match a 100 fps track, and their mean distance there. */
export function bestFit(rows, track, from, to) {
  let best = { shift: 0, error: Number.POSITIVE_INFINITY };
  for (let shift = from; shift <= to; shift += 0.002) {
    const inside = rows.filter(({ time }) => time >= shift && (time - shift) * 100 < track.length - 1);
    const error = mean(inside.map(({ time, visemes }) => distance(visemes, track[Math.round((time - shift) * 100)])));
    if (inside.length > rows.length / 2 && error < best.error) best = { shift, error };
  }
  return best;
}

export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
