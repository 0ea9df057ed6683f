import { element } from '../shared/dom.js';
import { FAULTS, type Fault, MEASURE_NAMES, MEASURES, type Measure, type Mode } from './measures.js';
import type { Benchmark, Loopback, Settings } from './report.js';
import type { Summary } from './statistics.js';

const PERCENTILES = ['p50', 'p95', 'p99'] as const;

const format = (value: number) => String(Number(value.toFixed(1))).replace('-', '−');
const figure = (value: number) =>
  value
    .toFixed(1)
    .replace(/^-(0\.0)$/, '$1')
    .replace('-', '−');

function histogram({ count, min, max, histogram: { from, width, counts } }: Summary): HTMLElement {
  const tallest = Math.max(...counts);
  const edge = (bin: number) => format(from + bin * width);
  const bars = counts.map((inBin, bin) => {
    const bar = element('i', { title: `${edge(bin)} to ${edge(bin + 1)}: ${inBin}` });
    // One stray value is what p99 is about, so it stays visible.
    bar.style.height = inBin === 0 ? '0' : `max(2px, ${(100 * inBin) / tallest}%)`;
    return bar;
  });
  return element(
    'div',
    { className: 'histogram', role: 'img', ariaLabel: `${count} values from ${format(min)} to ${format(max)}` },
    element('div', { className: 'bars' }, ...bars),
    ...[0, counts.length / 2, counts.length].map((bin) => element('span', {}, edge(bin))),
  );
}

function row(name: string, summary: Summary | undefined): HTMLElement {
  const label = element('div', {}, element('span', {}, name), summary ? histogram(summary) : '');
  const cells = summary
    ? PERCENTILES.map((key) => element('td', {}, figure(summary[key])))
    : [element('td', { colSpan: PERCENTILES.length, className: 'hint' }, 'Needs the loopback test')];
  return element('tr', {}, element('th', { scope: 'row' }, label), ...cells);
}

function table(title: string, rows: HTMLElement[]): HTMLElement {
  const head = [title, ...PERCENTILES].map((text) => element('th', { scope: 'col' }, text));
  return element(
    'table',
    { className: title.toLowerCase() },
    element('thead', {}, element('tr', {}, ...head)),
    element('tbody', {}, ...rows),
  );
}

function headline(ms: number, words: string): HTMLElement {
  return element('p', { className: 'headline' }, element('strong', {}, `${Math.round(ms)} ms`), ` ${words}`);
}

/** Why a row can be below zero. */
const BELOW_ZERO: Partial<Record<Measure, string>> = {
  analysis: 'it runs ahead of playback',
  workletToWorker: 'the worklet’s clock, which counts whole milliseconds, rounds the other way',
  wait: 'the update came after its tween was due to start, so the tween joined in part-way',
};

function describeRun({ passes, injectedMs, loadPage, audible }: Settings): string {
  const notes = [
    passes === 1 ? '1 pass' : `${passes} passes`,
    injectedMs > 0 ? `${injectedMs} ms injected, which the totals include` : 'no delay injected',
    loadPage ? 'the page’s thread loaded' : 'the page idle',
    audible ? 'played aloud' : 'muted',
  ];
  return `Measured with ${notes.join('; ')}.`;
}

export function showMode(mode: Mode, benchmark: Benchmark, loopback: Loopback | undefined): Node[] {
  const { measures, faults } = benchmark[mode];
  const negatives = (Object.entries(BELOW_ZERO) as [Measure, string][])
    .filter(([measure]) => (measures[measure]?.min ?? 0) < 0)
    .map(([measure, why]) =>
      element('p', { className: 'hint' }, `“${MEASURE_NAMES[measure]}” is below zero when ${why}.`),
    );
  const shown = mode === 'listening' ? { ...measures, device: loopback?.inputMs } : measures;
  const p50 = measures.soundToPose?.p50 ?? Number.NaN;
  const tables = Object.entries(MEASURES).map(([title, names]) =>
    table(
      title,
      (Object.keys(names) as Measure[]).map((measure) => row(MEASURE_NAMES[measure], shown[measure])),
    ),
  );
  const tallies = (Object.keys(FAULTS) as Fault[]).map((fault) =>
    element(
      'div',
      {},
      element('dt', { className: 'hint' }, FAULTS[fault]),
      element('dd', {}, `${faults[fault].count} of ${faults[fault].of}`),
    ),
  );
  return [
    headline(Math.abs(p50), `${p50 < 0 ? 'before' : 'after'} the sound, the mouth has its shape`),
    element('p', { className: 'hint' }, describeRun(benchmark.settings)),
    ...tables,
    ...negatives,
    element('dl', { className: 'faults' }, ...tallies),
  ];
}

export function showLoopback({ microphone, roundTripMs, outputMs, inputMs, chirps }: Loopback): Node[] {
  const heard = `${microphone || 'The microphone'} heard ${roundTripMs.count} of ${chirps} chirps.`;
  const split = `The browser puts the way out at ${figure(outputMs)} ms, which leaves ${figure(inputMs.p50)} ms for the way in.`;
  return [
    headline(roundTripMs.p50, 'out through the speaker and back in'),
    table('Loopback', [row('Round trip', roundTripMs)]),
    element('p', { className: 'hint' }, `${heard} ${split}`),
  ];
}
