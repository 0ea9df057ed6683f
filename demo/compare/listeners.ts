import headWorkletUrl from '@met4citizen/headaudio/dist/headworklet.min.mjs?url';
import headModelUrl from '@met4citizen/headaudio/dist/model-en-mixed.bin?url';
import { createLipSync, VISEMES } from 'lipstream';
import { createRow, writeRow } from './mouth.js';

/** Called once for every animation frame. Returns the row to show, which it reuses. */
export type Listener = (elapsedMs: number) => Float32Array;

/** The voice, as a node that is already on its way to the speakers. */
export interface Feed {
  readonly context: AudioContext;
  readonly node: AudioNode;
}

const OCULUS_NAMES = VISEMES.map((name) => `viseme_${name}`);
const AA = VISEMES.indexOf('aa');
const WAWA_EASE_MS = 30;
/** The jaw is shut at the first level and wide open at the second, in dBFS. */
const [SHUT_DB, OPEN_DB] = [-45, -15];
const [ATTACK_MS, RELEASE_MS] = [20, 60];

const shareIn = (elapsedMs: number, timeConstantMs: number) => 1 - Math.exp(-elapsedMs / timeConstantMs);

export async function startLipstream({ context, node }: Feed): Promise<Listener> {
  const lips = await createLipSync({ context });
  // Like the others, it then shows a sound as soon as it can, and does not wait for slow speakers.
  lips.connect(node, { audible: false });
  const row = createRow();
  return () => writeRow(lips.sample(), row);
}

/** Follows the steps in its README, with default settings. */
export async function startHeadAudio({ context, node }: Feed): Promise<Listener> {
  const [{ HeadAudio }] = await Promise.all([
    import('@met4citizen/headaudio/dist/headaudio.min.mjs'),
    context.audioWorklet.addModule(headWorkletUrl),
  ]);
  const head = new HeadAudio(context);
  await head.loadModel(headModelUrl);
  node.connect(head);
  const weights = createRow();
  // It tops out at 0.65 or 0.75 to suit its own avatars, which would never close the lips of ours.
  head.onvalue = (name, value) => {
    weights[OCULUS_NAMES.indexOf(name)] = value / head.visemeMaxs[head.visemeNames.indexOf(name)];
  };
  return (elapsedMs) => {
    head.update(elapsedMs);
    return weights;
  };
}

/** Follows its README. It takes the element into a context of its own, so the others must listen there. */
export async function startWawa(audio: HTMLAudioElement): Promise<{ listener: Listener; feed: Feed; restart(): void }> {
  const { Lipsync } = await import('wawa-lipsync');
  const wawa = new Lipsync();
  wawa.connectAudio(audio);
  // An analyser passes sound on unchanged, so all get the same samples at the same moment.
  const { audioContext, analyser } = wawa as unknown as { audioContext: AudioContext; analyser: AnalyserNode };
  const weights = createRow();
  // It names one viseme and leaves the tween to the app.
  const listener: Listener = (elapsedMs) => {
    wawa.processAudio();
    const named = OCULUS_NAMES.indexOf(wawa.viseme);
    const share = shareIn(elapsedMs, WAWA_EASE_MS);
    for (let v = 0; v < VISEMES.length; v++) weights[v] += share * (Number(v === named) - weights[v]);
    return weights;
  };
  return { listener, feed: { context: audioContext, node: analyser }, restart: () => wawa.connectAudio(audio) };
}

export async function startLoudness({ context, node }: Feed): Promise<Listener> {
  const analyser = new AnalyserNode(context, { fftSize: 512 });
  node.connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  const weights = createRow();
  return (elapsedMs) => {
    analyser.getFloatTimeDomainData(samples);
    let energy = 0;
    for (let i = 0; i < samples.length; i++) energy += samples[i] * samples[i];
    const level = 10 * Math.log10(energy / samples.length);
    const target = Math.max(0, Math.min(1, (level - SHUT_DB) / (OPEN_DB - SHUT_DB)));
    weights[AA] += (target - weights[AA]) * shareIn(elapsedMs, target > weights[AA] ? ATTACK_MS : RELEASE_MS);
    return weights;
  };
}
