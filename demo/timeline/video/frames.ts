import type { FacePose } from 'lipstream/face';
import type { RigChoice } from 'lipstream/rigs';
import { type PerformOptions, posesOf, type Track } from 'lipstream/tracks';
import { openFace } from '../../stage/faces/open-face.js';
import type { View } from '../../stage/faces/view.js';
import { defaultSettings, type FaceName } from '../../stage/setup/settings.js';

export interface Cast {
  readonly face: FaceName;
  /** The user's model or pictures, for the face `own`. */
  readonly files: readonly File[];
  readonly choice?: RigChoice;
}

export interface Look {
  readonly width: number;
  readonly height: number;
  readonly fps: number;
  /** A CSS colour, or `transparent`. */
  readonly background: string;
  readonly zoom?: number | undefined;
  readonly perform: PerformOptions;
}

/** Opens a face as the Stage frames it by default. */
export async function openView({ face, files, choice }: Cast, width: number, height: number, zoom = 1): Promise<View> {
  const view = await openFace(face, files, undefined, choice);
  const settings = { ...defaultSettings(), face };
  settings.tuning[face].zoom = zoom;
  view.configure(settings, width, height);
  return view;
}

/** A face of pictures is a stack of elements, each as large as fits, standing on the bottom edge. */
async function paint(context: CanvasRenderingContext2D, { element }: View): Promise<void> {
  if (element instanceof HTMLCanvasElement) return context.drawImage(element, 0, 0);
  const { width, height } = context.canvas;
  const shown = [...element.querySelectorAll('img')].filter(({ style }) => style.visibility !== 'hidden');
  for (const image of shown.sort((a, b) => Number(a.style.zIndex) - Number(b.style.zIndex))) {
    await image.decode();
    const scale = Math.min(width / image.naturalWidth, height / image.naturalHeight);
    const [across, down] = [image.naturalWidth * scale, image.naturalHeight * scale];
    context.drawImage(image, (width - across) / 2, height - down, across, down);
  }
}

/** Draws each frame of the track on `canvas` in turn, and yields its time. No clock is involved. */
export async function* drawFrames(
  canvas: HTMLCanvasElement,
  track: Track,
  cast: Cast,
  look: Look,
): AsyncGenerator<number> {
  const { width, height, fps, background, zoom, perform } = look;
  if (!CSS.supports('color', background))
    throw new Error(`The background “${background}” is no colour. Use one such as #00ff00.`);
  const context = Object.assign(canvas, { width, height }).getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = background;
  context.imageSmoothingQuality = 'high';
  const view = await openView(cast, width, height, zoom);
  try {
    let frame = 0;
    for (const pose of posesOf(track, { fps, perform })) {
      // The canvas of a 3D face is only readable in the turn in which it was drawn.
      view.draw(pose as FacePose, 1 / fps);
      context.clearRect(0, 0, width, height);
      context.fillRect(0, 0, width, height);
      await paint(context, view);
      yield frame++ / fps;
    }
  } finally {
    view.dispose();
  }
}
