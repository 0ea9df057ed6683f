import { wrap } from 'comlink';
import 'lipstream/element';
import { speakKokoro } from 'lipstream/tts';

const kokoro = wrap(new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }));
const [element, form, output] = ['lip-stream', 'form', 'output'].map((name) => document.querySelector(name));
let line;

output.textContent = 'Loading the model, 92 MB the first time…';
const loaded = kokoro.load().then(
  () => Object.assign(output, { textContent: '' }),
  ({ message }) => Object.assign(output, { textContent: message }),
);

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const [lips] = await Promise.all([element.ready, loaded]);
  lips.cancel();
  element.face.state = 'thinking';
  const mine = speakKokoro(lips, kokoro, form.elements.text.value, { voice: 'af_heart' });
  line = mine;
  mine.on('start', () => Object.assign(element.face, { state: 'speaking' }));
  const { error } = await mine.done;
  if (line !== mine) return;
  element.face.state = 'idle';
  output.textContent = error?.message ?? '';
});
