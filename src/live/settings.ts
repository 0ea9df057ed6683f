import { type BlendSettings, resolveBlend } from '../blend/options.js';
import { checkOneOf, checkRange } from '../core/checks.js';
import type { Tier } from '../core/tiers.js';
import { TIERS } from '../core/tiers.js';
import type { Seconds } from '../core/units.js';
import type { Settings } from './types.js';

export interface VoiceSettings {
  readonly blend: BlendSettings;
  readonly tier: Tier;
  readonly offset: Seconds;
}

const TIER_RATES: Readonly<Record<Tier, number>> = { full: 100, mouth: 30, jaw: 15 };

export function resolveSettings(settings: Settings, base?: VoiceSettings): VoiceSettings {
  const tier = checkOneOf('tier', settings.tier ?? base?.tier ?? 'full', TIERS);
  const updateRate = settings.updateRate ?? (tier === base?.tier ? undefined : TIER_RATES[tier]);
  const offset = checkRange('offsetMs', settings.offsetMs ?? (base?.offset ?? 0) * 1000, -200, 1000) / 1000;
  return { blend: resolveBlend({ ...settings, updateRate }, base?.blend), tier, offset };
}
