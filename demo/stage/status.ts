import type { Status } from 'lipstream';
import { byId, element } from '../shared/dom.js';
import type { MicrophoneState } from './microphone.js';

export interface Situation {
  /** Undefined while the engine loads. */
  engine?: Status | undefined;
  /** Why the engine did not start. */
  failure?: string | undefined;
  microphone: MicrophoneState;
  /** What a clip, the typed voice or the mouth test is doing. */
  line?: string | undefined;
  routine?: string | undefined;
  /** The same for a line from the local API. */
  posted?: string | undefined;
  intensity: number;
}

type Reading = readonly [tone: 'idle' | 'live' | 'problem', text: string];

/** Says what moves the mouth, or why nothing does. */
export function describeSituation(situation: Situation): Reading {
  const { engine, failure, microphone, posted, line = posted, routine, intensity } = situation;
  if (routine) return ['live', routine];
  if (failure) return ['problem', failure];
  if (!engine) return ['idle', 'Getting ready…'];
  if (engine === 'failed') return ['problem', 'The sound engine stopped. Reload the page.'];
  if (!line) {
    if ('problem' in microphone) return ['problem', microphone.problem];
    if (microphone.is === 'off') return ['idle', 'Ready. Start the microphone, or play a sample.'];
    if (microphone.is === 'opening') return ['idle', 'Opening the microphone. Choose Allow if the browser asks.'];
  }
  if (engine === 'context-suspended') return ['problem', 'The browser has paused the sound. Click anywhere to go on.'];
  if (intensity === 0) return ['problem', 'Intensity is at 0, so the mouth stays shut. Raise it under Fine-tune.'];
  if (line || microphone.is !== 'open') return ['live', line ?? ''];
  if (engine === 'active') return ['live', `Listening to “${microphone.name}”. The mouth moves when you speak.`];
  return ['idle', `“${microphone.name}” is silent. If you are speaking, check that it is not muted.`];
}

/** Shows a lasting problem under the face, where no folded panel hides it, until it is called with no text. */
export function showProblem(source: string, text: string | undefined): void {
  const id = `${source}-problem`;
  if (document.getElementById(id)?.textContent === text) return;
  document.getElementById(id)?.remove();
  if (text) byId('problems').append(element('p', { id, role: 'alert' }, text));
}

export type Report = (change: Partial<Situation>) => void;

export function createStatusLine(): Report {
  const output = byId('status');
  const situation: Situation = { microphone: { is: 'off' }, intensity: 1 };
  return (change) => {
    const [tone, text] = describeSituation(Object.assign(situation, change));
    output.dataset.tone = tone;
    if (output.textContent !== text) output.textContent = text;
  };
}
