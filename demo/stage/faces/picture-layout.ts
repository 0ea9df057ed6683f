import { VISEMES, type Viseme } from 'lipstream';
import { presets } from 'lipstream/rigs';
import type { Avatar, Mood, MouthSet } from '../setup/settings.js';

/** Which picture goes where. Each set of mouths has places of its own, so trying another loses nothing. */
export type Layout = Pick<Avatar, 'mouthSet' | 'pictures'>;

export const MAX_PICTURES = 64;

export const placeOf = (set: MouthSet, mood: Mood, shape: string, blinking = false): string =>
  `${set}/${mood}/${shape}${blinking ? '/blink' : ''}`;

/** The picture that lies under mouths drawn by themselves. */
export const bodyPlaceOf = (mood: Mood, blinking = false): string => `body/${mood}${blinking ? '/blink' : ''}`;

export function shapeFor(set: MouthSet, viseme: Viseme): string {
  const { visemes, channels } = presets[set];
  return Object.keys(visemes[viseme] ?? {})[0] ?? channels[0].name;
}

/** The shapes of a set, the resting one first. */
export const shapesOf = (set: MouthSet): string[] => [
  ...new Set([...VISEMES.map((viseme) => shapeFor(set, viseme)), ...presets[set].channels.map(({ name }) => name)]),
];
