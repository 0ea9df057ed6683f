import { checkOneOf, checkRange } from '../core/checks.js';
import { optionError } from '../core/errors.js';
import { FACE_LAYERS, type FaceLayer } from '../core/face-pose.js';
import type { Tier } from '../core/tiers.js';
import { TIERS } from '../core/tiers.js';

export interface FaceSettings {
  /** Below `full`, every layer fades out and only speech is left. Default `full`. */
  tier?: Tier | undefined;
  /** Layers that something else owns, such as face tracking. Default none. */
  mask?: readonly FaceLayer[] | undefined;
  /** The size of eye darts and of idle motion of the brows and head, 0 to 2. Default 1. */
  idle?: number | undefined;
  /** The size of nods, and of brow lifts on stressed speech, 0 to 2. Default 1. */
  emphasis?: number | undefined;
}

export type ResolvedSettings = { readonly [K in keyof FaceSettings]-?: NonNullable<FaceSettings[K]> };

const DEFAULTS: ResolvedSettings = { tier: 'full', mask: [], idle: 1, emphasis: 1 };

export function resolveSettings(settings: FaceSettings, base = DEFAULTS): ResolvedSettings {
  const mask = settings.mask ?? base.mask;
  if (!Array.isArray(mask)) {
    throw optionError(`mask must be an array of layers, such as ['blink', 'gaze'].`);
  }
  return {
    tier: checkOneOf('tier', settings.tier ?? base.tier, TIERS),
    mask: mask.map((layer) => checkOneOf('A layer in mask', layer, FACE_LAYERS)),
    idle: checkRange('idle', settings.idle ?? base.idle, 0, 2),
    emphasis: checkRange('emphasis', settings.emphasis ?? base.emphasis, 0, 2),
  };
}
