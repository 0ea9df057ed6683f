import { ARTICULATORS, type Articulator } from '../articulators.js';
import { checkOneOf } from '../checks.js';
import { DocumentReader, type Fields } from './document.js';
import type { Channel, Mapping, Weights } from './mapping.js';
import { fromOpenFaceFx } from './openfacefx.js';
import { type PresetName, presets } from './presets/index.js';

export const MAX_VALUE = 1000;
/** How far past a channel's range a weight may aim. Percentages fall outside. */
const HEADROOM = 4;

const read: DocumentReader = new DocumentReader('mapping');

function readChannel(value: unknown, path: string): Channel {
  const fields = read.object(path, value, ['name', 'aliases', 'min', 'max', 'offset', 'undoes']);
  const min = read.optional(`${path}.min`, fields.min, -MAX_VALUE, MAX_VALUE) ?? 0;
  return {
    name: read.name(`${path}.name`, fields.name),
    aliases: read
      .list(`${path}.aliases`, fields.aliases ?? [])
      .map((alias, index) => read.name(`${path}.aliases[${index}]`, alias)),
    min,
    max: read.number(`${path}.max`, fields.max ?? 1, min, MAX_VALUE),
    offset: read.number(`${path}.offset`, fields.offset ?? 0, -MAX_VALUE, MAX_VALUE),
    ...(fields.undoes === undefined ? {} : { undoes: read.name(`${path}.undoes`, fields.undoes) }),
  };
}

/** Articulators may pull against each other, so their weights are `signed`. */
function readWeights(value: unknown, path: string, channels: Map<string, Channel>, signed = false): Weights {
  return Object.fromEntries(
    Object.entries(read.object(path, value)).map(([name, weight]) => {
      const { min = 0, max = 1 } =
        channels.get(name) ?? read.fail(`${path} sets "${name}", which is not in channels. Add it there.`);
      const most = HEADROOM * Math.max(max, 1);
      return [name, read.number(`${path}.${name}`, weight, Math.min(HEADROOM * min, signed ? -most : 0), most)];
    }),
  );
}

function readMapping(root: Fields): Mapping {
  if (root.format !== 'lipstream.mapping') {
    read.refuse('format', '"lipstream.mapping" or "openfacefx.mapping"', root.format);
  }
  read.version(root.version, 2);
  read.object('the top level', root, ['format', 'version', 'name', 'channels', 'visemes', 'articulators', 'maxTotal']);
  const channels = new Map<string, Channel>();
  read.list('channels', root.channels, 1).forEach((value, index) => {
    const channel = readChannel(value, `channels[${index}]`);
    if (channels.has(channel.name)) read.fail(`channels[${index}] repeats "${channel.name}". Remove one of the two.`);
    channels.set(channel.name, channel);
  });
  const rows = read
    .byViseme('visemes', root.visemes ?? (root.articulators ? {} : undefined))
    .map(([viseme, row]) => [viseme, readWeights(row, `visemes.${viseme}`, channels)] as const);
  const moves = Object.entries(read.object('articulators', root.articulators ?? {}, ARTICULATORS))
    .filter(([name]) => ARTICULATORS.includes(name as Articulator))
    .map(([name, row]) => [name, readWeights(row, `articulators.${name}`, channels, true)] as const);
  for (const { name, undoes } of channels.values()) {
    if (undoes === undefined || (undoes !== name && channels.has(undoes))) continue;
    read.fail(`"${name}" undoes "${undoes}", which is not another of the channels. Add it there.`);
  }
  if (![...rows, ...moves].some(([, row]) => Object.values(row).some(Boolean))) {
    read.fail('no viseme sets a channel, so the mouth would never move. Give at least visemes.aa a weight.');
  }
  return {
    format: 'lipstream.mapping',
    version: moves.length > 0 ? 2 : (root.version as 1 | 2),
    name: read.name('name', root.name ?? 'custom'),
    channels: [...channels.values()],
    visemes: Object.fromEntries(rows),
    ...(moves.length > 0 ? { articulators: Object.fromEntries(moves) } : {}),
    maxTotal: read.optional('maxTotal', root.maxTotal, 0.01, MAX_VALUE),
  };
}

/** Reads and checks a lipstream or openfacefx mapping: JSON as text or bytes (1 MiB at most), or parsed. */
export function parseMapping(source: unknown): Mapping {
  const root = read.root(source);
  return readMapping(root.format === 'openfacefx.mapping' ? fromOpenFaceFx(root, read) : root);
}

export function resolveMapping(mapping: PresetName | Mapping): Mapping {
  if (typeof mapping !== 'string') return parseMapping(mapping);
  return presets[checkOneOf('mapping', mapping, Object.keys(presets) as PresetName[])];
}
