import { VISEMES, type Viseme } from '../../core/visemes.js';
import type { Channel, Mapping } from '../mapping.js';

/** Where a preset is looked for, and how good speech looks on a face that has all of it, from 0 to 1. */
export type Detection = Readonly<Partial<Record<'morphs' | 'live2d' | 'sprites', number>>>;

export const detections = new WeakMap<Mapping, Detection>();

export function define(
  name: string,
  detection: Detection,
  channels: readonly (string | Channel)[],
  visemes: Mapping['visemes'],
  more: Pick<Mapping, 'maxTotal' | 'articulators'> = {},
): Mapping {
  const mapping: Mapping = {
    format: 'lipstream.mapping',
    version: more.articulators ? 2 : 1,
    name,
    channels: channels.map((channel) => (typeof channel === 'string' ? { name: channel } : channel)),
    visemes,
    ...more,
  };
  detections.set(mapping, detection);
  return mapping;
}

export const spelt = (name: string, ...aliases: string[]): Channel => ({ name, aliases });

/** Rows in which each viseme sets one channel fully. */
export function oneEach(channelOf: (viseme: Viseme) => string): Mapping['visemes'] {
  return Object.fromEntries(VISEMES.map((viseme) => [viseme, { [channelOf(viseme)]: 1 }]));
}
