// What a user in the room would notice: their microphone, each way by which sound reaches the speakers, and the face.
import { createLipSync } from 'lipstream';
import { createFace } from 'lipstream/face';
import { sleep, talker, until } from '../../browser/pages/engine.js';

export * from 'lipstream/agents';
export * from 'lipstream/tts';
export { failure, sleep, until } from '../../browser/pages/engine.js';

const outside = new AudioContext();
const paths = [];

function addPath(node, isHeard) {
  const analyser = new AnalyserNode(node.context, { fftSize: 256 });
  connect.call(node, analyser);
  paths.push({ analyser, isHeard });
}

const { connect } = AudioNode.prototype;
AudioNode.prototype.connect = function (target, ...rest) {
  if (target instanceof AudioDestinationNode) addPath(this, () => this.context.state === 'running');
  return connect.call(this, target, ...rest);
};
const srcObject = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, 'srcObject');
Object.defineProperty(HTMLMediaElement.prototype, 'srcObject', {
  ...srcObject,
  set(stream) {
    srcObject.set.call(this, stream);
    if (!stream?.getAudioTracks().length) return;
    addPath(outside.createMediaStreamSource(stream), () => this.srcObject === stream && !this.paused && !this.muted);
  },
});

const samples = new Float32Array(256);
const soundingPaths = () =>
  paths.filter(({ analyser, isHeard }) => {
    analyser.getFloatTimeDomainData(samples);
    return isHeard() && samples.some((x) => Math.abs(x) > 0.02);
  }).length;

/** Someone who says the speech fixture into a stream, between `start()` and `stop()`. */
export async function createSpeaker() {
  const gain = new GainNode(outside, { gain: 0 });
  const { stream } = (await talker(outside)).connect(gain).connect(outside.createMediaStreamDestination());
  return { stream, start: () => (gain.gain.value = 1), stop: () => (gain.gain.value = 0) };
}

export const user = await createSpeaker();
navigator.mediaDevices.getUserMedia = async () => user.stream.clone();

export const lips = await createLipSync();
export const face = createFace();
export const seen = { states: [], errors: [], listeningAt: 0 };
export const options = {
  face,
  onState(state) {
    seen.states.push(state);
    if (state === 'listening') seen.listeningAt = performance.now();
  },
  onError: ({ message }) => seen.errors.push(message),
};

/** A line's result as plain data, with the captions that were shown while it played. */
export async function resultOf(line) {
  const words = new Set();
  let timer;
  line.on('start', () => {
    timer = setInterval(() => words.add(lips.sample().word?.text), 10);
  });
  const { reason, playedMs, error } = await line.done;
  clearInterval(timer);
  return { reason, playedMs, error: error?.message, cause: error?.cause?.message, words: [...words].filter(Boolean) };
}

const opening = () => 1 - lips.sample().visemes[0];
export const mouthOpens = () => until(() => opening() > 0.6 && soundingPaths() > 0, 60_000);

/** Looks and listens every few milliseconds, until `isOver`. */
export async function observe(isOver) {
  const rows = [];
  for (; !isOver(rows); await sleep(4)) {
    const { visemes } = lips.sample();
    const shape = visemes.indexOf(Math.max(...visemes));
    rows.push({ time: performance.now(), opening: 1 - visemes[0], shape, paths: soundingPaths() });
  }
  return rows;
}

export const observeFor = (ms) => observe((rows) => rows.length > 0 && performance.now() > rows[0].time + ms);

const isLoopback = (candidate) => candidate.includes(' 127.0.0.1 ');
export const onlyLoopback = (sdp) => sdp.replace(/^a=candidate:.*\r\n/gm, (line) => (isLoopback(line) ? line : ''));

/** Sets the local description, and returns it with its loopback candidates. */
export async function describeLocal(peer) {
  await peer.setLocalDescription();
  await until(() => isLoopback(peer.localDescription.sdp));
  return onlyLoopback(peer.localDescription.sdp);
}
