import { type Drawing, RULER_HEIGHT } from '../timeline/scope/scope.js';
import { CONTACT, createRow, GAP, gauge, JAW, poseOfRow, WIDTH } from './mouth.js';
import type { Panel } from './panel.js';
import { COLUMNS_PER_SECOND, TOP_HZ } from './spectrogram.js';
import type { Voice } from './voice.js';

const SPECTROGRAM_HEIGHT = 92;
const WORDS_TOP = RULER_HEIGHT + SPECTROGRAM_HEIGHT;
const LANES_TOP = WORDS_TOP + 24;
const LANE_HEIGHT = 58;
/** Under each curve, for closures and updates. */
const FOOT = 8;
const MIN_TICK_ROOM = 2.5;

/** The width swings about a line this far up the lane. */
const WIDTH_AT_REST = 0.5;
const PRESSED = 0.5;

const row = createRow();
const pose = poseOfRow(row);

export const heightOfLanes = (count: number): number => LANES_TOP + count * LANE_HEIGHT;

function paintVoice({ context, view, palette }: Drawing, { spectrogram, words }: Voice): void {
  const [left, width] = [view.start * COLUMNS_PER_SECOND, view.span * COLUMNS_PER_SECOND];
  context.drawImage(spectrogram, left, 0, width, spectrogram.height, 0, RULER_HEIGHT, view.width, SPECTROGRAM_HEIGHT);
  context.fillStyle = '#fff';
  context.fillText(`${TOP_HZ / 1000} kHz`, 6, RULER_HEIGHT + 11);
  for (const { text, start, end } of words) {
    const [x, room] = [view.xOf(start), view.xOf(end) - view.xOf(start)];
    context.fillStyle = palette.sunken;
    context.fillRect(x, WORDS_TOP + 3, room - 1, 18);
    context.fillStyle = palette.text;
    if (context.measureText(text).width < 1.5 * room) context.fillText(text, x + 2, WORDS_TOP + 13, room - 4);
  }
}

function paintCurve({ context, view, palette }: Drawing, panel: Panel, floor: number): void {
  const last = Math.floor(Math.min(view.width, view.xOf(panel.knownUntil)));
  const yOf = (value: number) => floor - (LANE_HEIGHT - FOOT - 4) * value;
  const [jaw, width] = [new Path2D(), new Path2D()];
  let pressedFrom = -1;
  context.beginPath();
  for (let x = 0; x <= last; x++) {
    panel.read(view.timeAt(x), row);
    const measures = gauge.apply(pose);
    context.lineTo(x, yOf(measures[GAP]));
    jaw.lineTo(x, yOf(measures[JAW]));
    width.lineTo(x, yOf(WIDTH_AT_REST + measures[WIDTH] / 2));
    if (measures[CONTACT] >= PRESSED && x < last) {
      if (pressedFrom < 0) pressedFrom = x;
    } else if (pressedFrom >= 0) {
      context.fillRect(pressedFrom, floor - 3, x - pressedFrom, 7);
      pressedFrom = -1;
    }
  }
  context.stroke();
  context.lineTo(last, floor);
  context.lineTo(0, floor);
  context.globalAlpha = 0.16;
  context.fill();
  context.globalAlpha = 1;
  context.lineWidth = 1;
  context.strokeStyle = palette.text;
  context.stroke(jaw);
  context.strokeStyle = palette.muted;
  context.setLineDash([2, 3]);
  context.stroke(width);
  context.setLineDash([]);
}

function paintUpdates({ context, view, palette }: Drawing, { updates }: Panel, floor: number): void {
  if ((view.width * view.duration) / view.span / updates.length < MIN_TICK_ROOM) return;
  context.fillStyle = palette.muted;
  for (const time of updates) {
    if (time >= view.start && time <= view.end) context.fillRect(view.xOf(time) - 0.5, floor + 4, 1, FOOT - 4);
  }
}

/** The spectrogram, the words, and under them the gap, jaw and width of each mouth. */
export function paintLanes(drawing: Drawing, voice: Voice, panels: readonly Panel[]): void {
  const { context, view, palette } = drawing;
  paintVoice(drawing, voice);
  context.lineJoin = 'round';
  context.textAlign = 'right';
  panels.forEach((panel, lane) => {
    const top = LANES_TOP + lane * LANE_HEIGHT;
    const floor = top + LANE_HEIGHT - FOOT;
    context.fillStyle = palette.line;
    context.fillRect(0, top, view.width, 1);
    context.fillStyle = context.strokeStyle = getComputedStyle(panel.figure).borderTopColor;
    context.lineWidth = 1.5;
    if (panel.curve) paintCurve(drawing, panel, floor);
    paintUpdates(drawing, panel, floor);
    const label = panel.curve || !panel.note ? panel.name : `${panel.name}: ${panel.note}`;
    context.strokeStyle = palette.surface;
    context.lineWidth = 3;
    context.strokeText(label, view.width - 6, top + 11);
    context.fillStyle = palette.text;
    context.fillText(label, view.width - 6, top + 11);
  });
}
