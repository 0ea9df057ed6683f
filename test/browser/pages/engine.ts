import { ASSUMED_LATENCY, canReadLatency } from '../../../src/live/context/audio-clock.js';

export * from 'lipstream';
export * as standardized from 'standardized-audio-context';

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function block(ms) {
  for (const end = performance.now() + ms; performance.now() < end; );
}

export async function until(condition, ms = 15_000) {
  for (const end = performance.now() + ms; !condition(); await sleep(4)) {
    if (performance.now() > end) throw new Error(`Timed out waiting for ${condition}`);
  }
}

export const opens = (lips) => until(() => lips.sample().visemes[0] < 0.4);
export const rests = (lips) => until(() => lips.sample().visemes[0] > 0.99);

/** The samples of a 16 kHz fixture. */
export async function loadPcm(name) {
  return new Int16Array((await (await fetch(name)).arrayBuffer()).slice(44));
}

/** A node that says the speech fixture over and over. */
export async function talker(context, channel) {
  const pcm = await loadPcm('/speech.wav');
  const buffer = context.createBuffer(channel === undefined ? 1 : 2, pcm.length, 16000);
  buffer.getChannelData(channel ?? 0).set(Float32Array.from(pcm, (x) => x / 32768));
  const node = context.createBufferSource();
  node.buffer = buffer;
  node.loop = true;
  node.start();
  return node;
}

/** Samples the pose until `stop()` says so, as rows of wall-clock seconds and weights. */
export async function watch(lips, stop, each = () => {}) {
  const rows = [];
  while (!stop(rows)) {
    const visemes = [...lips.sample().visemes];
    rows.push({ time: performance.now() / 1000, audioTime: lips.context.currentTime, visemes });
    each(rows);
    await sleep(5);
  }
  return rows;
}

const RECORDER = `registerProcessor('recorder', class extends AudioWorkletProcessor {
  process([input]) { this.port.postMessage([currentFrame, input[0] ?? new Float32Array(128)]); return true; }
});`;
const withRecorder = new WeakSet();

/** Records the left channel of `node`. `start` is the context's sample at which `samples` begins. */
export async function record(node) {
  const { context } = node;
  if (!withRecorder.has(context))
    await context.audioWorklet.addModule(URL.createObjectURL(new Blob([RECORDER], { type: 'text/javascript' })));
  withRecorder.add(context);
  const recorder = new AudioWorkletNode(context, 'recorder', { numberOfOutputs: 0 });
  const tape = { start: undefined, samples: [] };
  recorder.port.onmessage = ({ data: [frame, samples] }) => {
    tape.start ??= frame;
    tape.samples.push(...samples);
  };
  node.connect(recorder);
  await until(() => tape.start !== undefined);
  return tape;
}

/** Makes every connection to a context's speakers pass through a gain that can be recorded. */
export function spyOnSpeakers(context) {
  const speakers = context.createGain();
  speakers.connect(context.destination);
  Object.defineProperty(context, 'destination', { value: speakers });
  return speakers;
}

export const peak = (samples) => samples.reduce((most, x) => Math.max(most, Math.abs(x)), 0);

export async function failure(action) {
  try {
    await action();
  } catch ({ name, code, message }) {
    return { name, code, message };
  }
}

export const latencyOf = (context) =>
  context.baseLatency + (canReadLatency() ? context.outputLatency : ASSUMED_LATENCY);
