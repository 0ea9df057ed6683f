import { createRestFacePose } from '../../../src/core/face-pose.js';
import { VISEMES } from '../../../src/core/visemes.js';

export { bindLive2D } from 'lipstream/live2d';
export { bindSprites } from 'lipstream/sprites';
export { fakeModel } from '../../unit/rigs/cubism.js';

export function poseOf(viseme, { blink = 0, sad = 0 } = {}) {
  const pose = createRestFacePose();
  pose.visemes.set(VISEMES.map((name) => Number(name === viseme)));
  pose.speaking = viseme !== 'sil';
  pose.channels.fill(blink, 0, 2);
  pose.emotions[1] = sad;
  return pose;
}
