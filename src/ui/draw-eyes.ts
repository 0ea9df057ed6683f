import { CHANNEL, type FacePose, FULL_GAZE } from '../core/face-pose.js';
import { type Context2D, DEEP_SHADE, INK, type Palette, SHADE, SHINE, WHITE } from './colors.js';

const SPACING = 53;
const HALF_WIDTH = 26;
const TURN = 2 * Math.PI;

// One eye is drawn with +x pointing away from the nose, and mirrored for the other.
const lids = { top: 0.5, bottom: 0.5, slant: 0.5 };

function traceUpperLid(context: Context2D): void {
  context.beginPath();
  context.moveTo(-HALF_WIDTH, 7);
  context.bezierCurveTo(-HALF_WIDTH + 1, lids.top + lids.slant, HALF_WIDTH - 2, lids.top - lids.slant, HALF_WIDTH, 4);
}

function drawIris(context: Context2D, pose: FacePose, side: number, palette: Palette): void {
  const mirror = 1 - 2 * side;
  const size = 1 - 0.14 * pose.channels[CHANNEL.eyeWideLeft + side];
  context.translate((mirror * 20 * pose.gaze.yaw) / FULL_GAZE - 2, (-16 * pose.gaze.pitch) / FULL_GAZE - 1);
  // Mirrored back, so that both eyes catch the light on one side.
  context.scale(mirror * size, size);
  context.fillStyle = palette.eyes;
  context.lineWidth = 2;
  context.beginPath();
  context.ellipse(0, 0, 18, 21, 0, 0, TURN);
  context.fill();
  context.stroke();
  context.fillStyle = DEEP_SHADE;
  context.beginPath();
  context.ellipse(0, -5, 17, 16, 0, 0, TURN);
  context.fill();
  context.fillStyle = SHINE;
  context.beginPath();
  context.ellipse(0, 13, 10, 5, 0, 0, TURN);
  context.fill();
  context.fillStyle = INK;
  context.beginPath();
  context.ellipse(0, -1, 10, 12, 0, 0, TURN);
  context.fill();
  context.fillStyle = WHITE;
  context.beginPath();
  context.arc(-7, -8, 5.8, 0, TURN);
  context.fill();
  context.beginPath();
  context.arc(7.5, 7, 2.6, 0, TURN);
  context.fill();
}

/** `side` is 0 for the character's left and 1 for the right. */
export function drawEye(context: Context2D, pose: FacePose, side: number, palette: Palette): void {
  const { channels } = pose;
  const blink = channels[CHANNEL.eyeBlinkLeft + side];
  const wide = channels[CHANNEL.eyeWideLeft + side];
  const cheek = channels[CHANNEL.cheekSquintLeft + side];
  const down = channels[CHANNEL.browDownLeft + side];
  const worry = Math.max(0, channels[CHANNEL.browInnerUp] - channels[CHANNEL.browOuterUpLeft + side]);
  // Happy eyes shut in an arch, and other eyes in a dip.
  const shut = 19 - 52 * Math.min(0.6, cheek);
  const top = -35 - 8 * wide + 12 * down;
  const bottom = 29 + 4 * wide - 14 * channels[CHANNEL.eyeSquintLeft + side] - 17 * cheek;
  lids.top = top + (shut - top) * blink;
  lids.bottom = bottom + (shut - bottom) * blink;
  lids.slant = (16 * down - 12 * worry) * (1 - blink);

  context.save();
  context.scale(1 - 2 * side, 1);
  context.translate(SPACING, 0);
  context.strokeStyle = INK;
  if (blink < 0.97) {
    context.save();
    traceUpperLid(context);
    context.bezierCurveTo(HALF_WIDTH - 2, lids.bottom, -HALF_WIDTH + 1, lids.bottom, -HALF_WIDTH, 7);
    context.fillStyle = WHITE;
    context.fill();
    context.strokeStyle = SHADE;
    context.lineWidth = 4;
    context.stroke();
    context.strokeStyle = INK;
    context.clip();
    context.save();
    drawIris(context, pose, side, palette);
    context.restore();
    traceUpperLid(context);
    context.strokeStyle = SHADE;
    context.lineWidth = 14;
    context.stroke();
    context.restore();
  }
  traceUpperLid(context);
  context.moveTo(HALF_WIDTH - 3, 3 + 0.3 * lids.top);
  context.quadraticCurveTo(HALF_WIDTH + 2, 4 + 0.32 * lids.top, HALF_WIDTH + 6, 0.32 * lids.top);
  context.lineWidth = 5;
  context.stroke();
  context.restore();
}

export function drawBrow(context: Context2D, { channels }: FacePose, side: number): void {
  const down = channels[CHANNEL.browDownLeft + side];
  const outerUp = channels[CHANNEL.browOuterUpLeft + side];
  const dip = 2 * channels[CHANNEL.eyeBlinkLeft + side];
  const inner = -43 - 15 * channels[CHANNEL.browInnerUp] + 18 * down + dip;
  const outer = -40 - 14 * outerUp - 2 * down + dip;
  const middle = (inner + outer) / 2 - 10 - 4 * outerUp + 8 * down + 0.5 * Math.max(0, outer - inner - 3);
  const mirror = 1 - 2 * side;
  context.beginPath();
  context.moveTo(mirror * (33 - 6 * down), inner);
  context.quadraticCurveTo(mirror * 54, middle, mirror * 74, outer);
  context.strokeStyle = INK;
  context.lineWidth = 5.5;
  context.stroke();
}
