import { SAMPLES, type Sample } from '../samples/index.js';
import { byId, element } from '../shared/dom.js';
import { onDrop, onPick } from '../shared/files.js';
import { mountHeader } from '../shared/header.js';
import { guarded } from '../shared/notice.js';
import { fetchSample, MAX_FILE_BYTES } from '../timeline/scope/clip.js';
import { Comparison } from './comparison.js';
import { loadVoice } from './voice.js';

mountHeader('Compare');
const comparison = new Comparison();
const runButton = byId('run', HTMLButtonElement);
const status = byId('status');
const rate = byId('rate', HTMLInputElement);
const classicTween = byId('classic-tween', HTMLSelectElement);
const delay = byId('delay', HTMLInputElement);

let job = new AbortController();
let queue: Promise<void> = Promise.resolve();
let running = false;

/** Stops whatever is loading or running, and starts `task` once that has let go. */
function takeTurn(task: (signal: AbortSignal) => Promise<void>): void {
  job.abort();
  job = new AbortController();
  const { signal } = job;
  queue = queue.then(guarded(() => signal.aborted || task(signal)));
}

async function run(signal: AbortSignal): Promise<void> {
  running = true;
  runButton.textContent = 'Stop';
  status.textContent = 'Playing it to the live faces…';
  let outcome = '';
  try {
    outcome = await comparison.run(signal, () => {
      status.textContent = 'This machine is busy, so the faces stay still while they record. Then press Play.';
    });
  } finally {
    running = false;
    runButton.textContent = 'Run';
    status.textContent = outcome;
  }
}

async function open(source: File | Sample, signal: AbortSignal): Promise<void> {
  const before = status.textContent;
  status.textContent = `Opening “${source.name}”…`;
  try {
    const isFile = source instanceof File;
    const voice = await (isFile ? loadVoice(source) : loadVoice(await fetchSample(source), source.transcript));
    if (signal.aborted) return;
    comparison.setVoice(voice);
    byId('voice').textContent = source.name;
    for (const [i, button] of sampleButtons.entries()) button.ariaPressed = `${SAMPLES[i] === source}`;
    await comparison.setUpdateRate(rate.valueAsNumber);
  } finally {
    status.textContent = before;
  }
}

const openAndRun = (source: File | Sample) =>
  takeTurn(async (signal) => {
    await open(source, signal);
    if (!signal.aborted) await run(signal);
  });

function showRate(): void {
  const intervalMs = Math.round(1000 / rate.valueAsNumber);
  rate.ariaValueText = byId('rate-value').textContent = `${rate.value} Hz`;
  byId('interval').textContent = `${intervalMs} ms`;
}

const sampleButtons = SAMPLES.map((sample) =>
  element('button', { type: 'button', ariaPressed: 'false', onclick: () => openAndRun(sample) }, sample.name),
);
byId('samples').prepend(...sampleButtons);
onDrop('Drop a voice to compare', MAX_FILE_BYTES, ([file]) => openAndRun(file));
onPick(byId('file', HTMLInputElement), MAX_FILE_BYTES, ([file]) => openAndRun(file));

runButton.onclick = ({ detail }) => {
  // The second click of a double click would land on Stop.
  if (detail > 1) return;
  if (running) job.abort();
  else takeTurn(run);
};
// A hidden tab has no animation frames, so the peers would not be run.
document.addEventListener('visibilitychange', () => running && job.abort());
rate.oninput = guarded(() => {
  showRate();
  return comparison.setUpdateRate(rate.valueAsNumber);
});
classicTween.onchange = () => comparison.setClassicTween(Number(classicTween.value));
delay.onchange = () => comparison.delaySoundForPeers(delay.checked);

showRate();
comparison.setClassicTween(Number(classicTween.value));
comparison.delaySoundForPeers(delay.checked);
// No turn can overtake this one, so an early press of Run finds a voice.
queue = guarded(async () => {
  await open(SAMPLES.find(({ name }) => name === 'A bomb') ?? SAMPLES[0], new AbortController().signal);
  status.textContent = 'Press Run to play it to all seven faces.';
})();
