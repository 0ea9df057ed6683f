import { ARTICULATOR_COUNT, CONTACT, mouthOfVisemes, OPENING } from '../../core/articulators.js';
import { checkPose, type MouthPose, ownMouth } from '../../core/pose.js';
import { ANY_FRACTION } from '../../core/units.js';
import { VISEME_COUNT } from '../../core/visemes.js';

/** Between these contacts the last of the opening goes, so that a tween or a thinned curve cannot leave a crack. */
const [TOUCHING, SHUT] = [0.6, 0.85];

/** Any pose, made safe to draw: finite, in range, and with articulators whether or not it brought its own. */
export class ShownMouth {
  readonly visemes = new Float64Array(VISEME_COUNT);
  readonly mouth = new Float64Array(ARTICULATOR_COUNT);
  /** The articulators of the visemes alone. */
  readonly plain = new Float64Array(ARTICULATOR_COUNT);
  /** How far to follow `mouth` rather than `visemes`. */
  coarticulation = ANY_FRACTION;
  /** 1 until the lips nearly touch, and 0 once they do. */
  apart = ANY_FRACTION;
  /** Whether the pose had articulators of its own. */
  articulated = false;

  read(pose: MouthPose): void {
    checkPose(pose);
    const { visemes, mouth, plain } = this;
    // Written so that NaN becomes 0.
    for (let v = 0; v < VISEME_COUNT; v++) visemes[v] = pose.visemes[v] > 0 ? Math.min(pose.visemes[v], 1) : 0;
    mouthOfVisemes(visemes, plain);
    const own = ownMouth(pose);
    this.articulated = own !== undefined;
    this.coarticulation = own ? 1 : 0;
    if (!own) {
      mouth.set(plain);
      return;
    }
    if (pose.coarticulation !== undefined && pose.coarticulation < 1) {
      this.coarticulation = Math.max(0, pose.coarticulation);
    }
    for (let a = 0; a < ARTICULATOR_COUNT; a++) mouth[a] = own[a] > 0 ? Math.min(own[a], 1) : 0;
    this.apart = Math.max(0, Math.min(1, (SHUT - mouth[CONTACT]) / (SHUT - TOUCHING)));
    mouth[OPENING] *= this.apart;
  }
}
