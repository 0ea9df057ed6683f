import { byId } from '../shared/dom.js';
import { download } from '../shared/files.js';
import { mountHeader } from '../shared/header.js';
import { showError } from '../shared/notice.js';
import { runBenchmark } from './benchmark.js';
import { runLoopback } from './loopback.js';
import { MODES } from './measures.js';
import { type Benchmark, type Loopback, type Settings, toJson } from './report.js';
import { showLoopback, showMode } from './view.js';

const form = byId('settings', HTMLFormElement);
const options = byId('options', HTMLFieldSetElement);
const runButton = byId('run', HTMLButtonElement);
const loopbackButton = byId('run-loopback', HTMLButtonElement);
const saveButton = byId('save', HTMLButtonElement);
const progress = byId('progress', HTMLProgressElement);
const results: { benchmark?: Benchmark; loopback?: Loopback } = {};
let running: AbortController | undefined;
let dismissError: (() => void) | undefined;

function readSettings(): Settings {
  return {
    passes: Number(byId('passes', HTMLSelectElement).value),
    injectedMs: byId('injected', HTMLInputElement).valueAsNumber || 0,
    loadPage: byId('load', HTMLInputElement).checked,
    audible: byId('audible', HTMLInputElement).checked,
  };
}

function showResults(): void {
  const { benchmark, loopback } = results;
  for (const mode of MODES) if (benchmark) byId(mode).replaceChildren(...showMode(mode, benchmark, loopback));
  if (loopback) byId('loopback').replaceChildren(...showLoopback(loopback));
  saveButton.disabled = !benchmark && !loopback;
}

/** One job runs at a time. Meanwhile its button stops it, so that the keyboard's focus has nowhere to go. */
async function toggle(button: HTMLButtonElement, status: HTMLElement, job: (signal: AbortSignal) => Promise<string>) {
  if (running) return running.abort();
  running = new AbortController();
  const label = button.textContent;
  const other = button === runButton ? loopbackButton : runButton;
  dismissError?.();
  button.textContent = 'Stop';
  button.focus();
  other.disabled = options.disabled = true;
  try {
    status.textContent = await job(running.signal);
    showResults();
  } catch (error) {
    status.textContent = 'Stopped, with no new results.';
    if (!(error instanceof DOMException && error.name === 'AbortError')) dismissError = showError(error);
  } finally {
    running = undefined;
    button.textContent = label;
    other.disabled = options.disabled = false;
    progress.hidden = true;
  }
}

function describe({ injectedMs, loadPage }: Settings): string {
  const notes = [injectedMs > 0 && `${injectedMs} ms injected`, loadPage && 'the page loaded'].filter(Boolean);
  return notes.length > 0 ? `Done, with ${notes.join(' and ')}.` : 'Done.';
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const status = byId('status');
  void toggle(runButton, status, async (signal) => {
    const settings = readSettings();
    status.textContent = 'Preparing…';
    results.benchmark = await runBenchmark(settings, {
      signal,
      onPass(mode, pass, share) {
        status.textContent = `Measuring ${mode}, pass ${pass} of ${settings.passes}…`;
        Object.assign(progress, { hidden: false, value: share });
      },
    });
    return describe(settings);
  });
});

loopbackButton.addEventListener('click', () => {
  const status = byId('loopback-status');
  void toggle(loopbackButton, status, async (signal) => {
    status.textContent = 'Listening for the chirps…';
    results.loopback = await runLoopback(signal);
    return 'Done.';
  });
});

saveButton.addEventListener('click', () => download('lipstream-latency.json', toJson(results), 'application/json'));

document.addEventListener('visibilitychange', () => {
  if (!document.hidden || runButton.disabled) return;
  running?.abort(new Error('A hidden page gets no animation frames. Keep this one in view, and run again.'));
});

mountHeader('Latency');
