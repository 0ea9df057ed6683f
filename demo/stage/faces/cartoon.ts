import { createFace2D } from 'lipstream/face';
import { MOODS } from '../setup/settings.js';
import type { View } from './view.js';

export function createCartoon(): View {
  const canvas = document.createElement('canvas');
  const face = createFace2D(canvas);
  return {
    kind: 'cartoon',
    element: canvas,
    notes: [],
    moods: MOODS,
    configure({ colors }, width, height) {
      face.setColors(colors);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    },
    draw: (pose) => face.draw(pose),
    dispose() {},
  };
}
