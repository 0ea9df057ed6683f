import { optionError } from '../core/errors.js';
import { CHANNEL, createRestFacePose, type FacePose, isFacePose } from '../core/face-pose.js';
import { checkPose, type Pose } from '../core/pose.js';
import { VISEMES } from '../core/visemes.js';
import { NearestMix } from '../rigs/mixing/nearest-mix.js';
import { ShownMouth } from '../rigs/mixing/shown-mouth.js';
import { createArtwork } from './artwork.js';
import {
  type Context2D,
  DEEP_SHADE,
  type Face2DColors,
  INK,
  type Palette,
  resolveColors,
  SHADE,
  SHINE,
} from './colors.js';
import { drawBrow, drawEye } from './draw-eyes.js';
import { drawMouth } from './draw-mouth.js';
import { JAW, SHAPE_SIZE, shapeMouth } from './mouth-shape.js';

export type { Face2DColors };

export interface Face2D {
  /** Clears the canvas and draws the face, as large as fits. A plain pose moves only the mouth. */
  draw(pose: Pose | FacePose): void;
  /** Changes the colours given, from the next `draw()`. `undefined` brings a default back. */
  setColors(colors: Face2DColors): void;
}

const SIZE = 400;
/** Room for the hair when the head tips back. */
const HEADROOM = 10;
const NECK_Y = 300;
const EYES_Y = 186;
const NOSE_Y = 217;
const MOUTH_Y = 252;
const OUTLINE = 4;
const TURN = 2 * Math.PI;

class Portrait implements Face2D {
  readonly #art = createArtwork();
  readonly #mouth = new Float32Array(SHAPE_SIZE);
  readonly #shown = new ShownMouth();
  readonly #nearest = new NearestMix([...VISEMES.keys()]);
  readonly #plain = createRestFacePose();
  readonly #context: Context2D;
  #palette: Palette;

  constructor(context: Context2D, colors: Face2DColors) {
    this.#context = context;
    this.#palette = resolveColors(context, colors);
  }

  setColors(colors: Face2DColors): void {
    this.#palette = resolveColors(this.#context, colors, this.#palette);
  }

  draw(given: Pose | FacePose): void {
    checkPose(given);
    const context = this.#context;
    const pose = isFacePose(given) ? given : this.#plain;
    this.#shown.read(given);
    this.#nearest.solve(this.#shown);
    shapeMouth(this.#nearest.weights, pose.channels, this.#mouth);

    const { width, height } = context.canvas;
    const scale = Math.min(width, height) / SIZE;
    context.save();
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.translate(width / 2, height - (SIZE - HEADROOM) * scale);
    context.scale(scale, scale);
    context.lineCap = 'round';
    context.lineJoin = 'round';
    this.#drawBackHair(pose);
    this.#drawBody();
    this.#drawHead(pose);
    this.#drawFeatures(pose);
    this.#drawFringe(pose);
    context.restore();
  }

  /** Follows the head until the next `restore()`. Parts at a greater `depth`, nearer the viewer, move further. */
  #turn({ head }: FacePose, depth: number): void {
    const context = this.#context;
    context.save();
    context.translate(0, NECK_Y);
    context.rotate(head.roll);
    context.translate(head.yaw * depth, -NECK_Y - head.pitch * depth);
  }

  #paint(path: Path2D, color: string, outline = OUTLINE): void {
    this.#context.fillStyle = color;
    this.#context.fill(path);
    if (outline === 0) return;
    this.#line(path, INK, outline);
  }

  #line(path: Path2D, color: string, width: number): void {
    this.#context.strokeStyle = color;
    this.#context.lineWidth = width;
    this.#context.stroke(path);
  }

  #drawBackHair(pose: FacePose): void {
    const art = this.#art;
    const palette = this.#palette;
    this.#turn(pose, 35);
    this.#paint(art.sprout, palette.hair);
    this.#paint(art.backHair, palette.hair, 0);
    this.#paint(art.backHairShade, DEEP_SHADE, 0);
    this.#line(art.backHair, INK, OUTLINE);
    this.#context.restore();
  }

  #drawBody(): void {
    const art = this.#art;
    const palette = this.#palette;
    this.#context.save();
    this.#context.translate(0, -14);
    this.#paint(art.neck, palette.skin);
    this.#paint(art.neck, SHADE, 0);
    this.#paint(art.sweater, palette.clothes);
    this.#line(art.seams, SHADE, OUTLINE);
    this.#paint(art.collar, palette.clothes, 0);
    this.#paint(art.collar, SHINE);
    this.#context.restore();
  }

  #drawHead(pose: FacePose): void {
    const context = this.#context;
    const drop = this.#mouth[JAW];
    const cheek = 118 + 3 * pose.channels[CHANNEL.cheekSquintLeft] - 0.15 * drop;
    const chinX = 45 * pose.head.yaw;
    const chinY = 308 + drop - 25 * pose.head.pitch;
    this.#turn(pose, 60);
    context.beginPath();
    context.moveTo(-cheek, 200);
    context.bezierCurveTo(-cheek, 20, cheek, 20, cheek, 200);
    context.bezierCurveTo(cheek, 268 + 0.3 * drop, chinX + 58 - 0.5 * drop, chinY, chinX, chinY);
    context.bezierCurveTo(chinX - 58 + 0.5 * drop, chinY, -cheek, 268 + 0.3 * drop, -cheek, 200);
    context.fillStyle = this.#palette.skin;
    context.fill();
    context.strokeStyle = INK;
    context.lineWidth = OUTLINE;
    context.stroke();
    context.translate(0, 8);
    context.clip();
    this.#paint(this.#art.fringe, SHADE, 0);
    context.restore();
  }

  #drawFeatures(pose: FacePose): void {
    const context = this.#context;
    const palette = this.#palette;
    const cheek = pose.channels[CHANNEL.cheekSquintLeft];
    this.#turn(pose, 125);
    context.translate(0, EYES_Y);
    drawEye(context, pose, 0, palette);
    drawEye(context, pose, 1, palette);

    context.translate(0, NOSE_Y - EYES_Y + 8 - 7 * cheek);
    context.globalAlpha = 0.27 + 0.25 * cheek;
    context.fillStyle = palette.lips;
    context.beginPath();
    context.ellipse(-76, 7, 21, 13, 0, 0, TURN);
    context.ellipse(76, 7, 21, 13, 0, 0, TURN);
    context.fill();
    context.globalAlpha = 1;
    this.#line(this.#art.freckles, SHADE, 4);
    context.restore();

    this.#turn(pose, 150);
    context.translate(0, NOSE_Y - 6 * pose.channels[CHANNEL.noseSneerLeft]);
    this.#line(this.#art.nose, INK, 3);
    context.restore();

    this.#turn(pose, 130);
    context.translate(0, MOUTH_Y);
    drawMouth(context, this.#mouth, palette);
    context.restore();
  }

  #drawFringe(pose: FacePose): void {
    const art = this.#art;
    const context = this.#context;
    const palette = this.#palette;
    this.#turn(pose, 65);
    this.#paint(art.fringe, palette.hair, 0);
    this.#line(art.fringeEdge, INK, OUTLINE);
    this.#line(art.hairShine, SHINE, 8);
    this.#paint(art.clip, palette.clothes, 3);
    context.restore();

    // Over the hair, as cartoons have it, so that a raised brow is never lost.
    this.#turn(pose, 120);
    context.translate(0, EYES_Y);
    drawBrow(context, pose, 0);
    drawBrow(context, pose, 1);
    context.restore();
  }
}

/** A cartoon face on a transparent background. */
export function createFace2D(canvas: HTMLCanvasElement | OffscreenCanvas, colors: Face2DColors = {}): Face2D {
  const context = canvas?.getContext?.('2d') as Context2D | null | undefined;
  if (!context) {
    throw optionError('createFace2D needs a <canvas> of its own, not yet used for WebGL.');
  }
  return new Portrait(context, colors);
}
