import { type Pose, VISEMES } from 'lipstream';
import { createFace } from 'lipstream/face';
import { createPlayer, type Track } from 'lipstream/tracks';
import { openFace } from '../../demo/stage/faces/open-face.js';
import type { View } from '../../demo/stage/faces/view.js';
import { defaultSettings } from '../../demo/stage/setup/settings.js';

export interface Strip {
  readonly avatars: readonly string[];
  readonly tracks: readonly Track[];
  readonly times: readonly number[];
}

// In pixels.
const [PORTRAIT, CELL, CAPTION] = [640, 112, 16];

const still = createFace({ idle: 0, emphasis: 0, seed: 1 });
const holding = (viseme: string): Pose => ({
  visemes: Float32Array.from(VISEMES, (name) => Number(name === viseme)),
  level: 0,
  speaking: false,
});

function draw(view: View, pose: Pose): HTMLCanvasElement {
  view.draw(still.update(pose, 0), 0);
  return view.element as HTMLCanvasElement;
}

/** The square around the pixels that change for "ah". */
function findMouth(view: View): [left: number, top: number, width: number, height: number] {
  const [shut, open] = ['sil', 'aa'].map((viseme) => {
    const context = new OffscreenCanvas(PORTRAIT, PORTRAIT).getContext('2d') as OffscreenCanvasRenderingContext2D;
    context.drawImage(draw(view, holding(viseme)), 0, 0);
    return context.getImageData(0, 0, PORTRAIT, PORTRAIT).data;
  });
  const changed = [...Array(PORTRAIT ** 2).keys()].filter((i) => Math.abs(shut[4 * i + 1] - open[4 * i + 1]) > 30);
  const xs = changed.map((i) => i % PORTRAIT).sort((a, b) => a - b);
  const at = (values: number[], share: number) => values[Math.floor(share * values.length)];
  const size = Math.max(PORTRAIT / 6, 1.9 * (at(xs, 0.95) - at(xs, 0.05)));
  return [at(xs, 0.5) - size / 2, at(changed, 0.3) / PORTRAIT - size / 2, size, size];
}

export async function drawStrip({ avatars, tracks, times }: Strip): Promise<string> {
  const sheet = document.createElement('canvas');
  Object.assign(sheet, { width: CELL * times.length, height: CAPTION + CELL * avatars.length * tracks.length });
  const context = sheet.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = 'white';
  context.fillRect(0, 0, sheet.width, sheet.height);
  context.fillStyle = 'black';
  for (const [column, time] of times.entries()) {
    const { visemes } = createPlayer(tracks[0]).sample(time);
    context.fillText(`${time.toFixed(2)} ${VISEMES[visemes.indexOf(Math.max(...visemes))]}`, column * CELL + 4, 12);
  }
  for (const [number, name] of avatars.entries()) {
    const builtIn = name === 'cartoon' || name === 'head';
    const view = await (builtIn
      ? openFace(name, [])
      : openFace('own', [new File([await (await fetch(name)).blob()], name)]));
    view.configure(defaultSettings(), PORTRAIT, PORTRAIT);
    const mouth = findMouth(view);
    for (const [style, track] of tracks.entries()) {
      const [player, top] = [createPlayer(track), CAPTION + CELL * (number * tracks.length + style)];
      for (const [column, time] of times.entries()) {
        context.drawImage(draw(view, player.sample(time)), ...mouth, column * CELL, top, CELL, CELL);
      }
    }
    view.dispose();
  }
  return sheet.toDataURL();
}
