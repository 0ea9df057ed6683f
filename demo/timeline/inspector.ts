import { VISEMES, type Viseme } from 'lipstream';
import { createFace2D } from 'lipstream/face';
import { byId, element } from '../shared/dom.js';
import type { Editor } from './editor.js';
import { fitCanvas, poseOf } from './scope/canvas.js';
import { isTyping } from './scope/transport.js';

export interface CueActions {
  setShape(viseme: Viseme): void;
  moveEdge(edge: 'start' | 'end', time: number): void;
  selectNext(step: number): void;
  pause(): void;
  split(): void;
  restore(): void;
  undo(): void;
  redo(): void;
}

const SOUNDS: Record<Viseme, string> = {
  sil: 'rest',
  PP: 'p b m',
  FF: 'f v',
  TH: 'th',
  DD: 't d l',
  kk: 'k g',
  CH: 'ch j sh',
  SS: 's z',
  nn: 'n ng',
  RR: 'r',
  aa: 'car',
  E: 'bed',
  I: 'see',
  O: 'go',
  U: 'too',
};

function shapeButton(viseme: Viseme, onclick: () => void): HTMLButtonElement {
  const canvas = element('canvas');
  const face = createFace2D(canvas);
  fitCanvas(canvas, () => face.draw(poseOf(viseme)));
  return element(
    'button',
    { type: 'button', onclick },
    element('span', { className: 'portrait', ariaHidden: 'true' }, canvas),
    element('b', {}, viseme),
    ' ',
    element('span', { className: 'hint' }, SOUNDS[viseme]),
  );
}

/** Not `disabled`, which would drop the keyboard's focus when the last step is undone. */
function setAvailable(id: string, available: boolean): void {
  byId(id).ariaDisabled = `${!available}`;
}

/** The controls for the selected cue. */
export class Inspector {
  readonly #shapes: HTMLButtonElement[];
  readonly #start = byId('cue-start', HTMLInputElement);
  readonly #end = byId('cue-end', HTMLInputElement);
  readonly #split = byId('split');

  constructor(actions: CueActions) {
    this.#shapes = VISEMES.map((viseme) => shapeButton(viseme, () => actions.setShape(viseme)));
    byId('shapes').append(...this.#shapes);
    this.#start.onchange = () => actions.moveEdge('start', this.#start.valueAsNumber);
    this.#end.onchange = () => actions.moveEdge('end', this.#end.valueAsNumber);
    // Playback or a press on the lanes would select another cue, and wipe what was typed before it counts.
    for (const field of [this.#start, this.#end]) {
      field.onfocus = actions.pause;
      addEventListener('pointerdown', ({ target }) => target !== field && field.blur(), { capture: true });
    }
    byId('previous-cue').onclick = () => actions.selectNext(-1);
    byId('next-cue').onclick = () => actions.selectNext(1);
    for (const name of ['split', 'restore', 'undo', 'redo'] as const) byId(name).onclick = actions[name];

    addEventListener('keydown', (event) => {
      // In the two time fields, undo means the edit that they made.
      const inTimes = event.target === this.#start || event.target === this.#end;
      const command = (event.ctrlKey || event.metaKey) && !event.altKey;
      if (isTyping(event) && !(inTimes && command)) return;
      const key = event.key.toLowerCase();
      if (command && key === 'z' && !event.shiftKey) actions.undo();
      else if (command && (key === 'z' || key === 'y')) actions.redo();
      else if (event.metaKey || event.ctrlKey) return;
      else if (key === ',' || key === '.') actions.selectNext(key === ',' ? -1 : 1);
      else if (key === 'delete' || key === 'backspace') actions.restore();
      else return;
      event.preventDefault();
    });
  }

  show(editor: Editor, selected: number): void {
    const { cues } = editor;
    const { start, end, viseme, edited } = cues[selected];
    byId('cue').textContent = `${viseme}, cue ${selected + 1} of ${cues.length}${edited ? ', set by hand' : ''}`;
    for (const [i, button] of this.#shapes.entries()) button.ariaPressed = `${VISEMES[i] === viseme}`;
    Object.assign(this.#start, { value: start.toFixed(3), readOnly: selected === 0 });
    Object.assign(this.#end, { value: end.toFixed(3), readOnly: selected === cues.length - 1 });
    setAvailable('previous-cue', selected > 0);
    setAvailable('next-cue', selected < cues.length - 1);
    setAvailable('restore', edited);
    setAvailable('undo', editor.canUndo);
    setAvailable('redo', editor.canRedo);
  }

  allowSplit(allowed: boolean): void {
    this.#split.ariaDisabled = allowed ? 'false' : 'true';
  }
}
