import { SAMPLES } from '../../samples/index.js';
import { byId, element } from '../../shared/dom.js';
import { guarded } from '../../shared/notice.js';
import { callStudio, IN_STUDIO } from '../../shared/studio.js';
import { EMBEDDED_VOICES, SERVER_VOICE } from '../../voice/names.js';
import type { Captions } from '../captions.js';
import type { Speech } from '../speech.js';
import type { Stage } from '../stage.js';

/** The command asks the speech server, and the line is heard on the stream. */
function postText(text: string): Promise<Response> {
  if (!text.trim()) throw new Error('Type some words to say.');
  return callStudio('say', { method: 'POST', body: text });
}

/** Samples, sound files and typed text. Returns the function that plays a file. */
export function mountSpeechPanel(stage: Stage, captions: Captions): (file: File) => Promise<void> {
  const text = byId('text', HTMLTextAreaElement);
  const form = byId('speech', HTMLFormElement);
  let loading: Promise<Speech> | undefined;
  const loadSpeech = () => {
    loading ??= import('../speech.js').then(({ Speech }) => new Speech(stage, captions));
    return loading;
  };

  const sampleButtons = SAMPLES.map((sample) => {
    const play = async () => (await loadSpeech()).playSample(sample);
    return element('button', { type: 'button', className: 'play', onclick: guarded(play) }, sample.name);
  });
  byId('samples').prepend(...sampleButtons);

  const names = Object.keys(EMBEDDED_VOICES).map((name) => new Option(name));
  byId('voice').append(...names, new Option('Speech server…', SERVER_VOICE));
  stage.store.watch((settings) => {
    byId('server').hidden = !IN_STUDIO && settings.voice.name !== SERVER_VOICE;
  });

  form.onsubmit = guarded((event) => {
    event.preventDefault();
    const words = text.value;
    return IN_STUDIO ? postText(words) : loadSpeech().then((speech) => speech.say(words));
  });
  text.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  const stopAll = guarded(() =>
    Promise.all([
      loading?.then((speech) => speech.interrupt()),
      IN_STUDIO && callStudio('interrupt', { method: 'POST' }),
    ]),
  );
  byId('interrupt').onclick = stopAll;
  addEventListener('keydown', ({ key }) => key === 'Escape' && stopAll());

  return async (file) => (await loadSpeech()).playFile(file);
}
