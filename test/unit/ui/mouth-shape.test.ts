import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createRestFacePose } from '../../../src/core/face-pose.js';
import { PP } from '../../../src/core/visemes.js';
import { BOTTOM, SHAPE_SIZE, shapeMouth, TOP } from '../../../src/ui/mouth-shape.js';

const weights = (length) => fc.array(fc.nat(100), { minLength: length, maxLength: length });
const pose = createRestFacePose();

function gap(visemes, channels) {
  const shape = new Float32Array(SHAPE_SIZE);
  pose.visemes.set(visemes);
  pose.channels.set(channels.map((value) => value / 100));
  shapeMouth(pose.visemes, pose.channels, shape);
  return shape[BOTTOM] - shape[TOP];
}

it('shuts the lips on PP under any expression and any leftover vowel, and never crosses them', () => {
  fc.assert(
    fc.property(weights(15), weights(pose.channels.length), (others, channels) => {
      const total = others.reduce((sum, weight) => sum + weight, 1);
      const mix = (closure) => others.map((weight, v) => ((1 - closure) * weight) / total + (v === PP ? closure : 0));
      expect(gap(mix(0.8), channels)).toBeCloseTo(0, 4);
      expect(gap(mix(0), channels)).toBeGreaterThanOrEqual(0);
    }),
    { seed: 5 },
  );
});
