import { checkOneOf, checkRange } from '../core/checks.js';
import type { Tier } from '../core/tiers.js';
import { TIERS } from '../core/tiers.js';

/** In your scene's own unit. */
export interface TierDistances {
  /** Beyond this, only the mouth moves. Default 5. */
  mouth?: number | undefined;
  /** Beyond this, only the jaw. Default 15, or three times `mouth`. */
  jaw?: number | undefined;
  /** How far past a border a character must go to switch, as a share of the distance, 0 to 0.5. Default 0.1. */
  hysteresis?: number | undefined;
}

const DEFAULTS: TierDistances = {};

/** The tier for a character at `distance` that now has the tier `current`. One that hovers at a border keeps its tier. */
export function tierAt(distance: number, current: Tier, distances: TierDistances = DEFAULTS): Tier {
  const mouth = checkRange('mouth', distances.mouth ?? 5, 0, Number.POSITIVE_INFINITY);
  const jaw = checkRange('jaw', distances.jaw ?? 3 * mouth, mouth, Number.POSITIVE_INFINITY);
  const margin = checkRange('hysteresis', distances.hysteresis ?? 0.1, 0, 0.5);
  if (!(distance >= 0)) checkRange('distance', distance, 0, Number.POSITIVE_INFINITY);
  checkOneOf('The current tier', current, TIERS);
  if (distance > jaw * (current === 'jaw' ? 1 - margin : 1 + margin)) return 'jaw';
  return distance > mouth * (current === 'full' ? 1 + margin : 1 - margin) ? 'mouth' : 'full';
}
