// Stands in for Web Audio, workers and the clock, so that the real page, worklet and worker code
// runs in Node, in step and much faster than real time.
import { expose } from 'comlink';
import { vi } from 'vitest';
import { createBlendService } from '../../src/threads/blend-service.js';

const QUANTUM = 128;
const processors = new Map();
let mail = [];
let world;
/** The thread whose code is running. */
let thread = 'page';

class Port {
  listeners = new Set();
  held = [];
  #onmessage = null;
  closed = false;
  thread = 'page';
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

/** Node's own would wake its waiters in real time. */
function createAtomics() {
  const waiters = new Map();
  return {
    load: Atomics.load,
    store: Atomics.store,
    waitAsync(count, index, value) {
      if (Atomics.load(count, index) !== value) return { async: false };
      // biome-ignore lint/suspicious/noThenProperty: a promise would run outside the simulated thread
      return { async: true, value: { then: (deliver) => waiters.set(count.buffer, { thread, deliver }) } };
    },
    notify({ buffer }) {
      if (waiters.has(buffer)) mail.push([waiters.get(buffer)]);
      waiters.delete(buffer);
    },
  };
}

class Worker extends Port {
  #service = createBlendService();
  #links = [];
  constructor() {
    super();
    this.other = Object.assign(new Port(), { other: this, thread: 'worker' });
    const link = (node, routes) => {
      this.#links.push(node);
      const { packets, frames } = routes;
      if (packets.port) packets.port.other.thread = 'audio';
      if (packets.port) packets.port.thread = frames.port.thread = 'worker';
      this.#service.link(node, routes);
    };
    expose({ ...this.#service, link }, this.other);
    world.workers.add(this);
  }
  terminate() {
    for (const port of [this, this.other]) port.close();
    for (const node of this.#links) this.#service.unlink(node);
    world.workers.delete(this);
  }
}

class Node {
  numberOfOutputs = 1;
  /** Connections, each as { from, to, output, input }. */
  inputs = new Set();
  outputs = new Set();
  gain = { value: 1, cancelScheduledValues() {}, setTargetAtTime() {} };
  delayTime = {};
  constructor(context) {
    this.context = context;
  }
  connect(to, output = 0, input = 0) {
    const same = (link) => link.to === to && link.output === output && link.input === input;
    const link = [...this.outputs].find(same) ?? { from: this, to, output, input };
    this.outputs.add(link);
    to.inputs.add(link);
    return to;
  }
  /** Takes a node with or without its input, or an output's number. */
  disconnect(only, _output, input) {
    for (const link of [...this.outputs]) {
      const named = only === undefined || only === link.output || only === link.to;
      if (named && (input ?? link.input) === link.input) this.outputs.delete(link) && link.to.inputs.delete(link);
    }
  }
  pull(input = 0) {
    for (const link of this.inputs) if (link.input === input) return link.from.pull();
    return [];
  }
}

class WorkletNode extends Node {
  constructor(context, name, options) {
    super(context);
    const { port1, port2 } = new Channel();
    this.port = port1;
    port2.thread = 'audio';
    this.speaks = options.numberOfInputs === 0;
    this.inputNumbers = [...Array(options.numberOfInputs).keys()];
    this.sounds = Array.from({ length: options.numberOfOutputs }, () => [0, 1].map(() => new Float32Array(QUANTUM)));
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
  const waiting = [];
  while (mail.length > 0) {
    const batch = mail;
    mail = [];
    for (const letter of batch) {
      const [port, data] = letter;
      thread = port.thread;
      if (thread === world.stalled) waiting.push(letter);
      else {
        world.wakes[thread]++;
        port.deliver(data);
      }
    }
  }
  thread = 'page';
  mail = waiting;
}

function renderQuantum(context, sound) {
  globalThis.currentFrame = context.frame;
  const heard = sound && new Float32Array(QUANTUM);
  for (const node of context.nodes) {
    const inputs = node.inputNumbers.map((input) => node.pull(input));
    // As in Firefox, outputs are not zeroed.
    const outputs = node.sounds.map((channels) => (world.keepsChannels ? channels : []));
    for (const { output } of node.outputs) outputs[output] = node.sounds[output];
    if (!node.processor.process(inputs, outputs)) context.nodes.delete(node);
    else if (heard)
      for (const { output, to } of node.outputs) if (to.gain.value > 0) mixInto(heard, node.sounds[output][0]);
  }
  sound?.push(...heard);
  context.frame += QUANTUM;
  globalThis.currentFrame = context.frame;
}

function mixInto(sum, samples) {
  for (let i = 0; i < QUANTUM; i++) sum[i] += samples[i];
}

export function simulateBrowser(sampleRate = 48000, isolated = false) {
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
    crossOriginIsolated: isolated,
    Atomics: createAtomics(),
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
    /** Set to 'page', 'worker' or 'audio', and that thread's messages wait. */
    stalled: undefined,
    /** Whether an output that is not connected has channels, as in Firefox but not in Chromium. */
    keepsChannels: false,
    waiting: () => mail.length,
    /** How often each thread was woken by another. */
    wakes: { page: 0, worker: 0, audio: 0 },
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

    /** Runs the audio thread and the mail, but none of the page's timers. */
    runFrozen(seconds) {
      for (const end = now + 1000 * seconds; now < end; ) step();
    },

    close() {
      vi.useRealTimers();
      vi.unstubAllGlobals();
    },
  };
  return world;
}
