// Stands in for Web Audio, workers and the clock, so that the real page, worklet and worker code
// runs in Node, in step and much faster than real time.
import { expose } from 'comlink';
import { vi } from 'vitest';
import { createBlendService } from '../../src/threads/blend-service.js';

const QUANTUM = 128;
const processors = new Map();
let mail = [];
let world;

class Port {
  listeners = new Set();
  held = [];
  #onmessage = null;
  closed = false;
  postMessage(data) {
    if (!this.closed) mail.push([this.other, ArrayBuffer.isView(data) ? data.slice() : data]);
  }
  set onmessage(handler) {
    this.#onmessage = handler;
    mail.unshift(...this.held.splice(0).map((data) => [this, data]));
  }
  deliver(data) {
    if (this.closed) return;
    if (!this.#onmessage && this.listeners.size === 0) this.held.push(data);
    this.#onmessage?.({ data });
    for (const listener of [...this.listeners]) listener({ data });
  }
  addEventListener(_, listener) {
    this.listeners.add(listener);
  }
  removeEventListener(_, listener) {
    this.listeners.delete(listener);
  }
  close() {
    this.closed = true;
  }
}

class Channel {
  port1 = new Port();
  port2 = new Port();
  constructor() {
    this.port1.other = this.port2;
    this.port2.other = this.port1;
  }
}

class Worker extends Port {
  ports = [];
  constructor() {
    super();
    this.other = Object.assign(new Port(), { other: this });
    const service = createBlendService();
    const open = (...args) => this.ports.push(...args.slice(2)) && service.open(...args);
    expose({ ...service, open }, this.other);
    world.workers.add(this);
  }
  terminate() {
    for (const port of [this, this.other, ...this.ports]) port.close();
    world.workers.delete(this);
  }
}

class Node {
  numberOfOutputs = 1;
  inputs = new Set();
  outputs = new Set();
  gain = { value: 1, cancelScheduledValues() {}, setTargetAtTime() {} };
  delayTime = {};
  constructor(context) {
    this.context = context;
  }
  connect(to) {
    this.outputs.add(to);
    to.inputs.add(this);
    return to;
  }
  disconnect(only) {
    for (const to of only ? [only] : [...this.outputs]) this.outputs.delete(to) && to.inputs.delete(this);
  }
  pull() {
    return [...this.inputs][0]?.pull() ?? [];
  }
}

class WorkletNode extends Node {
  output = [new Float32Array(QUANTUM), new Float32Array(QUANTUM)];
  constructor(context, name, options) {
    super(context);
    const { port1, port2 } = new Channel();
    this.port = port1;
    this.speaks = options.numberOfInputs === 0;
    globalThis.AudioWorkletProcessor.nextPort = port2;
    this.processor = new (processors.get(name))(options);
    context.nodes.add(this);
  }
}

class Context {
  state = 'running';
  frame = 0;
  frozen = false;
  baseLatency = 0.003;
  outputLatency = 0.02;
  nodes = new Set();
  destination = new Node(this);
  audioWorklet = { addModule: () => import('../../worklets/main.js') };
  constructor() {
    this.sampleRate = globalThis.sampleRate;
    world.context = this;
  }
  get currentTime() {
    return this.frame / this.sampleRate;
  }
  createGain = () => new Node(this);
  createDelay = () => new Node(this);
  createMediaStreamSource = (stream) => Object.assign(new Node(this), { pull: () => stream.tracks[0].pull() });
  async resume() {
    if (world.allowsAudio) this.state = 'running';
  }
  async suspend() {
    this.state = 'suspended';
    this.frozen = false;
  }
  async close() {
    this.state = 'closed';
  }
}

class Stream extends EventTarget {
  constructor(tracks) {
    super();
    this.tracks = tracks;
  }
  getAudioTracks = () => this.tracks;
  getTracks = () => this.tracks;
}

/** A live track that loops `samples`, which are at the context's rate. */
function createTrack(samples) {
  const block = [new Float32Array(QUANTUM)];
  const start = world.context.frame;
  const track = {
    kind: 'audio',
    readyState: 'live',
    enabled: true,
    label: 'Simulated',
    start,
    getSettings: () => ({}),
  };
  track.stop = () => Object.assign(track, { readyState: 'ended' });
  track.pull = () => {
    if (track.readyState === 'ended') return [];
    const from = world.context.frame - start;
    for (let i = 0; i < QUANTUM; i++) block[0][i] = track.enabled ? samples[(from + i) % samples.length] : 0;
    return block;
  };
  return track;
}

function deliver() {
  while (mail.length > 0) {
    const batch = mail;
    mail = [];
    for (const [port, data] of batch) port.deliver(data);
  }
}

function renderQuantum(context, sound) {
  globalThis.currentFrame = context.frame;
  let heard;
  for (const node of context.nodes) {
    if (!node.processor.process([node.pull()], [node.output])) context.nodes.delete(node);
    else if (node.speaks) heard = node.output[0];
  }
  sound?.push(...(heard ?? new Float32Array(QUANTUM)));
  context.frame += QUANTUM;
  globalThis.currentFrame = context.frame;
}

export function simulateBrowser(sampleRate = 48000) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
  const gestures = new EventTarget();
  let now = 1000;
  mail = [];
  const globals = {
    sampleRate,
    currentFrame: 0,
    performance: { now: () => now, timeOrigin: 0 },
    AudioContext: Context,
    BaseAudioContext: Context,
    AudioWorkletNode: WorkletNode,
    MessageChannel: Channel,
    MediaStream: Stream,
    Audio: class {},
    Worker,
    navigator: { mediaDevices: { getUserMedia: async () => new Stream([createTrack(world.microphone)]) } },
    addEventListener: (name, listener) => gestures.addEventListener(name, listener),
    removeEventListener: (name, listener) => gestures.removeEventListener(name, listener),
    registerProcessor: (name, processor) => processors.set(name, processor),
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  globalThis.AudioWorkletProcessor ??= class Processor {
    port = Processor.nextPort;
  };

  const step = (sound) => {
    const { context } = world;
    deliver();
    if (context.state === 'running' && !context.frozen) renderQuantum(context, sound);
    const before = Math.floor(now);
    now += (1000 * QUANTUM) / sampleRate / world.audioClockRate;
    deliver();
    return Math.floor(now) - before;
  };

  world = {
    workers: new Set(),
    allowsAudio: true,
    /** How fast the sound card's clock runs against the wall's. */
    audioClockRate: 1,
    /** Everything played so far, from the context's first sample. */
    sound: [],
    createTrack,
    tap: () => gestures.dispatchEvent(new Event('click')),
    /** Context time at the listener's ear. */
    heard: () => world.context.currentTime - world.context.baseLatency - world.context.outputLatency,

    /** Lets a promise that needs messages, imports or timers settle, with the audio clock standing still. */
    async settle(promise) {
      let settled = false;
      const result = Promise.resolve(promise).finally(() => (settled = true));
      result.catch(() => {});
      while (!settled) {
        deliver();
        await vi.advanceTimersByTimeAsync(1);
      }
      return result;
    },

    /** Runs for a while, and returns the pose after each quantum. */
    async run(seconds, lips) {
      const rows = [];
      for (const end = now + 1000 * seconds; now < end; ) {
        const ms = step(world.sound);
        if (rows.length % 4 === 0) await vi.advanceTimersByTimeAsync(ms);
        else vi.advanceTimersByTime(ms);
        const pose = lips?.sample();
        rows.push(pose && { ...pose, visemes: [...pose.visemes], time: world.heard() });
      }
      return rows;
    },

    /** Runs as a hidden tab does: nothing is drawn, and timers fire once a second. */
    runHidden(seconds) {
      for (let second = 0; second < seconds; second++) {
        for (const end = now + 1000; now < end; ) step();
        vi.advanceTimersByTime(250);
      }
    },

    close() {
      vi.useRealTimers();
      vi.unstubAllGlobals();
    },
  };
  return world;
}
