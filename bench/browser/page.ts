// Runs in Chromium: sets up the scenes that bench/crowd.ts measures from outside.
import { createLipSync, type Line, type LipSync, type Tier } from 'lipstream';

export interface Scene {
  /** `sources` plays the same sounds with no analysis, and `empty` gives each a worklet that does nothing. */
  kind: 'listening' | 'speaking' | 'headaudio' | 'sources' | 'empty';
  full: number;
  jaw?: number;
  silent?: boolean;
  /** Whether the page is cross-origin isolated. */
  isolated?: boolean;
}

const RATE = 48000;
/** The rate at which most speech services stream. */
const SPEECH_RATE = 24000;
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function loadSpeech(rate: number): Promise<AudioBuffer> {
  return new OfflineAudioContext(1, 1, rate).decodeAudioData(await (await fetch('/speech.wav')).arrayBuffer());
}

function repeatAsPcm(speech: AudioBuffer, seconds: number, from: number, offset = 0): Int16Array {
  const samples = speech.getChannelData(0);
  const pcm = new Int16Array(Math.round(seconds * speech.sampleRate));
  for (let i = 0, at = Math.round(from * speech.sampleRate); i < pcm.length; i++) {
    pcm[i] = 24000 * samples[(at + i) % samples.length] + offset;
  }
  return pcm;
}

function loop(context: AudioContext, buffer: AudioBuffer, from: number): AudioNode {
  const source = new AudioBufferSourceNode(context, { buffer, loop: true });
  source.start(0, from % buffer.duration);
  return source;
}

/** The largest opening that each mouth has shown, as proof that the work was done. */
const openings: number[] = [];
let context: AudioContext;
/** What the page does for each mouth, 60 times a second. */
const draws: (() => void)[] = [];
let drawing: ReturnType<typeof setInterval> | undefined;

const addModule = (script: string) =>
  context.audioWorklet.addModule(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));

const EMPTY = "registerProcessor('empty', class extends AudioWorkletProcessor { process() { return true; } });";

async function addHeadAudio(source: AudioNode): Promise<void> {
  const url = '/headaudio.min.mjs';
  const [{ HeadAudio }] = await Promise.all([
    import(/* @vite-ignore */ url),
    context.audioWorklet.addModule('/headworklet.min.mjs'),
  ]);
  const node = new HeadAudio(context);
  await node.loadModel('/model-en-mixed.bin');
  const index = openings.push(0) - 1;
  node.onvalue = (name: string, value: number) => {
    if (name !== 'viseme_sil') openings[index] = Math.max(openings[index], value);
  };
  draws.push(() => node.update(1000 / 60));
  source.connect(node);
}

/** Starts a scene that lasts `seconds`. Every voice is at its own place in the speech. */
export async function startScene({ kind, full, jaw = 0, silent = false }: Scene, seconds: number): Promise<number> {
  context = new AudioContext({ sampleRate: RATE });
  const speech = await loadSpeech(kind === 'speaking' ? SPEECH_RATE : RATE);
  if (silent) speech.getChannelData(0).fill(0);
  // A node that reaches no output is not run, and without a worklet another thread would render.
  const muted = new GainNode(context, { gain: 0 });
  if (kind === 'sources') {
    muted.connect(context.destination);
    await createLipSync({ context });
  } else if (kind === 'empty') await addModule(EMPTY);
  for (const [i, tier] of [...Array<Tier>(full).fill('full'), ...Array<Tier>(jaw).fill('jaw')].entries()) {
    const from = 0.377 * i;
    if (kind === 'sources') loop(context, speech, from).connect(muted);
    else if (kind === 'empty')
      loop(context, speech, from).connect(new AudioWorkletNode(context, 'empty', { numberOfOutputs: 0 }));
    else if (kind === 'headaudio') await addHeadAudio(loop(context, speech, from));
    else {
      const lips = await createLipSync({ context, tier });
      openings.push(0);
      draws.push(() => {
        openings[i] = Math.max(openings[i], 1 - lips.sample().visemes[0]);
      });
      if (kind === 'listening') lips.connect(loop(context, speech, from));
      else {
        const line = lips.speak({ sampleRate: SPEECH_RATE, encoding: 'pcm16' });
        line.write(repeatAsPcm(speech, silent ? 0.1 : seconds, from));
        line.end();
      }
    }
  }
  await setRunning(true);
  return RATE;
}

/** A scene that is not running costs next to nothing, so that several can be open and take turns. */
export async function setRunning(running: boolean): Promise<void> {
  clearInterval(drawing);
  await (running ? context.resume() : context.suspend());
  if (!running) return;
  drawing = setInterval(() => {
    for (const draw of draws) draw();
  }, 1000 / 60);
}

/** Counts since the page opened; `moved` counts the mouths that have opened since the last call. */
export function readScene(): { moved: number; underruns: number } {
  const moved = openings.filter((opening) => opening > 0.3).length;
  openings.fill(0);
  const { playbackStats } = context as { playbackStats?: { underrunEvents: number } };
  return { moved, underruns: playbackStats?.underrunEvents ?? Number.NaN };
}

/** Milliseconds for `createLipSync()`, and for the voice after it. The model's download is left out. */
export async function timeStart(): Promise<{ readyMs: number; nextVoiceMs: number }> {
  const started = performance.now();
  await createLipSync();
  const ready = performance.now();
  await createLipSync();
  const nextVoiceMs = performance.now() - ready;
  const downloads = (performance.getEntriesByType('resource') as PerformanceResourceTiming[]).filter(
    ({ startTime, name }) => startTime >= started && name.endsWith('.js') && name.startsWith('http'),
  );
  const downloadMs = Math.max(0, ...downloads.map(({ responseEnd, requestStart }) => responseEnd - requestStart));
  return { readyMs: ready - started - downloadMs, nextVoiceMs };
}

/** Reports every run of exact zeros after the first sound. */
const GAP_FINDER = `registerProcessor('gap-finder', class extends AudioWorkletProcessor {
  zeros = -Infinity;
  process([[samples]]) {
    for (let i = 0; i < 128; i++) {
      if (samples?.[i]) this.zeros = 0;
      else if (++this.zeros === 8) this.port.postMessage(0);
    }
    return true;
  }
});`;

let long: { lips: LipSync; pcm?: Int16Array; line?: Line; gaps: number; stalls: number };

export async function prepareLongLine(seconds: number): Promise<number> {
  context = new AudioContext({ sampleRate: RATE });
  const lips = await createLipSync({ context });
  await addModule(GAP_FINDER);
  const finder = new AudioWorkletNode(context, 'gap-finder', { numberOfOutputs: 0 });
  finder.port.onmessage = () => long.gaps++;
  lips.output.connect(finder);
  const speech = await loadSpeech(SPEECH_RATE);
  // A short line first, so that the long one's figures are not those of starting up.
  const first = lips.speak({ sampleRate: SPEECH_RATE, encoding: 'pcm16' });
  first.write(repeatAsPcm(speech, 0.001, 0).fill(0));
  first.end();
  await first.done;
  // The offset keeps every sample from being zero, so that silence in the output is a gap.
  long = { lips, pcm: repeatAsPcm(speech, seconds, 0, 100), gaps: 0, stalls: 0 };
  await sleep(500);
  return RATE;
}

export function writeLongLine(): void {
  const line = long.lips.speak({ sampleRate: SPEECH_RATE, encoding: 'pcm16' });
  line.on('stall', () => long.stalls++);
  line.write(long.pcm as Int16Array);
  line.end();
  Object.assign(long, { line, pcm: undefined });
}

export function readLongLine() {
  const { gaps, stalls, line } = long;
  return { gaps, stalls, playedMs: line?.playedMs ?? 0, underruns: readScene().underruns };
}

export async function cancelLongLine(): Promise<void> {
  long.line?.cancel();
  await long.line?.done;
}
