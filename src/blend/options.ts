import { DEAD_DB, HOP_MS, LAST_DELAY, LIVE_LOOK_AHEAD } from '../analysis/evidence.js';
import { checkOneOf, checkRange } from '../core/checks.js';
import type { Decibels, Hertz, Milliseconds } from '../core/units.js';

const DIALS = ['lips', 'jaw', 'tongue'] as const;
export type Dial = (typeof DIALS)[number];

/** `natural` moves as filmed lips do, `expressive` further and faster, and `crisp` goes from whole shape to whole shape. */
export type Style = 'natural' | 'expressive' | 'crisp';

/** How each style scales the articulators' sizes and times. Rigs show `crisp` from the visemes. */
export const STYLES: Readonly<Record<Style, { jaw: number; lips: number; stretch: number }>> = {
  natural: { jaw: 1, lips: 1, stretch: 1 },
  expressive: { jaw: 1.55, lips: 1.45, stretch: 0.8 },
  crisp: { jaw: 1, lips: 1, stretch: 1 },
};

export const checkStyle = (style: unknown): Style => checkOneOf('style', style, Object.keys(STYLES) as Style[]);

export interface BlendOptions {
  /** Default `natural`. */
  style?: Style | undefined;
  /** Frames per second, 10 to 100. Each tween lasts one frame. Default 100. */
  updateRate?: Hertz | undefined;
  /** How far the mouth moves, 0 to 2. Closures stay whole at any value. Default 1. */
  intensity?: number | undefined;
  /** The same for the `jaw`, the `lips` or the `tongue` alone, 0 to 2. */
  gains?: Partial<Record<Dial, number | undefined>> | undefined;
  /** From 0 (sharp) to 1 (soft). Default 0.5. */
  smoothness?: number | undefined;
  /** Sound that stays below this level, -100 to 0 dBFS, is not speech. Lines that you `speak()` pass. Default -100. */
  gate?: Decibels | undefined;
  /** How late listening shows the mouth, 20 to 140 ms in steps of 10. More lag gives truer shapes. Default 40. */
  lagMs?: Milliseconds | undefined;
}

export interface BlendSettings {
  readonly style: Style;
  readonly updateRate: Hertz;
  readonly intensity: number;
  readonly gains: Readonly<Record<Dial, number>>;
  readonly smoothness: number;
  readonly gate: Decibels;
  readonly lagMs: Milliseconds;
}

/** The hop itself, and its tween. */
const LEAST_LAG_MS = 2 * HOP_MS;

const DEFAULTS: BlendSettings = {
  style: 'natural',
  updateRate: 100,
  intensity: 1,
  gains: { lips: 1, jaw: 1, tongue: 1 },
  smoothness: 0.5,
  gate: DEAD_DB,
  lagMs: LEAST_LAG_MS + LIVE_LOOK_AHEAD * HOP_MS,
};

/** Hops that listening waits before it shows a moment. */
export const lookAheadOf = ({ lagMs }: BlendSettings): number => Math.floor((lagMs - LEAST_LAG_MS) / HOP_MS);

export type ModeName = 'listening' | 'lookingAhead';

/** Listening blends as speaking does, once it waits this many hops. */
const LOOKS_AHEAD_FROM = 7;

export const modeAt = (lookAhead: number): ModeName => (lookAhead >= LOOKS_AHEAD_FROM ? 'lookingAhead' : 'listening');

export function resolveBlend(options: BlendOptions, base = DEFAULTS): BlendSettings {
  const gains = { ...base.gains };
  if (typeof options.gains === 'number') checkOneOf('A key of gains', options.gains, DIALS);
  for (const [name, gain] of Object.entries(options.gains ?? {})) {
    const dial = checkOneOf('A key of gains', name, DIALS);
    gains[dial] = checkRange(`gains.${name}`, gain ?? gains[dial], 0, 2);
  }
  return {
    style: checkStyle(options.style ?? base.style),
    updateRate: checkRange('updateRate', options.updateRate ?? base.updateRate, 10, 100),
    intensity: checkRange('intensity', options.intensity ?? base.intensity, 0, 2),
    smoothness: checkRange('smoothness', options.smoothness ?? base.smoothness, 0, 1),
    gate: checkRange('gate', options.gate ?? base.gate, DEAD_DB, 0),
    lagMs: checkRange('lagMs', options.lagMs ?? base.lagMs, LEAST_LAG_MS, LEAST_LAG_MS + LAST_DELAY * HOP_MS),
    gains,
  };
}
