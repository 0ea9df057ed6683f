import type { Line, LipSync } from 'lipstream';
import { SAMPLES, wordsOf } from '../../samples/index.js';
import { byId, element } from '../../shared/dom.js';
import { guarded, notify } from '../../shared/notice.js';
import { callStudio, IN_STUDIO } from '../../shared/studio.js';
import type { Voice, VoiceSettings } from '../../voice/index.js';
import { EMBEDDED_VOICES, type EmbeddedVoice } from '../../voice/names.js';
import type { Captions } from '../captions.js';
import type { Stage } from '../stage.js';

const SERVER = 'server';

/** The command asks the speech server, and the line is heard on the stream. */
function postText(text: string): Promise<Response> {
  if (!text.trim()) throw new Error('Type some words to say.');
  return callStudio('say', { method: 'POST', body: text });
}

/** Samples, sound files and typed text. Returns the function that plays a file. */
export function mountSpeechPanel({ store, engine, report }: Stage, captions: Captions): (file: File) => Promise<void> {
  const text = byId('text', HTMLTextAreaElement);
  const form = byId('speech', HTMLFormElement);
  let current: Line | undefined;
  let turn = 0;
  let voice: { key: string; made: Voice } | undefined;

  function interrupt(): void {
    turn++;
    current?.cancel();
  }

  /** Plays a line in place of the one before. `name` says what it is, in the status and in messages. */
  async function perform(name: string, caption: string, prepare: () => Promise<(lips: LipSync) => Line>) {
    interrupt();
    const mine = turn;
    const [lips, open] = await Promise.all([engine, prepare()]);
    if (mine !== turn) return;
    const line = open(lips);
    current = line;
    captions.show(caption);
    const say = (status: string) => () => current === line && report({ line: status });
    say(`Loading ${name}…`)();
    line.on('start', say(`Playing ${name}.`));
    line.on('stall', say(`Waiting for more of ${name}…`));
    line.on('resume', say(`Playing ${name}.`));
    const { error } = await line.done;
    if (error) notify(`Could not play ${name}. ${error.message}`, 'error');
    if (current !== line) return;
    current = undefined;
    captions.show();
    report({ line: undefined });
  }

  function voiceSettings(): VoiceSettings {
    const { name, baseUrl, model, serverVoice } = store.settings.voice;
    if (name !== SERVER) {
      return { engine: 'embedded', voice: Object.hasOwn(EMBEDDED_VOICES, name) ? (name as EmbeddedVoice) : undefined };
    }
    const apiKey = byId('api-key', HTMLInputElement).value.trim() || undefined;
    return { engine: 'server', baseUrl: baseUrl.trim(), model, voice: serverVoice, apiKey };
  }

  async function loadVoice(): Promise<Voice> {
    const { createVoice } = await import('../../voice/index.js');
    const settings = voiceSettings();
    const key = JSON.stringify(settings);
    if (voice?.key === key) return voice.made;
    const made = createVoice(settings);
    voice?.made.dispose();
    voice = { key, made };
    return made;
  }

  const sampleButtons = SAMPLES.map((sample) => {
    const { name, url, transcript } = sample;
    const open = (lips: LipSync) => {
      const line = lips.play(url);
      line.addWords(wordsOf(sample));
      return line;
    };
    const play = () => perform(`the sample “${name}”`, transcript, async () => open);
    return element('button', { type: 'button', className: 'play', onclick: guarded(play) }, name);
  });
  byId('samples').prepend(...sampleButtons);

  const names = Object.keys(EMBEDDED_VOICES).map((name) => new Option(name));
  byId('voice').append(...names, new Option('Speech server…', SERVER));
  store.watch((settings) => {
    byId('server').hidden = !IN_STUDIO && settings.voice.name !== SERVER;
  });

  form.onsubmit = guarded((event) => {
    event.preventDefault();
    const words = text.value;
    if (IN_STUDIO) return postText(words);
    return perform('your text', words, () => loadVoice().then((made) => (lips) => made.say(lips, words)));
  });
  text.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  const stopAll = guarded(() => {
    interrupt();
    return IN_STUDIO && callStudio('interrupt', { method: 'POST' });
  });
  byId('interrupt').onclick = stopAll;
  addEventListener('keydown', ({ key }) => key === 'Escape' && stopAll());

  return (file) => perform(`“${file.name}”`, '', async () => (lips) => lips.play(file));
}
