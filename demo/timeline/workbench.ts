import type { Pose } from 'lipstream';
import type { DecodedAudio } from 'lipstream/bake';
import { createFace2D } from 'lipstream/face';
import { createPlayer, type Player, type Track } from 'lipstream/tracks';
import { byId } from '../shared/dom.js';
import { Editor, indexAt } from './editor.js';
import { Inspector } from './inspector.js';
import { CUES_TOP, LANES_HEIGHT, paintLanes } from './lanes.js';
import { fitCanvas, poseOf } from './scope/canvas.js';
import { durationOf, wavOf } from './scope/clip.js';
import { type Drag, Scope } from './scope/scope.js';
import { Transport } from './scope/transport.js';
import { Waveform } from './waveform.js';

const PIXELS_PER_SECOND = 300;
/** How near to an edge a press must be to drag it, and how far it must move, in pixels. */
const GRIP = 5;
const SLIP = 2;

interface Project {
  readonly editor: Editor;
  readonly player: Player;
  readonly waveform: Waveform;
}

/** The face, the lanes and the cue controls. The selected cue is the one under the playhead. */
export class Workbench {
  /** Hears each pose that the face shows. */
  onPose: ((pose: Pose) => void) | undefined;
  readonly #canvas = byId('face', HTMLCanvasElement);
  readonly #face = createFace2D(this.#canvas);
  readonly #caption = byId('caption');
  readonly #scope: Scope = new Scope(byId('scope'), {
    label: 'The waveform, the words and the cues',
    height: LANES_HEIGHT,
    paint: (drawing) => {
      if (!this.#project) return;
      const { editor, waveform } = this.#project;
      const { cues, track } = editor;
      paintLanes(drawing, { waveform, cues, words: track.words, selected: this.#selected, edge: this.#draggedEdge });
    },
    press: (time, y) => this.#dragEdge(time, y) ?? this.#transport.scrub(time),
    cursorAt: (time, y) => (this.#edgeAt(time, y) ? 'col-resize' : y >= CUES_TOP ? 'pointer' : ''),
  });
  readonly #transport = new Transport(byId('transport', HTMLFieldSetElement), this.#scope, (time) => this.#show(time));
  readonly #inspector = new Inspector({
    setShape: (viseme) => this.#change((editor) => editor.setShape(this.#selected, viseme)),
    moveEdge: (edge, time) => this.#moveEdge(this.#selected + Number(edge === 'end'), time),
    selectNext: (step) => this.#select(this.#selected + step),
    pause: () => this.#transport.pause(),
    split: () =>
      this.#change((editor) => {
        const { time } = this.#transport;
        if (!editor.canSplit(time)) return;
        editor.split(time);
        this.#select(this.#selected + 1);
      }),
    restore: () => this.#change((editor) => editor.restore(this.#selected)),
    undo: () => this.#travel((editor) => editor.undo()),
    redo: () => this.#travel((editor) => editor.redo()),
  });
  /** Hears of each edit, undo and redo. */
  onEdit = () => {};
  #project: Project | undefined;
  #selected = 0;
  #draggedEdge: number | undefined;

  constructor() {
    const rest = poseOf('sil');
    fitCanvas(this.#canvas, () => this.#face.draw(this.#project?.player.sample(this.#transport.time) ?? rest));
  }

  get track(): Track | undefined {
    return this.#project?.editor.track;
  }

  open(audio: DecodedAudio, track: Track): void {
    this.#project = { editor: new Editor(track), player: createPlayer(track), waveform: new Waveform(audio) };
    this.#selected = 0;
    this.#scope.reset(durationOf(audio), PIXELS_PER_SECOND);
    this.#transport.load(wavOf(audio), durationOf(audio));
    this.#change(() => {});
  }

  /** Shows another track for the same audio, as a step that can be undone. */
  replace(track: Track): void {
    this.#change((editor) => editor.replace(track));
  }

  #change(action: (editor: Editor) => void): void {
    if (!this.#project) return;
    const { editor, player } = this.#project;
    this.#transport.pause();
    const before = editor.track;
    action(editor);
    player.track = editor.track;
    if (editor.track !== before) this.onEdit();
    this.#show(this.#transport.time, true);
  }

  /** Undoes or redoes, and goes to the cue that changed. */
  #travel(step: (editor: Editor) => void): void {
    this.#change((editor) => {
      const before = editor.cues;
      step(editor);
      const changed = editor.cues.findIndex((cue, i) => JSON.stringify(cue) !== JSON.stringify(before[i]));
      this.#select(changed);
    });
  }

  #select(index: number): void {
    const cue = this.#project?.editor.cues[index];
    if (!cue) return;
    this.#transport.pause();
    this.#transport.seek((cue.start + cue.end) / 2);
  }

  #show(time: number, changed = false): void {
    if (!this.#project) return;
    const { editor, player } = this.#project;
    const pose = player.sample(time);
    this.#face.draw(pose);
    this.onPose?.(pose);
    const word = pose.word?.text ?? '';
    if (this.#caption.textContent !== word) this.#caption.textContent = word;
    this.#inspector.allowSplit(editor.canSplit(time));
    const selected = indexAt(editor.cues, time);
    if (selected === this.#selected && !changed) return;
    this.#selected = selected;
    this.#inspector.show(editor, selected);
    this.#scope.repaint();
  }

  /** Moves the start of cue `index`, and keeps the same cue selected. */
  #moveEdge(index: number, time: number): void {
    this.#change((editor) => {
      const selected = this.#selected;
      editor.moveStart(index, time);
      this.#select(selected);
    });
  }

  /** The cue whose start is under the pointer, or 0. A narrow cue keeps its middle for selecting. */
  #edgeAt(time: number, y: number): number {
    const cues = this.#project?.editor.cues;
    if (!cues || y < CUES_TOP) return 0;
    const { view } = this.#scope;
    const index = indexAt(cues, time);
    const { start, end } = cues[index];
    const grip = Math.min((GRIP * view.span) / view.width, (end - start) / 4);
    if (time - start <= grip) return index;
    return end - time <= grip && index + 1 < cues.length ? index + 1 : 0;
  }

  #dragEdge(pressed: number, y: number): Drag | undefined {
    const index = this.#edgeAt(pressed, y);
    if (!this.#project || index === 0) return undefined;
    const { editor } = this.#project;
    const { view } = this.#scope;
    const { cues } = editor;
    this.#transport.pause();
    this.#transport.seek(pressed);
    return {
      move: (time) => {
        const slipped = this.#draggedEdge === undefined && Math.abs(view.xOf(time) - view.xOf(pressed)) < SLIP;
        if (slipped || editor.cues !== cues) return;
        this.#draggedEdge = editor.allowedStart(index, time);
        this.#scope.repaint();
      },
      end: (cancelled) => {
        const edge = this.#draggedEdge;
        this.#draggedEdge = undefined;
        if (edge === undefined || cancelled || editor.cues !== cues) this.#scope.repaint();
        else this.#moveEdge(index, edge);
      },
    };
  }
}
