import { VISEMES, type Viseme } from '../../visemes.js';
import type { Channel, Mapping } from '../mapping.js';

export function define(
  name: string,
  channels: readonly (string | Channel)[],
  visemes: Mapping['visemes'],
  more: Pick<Mapping, 'maxTotal' | 'articulators'> = {},
): Mapping {
  return {
    format: 'lipstream.mapping',
    version: more.articulators ? 2 : 1,
    name,
    channels: channels.map((channel) => (typeof channel === 'string' ? { name: channel } : channel)),
    visemes,
    ...more,
  };
}

export const spelt = (name: string, ...aliases: string[]): Channel => ({ name, aliases });

/** Rows in which each viseme sets one channel fully. */
export function oneEach(channelOf: (viseme: Viseme) => string): Mapping['visemes'] {
  return Object.fromEntries(VISEMES.map((viseme) => [viseme, { [channelOf(viseme)]: 1 }]));
}
