// Bytes allocated per audio quantum (in Node) and per sample() (in Chromium), by the growth of the heap.
import { readFileSync } from 'node:fs';
import { getHeapStatistics } from 'node:v8';
import { runInThisContext } from 'node:vm';
import { launchChromium } from '../scripts/chromium.js';
import { fromRoot } from '../scripts/entries.js';
import { bundlePage, serve } from '../scripts/serve.js';
import { loadModel } from '../src/analysis/load-model.js';
import worklet from '../src/generated/worklet.js';
import type { LipSync } from '../src/live/types.js';
import { ANSWER_EVERY } from '../src/threads/mail/port-mail.js';
import { LISTEN_PROCESSOR, type PlaybackCommand, SPEAK_PROCESSOR } from '../src/threads/protocol.js';
import { readAudio } from './audio.js';
import { QUANTUM, quantaOf, RATE } from './contenders/contender.js';
import { commandsFor } from './contenders/lipstream.js';
import { loadProcessor, startProcessor } from './contenders/worklet-scope.js';

const SPEECH = fromRoot('test/fixtures/speech.wav');
const CALLS = 2000;
const ROUNDS = 41;
const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];
const print = (what: string, bytes: number) =>
  console.log(`${what.padEnd(34)}${bytes.toFixed(1).padStart(7)} bytes a call`);

/** The median leaves out the rounds in which the compiler or the collector ran. */
function bytesPerCall(call: (index: number) => unknown): number {
  const rounds = Array.from({ length: ROUNDS }, (_, round) => {
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < CALLS; i++) call(round * CALLS + i);
    return (getHeapStatistics().used_heap_size - before) / CALLS;
  });
  return median(rounds.filter((bytes) => bytes >= 0));
}

const scope = globalThis as { currentFrame?: number };
const parameters = {};
const audio = await readAudio(SPEECH);
const inputs = quantaOf(audio).map((quantum) => [[quantum]]);
const outputs = [[new Float32Array(QUANTUM), new Float32Array(QUANTUM)]];
for (const name of [LISTEN_PROCESSOR, SPEAK_PROCESSOR]) {
  const Processor = await loadProcessor(name, () => runInThisContext(worklet));
  const { processor, port } = startProcessor(Processor, { processorOptions: { model: await loadModel(), link: 1 } });
  const clip: PlaybackCommand = { type: 'audio', line: 1, channels: [audio], sampleRate: RATE };
  const clips = Array(Math.ceil((ROUNDS * CALLS) / inputs.length) + 1).fill(clip);
  let messages = 0;
  const route = { onmessage() {}, close() {}, postMessage: () => ++messages % ANSWER_EVERY || route.onmessage() };
  for (const data of commandsFor(route, [{ type: 'open', line: 1, cushionMs: 0 }, ...clips]))
    processor.port.onmessage?.({ data });
  const quantum = (index: number) => {
    scope.currentFrame = index * QUANTUM;
    processor.process(inputs[index % inputs.length], outputs, parameters);
  };
  print(`${name}, one quantum`, bytesPerCall(quantum));
  port.close();
}
const kept: unknown[] = [];
print(
  'control in Node: one small array',
  bytesPerCall((index) => kept.splice(0, 1, index)),
);

const server = await serve({ ...(await bundlePage('src/index.ts')), '/speech.wav': readFileSync(SPEECH) });
const browser = await launchChromium({ microphone: SPEECH, args: ['--enable-precise-memory-info'] });
try {
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.waitForFunction('window.ready');
  const lips = await page.evaluateHandle<LipSync>('createLipSync()');
  await lips.evaluate((voice) => voice.useMicrophone().then(() => void voice.play('/speech.wav')));
  const calls = {
    'sample(), in Chromium': 'lips.sample()',
    'control: reading the two clocks': 'performance.now(), lips.context.currentTime',
  };
  await lips.evaluate((voice) => Object.assign(window, { lips: voice }));
  for (const [what, call] of Object.entries(calls)) {
    const round = `(window[${JSON.stringify(what)}] ??= () => {
      const before = performance.memory.usedJSHeapSize;
      for (let i = 0; i < ${CALLS}; i++) { ${call}; }
      return (performance.memory.usedJSHeapSize - before) / ${CALLS};
    })()`;
    const rounds = [];
    for (let i = 0; i < ROUNDS; i++) rounds.push(await page.evaluate<number>(round));
    print(what, median(rounds.filter((bytes) => bytes >= 0)));
  }
} finally {
  await browser.close();
  server.close();
}
