import { ARTICULATORS, type Articulator } from '../../core/articulators.js';
import { checkOneOf } from '../../core/checks.js';
import type { JsonNode } from '../../io/json-node.js';
import type { Channel, Mapping, Weights } from '../mapping.js';
import { type PresetName, presets } from '../presets/index.js';
import { byViseme, itemsOf, nameOf, openDocument } from './document.js';
import { fromOpenFaceFx } from './openfacefx.js';

export const MAX_VALUE = 1000;
/** How far past a channel's range a weight may aim. Percentages fall outside. */
const HEADROOM = 4;

function readChannel(node: JsonNode): Channel {
  node.only(['name', 'aliases', 'min', 'max', 'offset', 'undoes']);
  const min = node.get('min', 0).number(-MAX_VALUE, MAX_VALUE);
  return {
    name: nameOf(node.get('name')),
    aliases: itemsOf(node.get('aliases', [])).map(nameOf),
    min,
    max: node.get('max', 1).number(min, MAX_VALUE),
    offset: node.get('offset', 0).number(-MAX_VALUE, MAX_VALUE),
    ...node.optional('undoes', (undone) => ({ undoes: nameOf(undone) })),
  };
}

/** Articulators may pull against each other, so their weights are `signed`. */
function readWeights(row: JsonNode, channels: Map<string, Channel>, signed = false): Weights {
  const weights = row.entries().map(([name, weight]) => {
    const { min = 0, max = 1 } =
      channels.get(name) ?? row.fail(`${row.place} sets "${name}", which is not in channels. Add it there.`);
    const most = HEADROOM * Math.max(max, 1);
    return [name, weight.number(Math.min(HEADROOM * min, signed ? -most : 0), most)];
  });
  return Object.fromEntries(weights);
}

function readMapping(root: JsonNode): Mapping {
  const version = root.versionOf('lipstream.mapping', 2) as 1 | 2;
  root.only(['format', 'version', 'name', 'channels', 'visemes', 'articulators', 'maxTotal']);
  const channels = new Map<string, Channel>();
  for (const node of itemsOf(root.get('channels'), 1)) {
    const channel = readChannel(node);
    if (channels.has(channel.name)) node.fail(`${node.place} repeats "${channel.name}". Remove one of the two.`);
    channels.set(channel.name, channel);
  }
  const rows = byViseme(root.get('visemes')).map(([viseme, row]) => [viseme, readWeights(row, channels)] as const);
  const moves = (root.optional('articulators', (node) => node.only(ARTICULATORS).entries()) ?? [])
    .filter(([name]) => ARTICULATORS.includes(name as Articulator))
    .map(([name, row]) => [name, readWeights(row, channels, true)] as const);
  for (const { name, undoes } of channels.values()) {
    if (undoes === undefined || (undoes !== name && channels.has(undoes))) continue;
    root.fail(`"${name}" undoes "${undoes}", which is not another of the channels. Add it there.`);
  }
  if (![...rows, ...moves].some(([, row]) => Object.values(row).some(Boolean))) {
    root.fail('no viseme sets a channel, so the mouth would never move. Give at least visemes.aa a weight.');
  }
  return {
    format: 'lipstream.mapping',
    version: moves.length > 0 ? 2 : version,
    name: nameOf(root.get('name', 'custom')),
    channels: [...channels.values()],
    visemes: Object.fromEntries(rows),
    ...(moves.length > 0 ? { articulators: Object.fromEntries(moves) } : {}),
    maxTotal: root.optional('maxTotal', (node) => node.number(0.01, MAX_VALUE)),
  };
}

/** Reads and checks a lipstream or openfacefx mapping: JSON as text or bytes (1 MiB at most), or parsed. */
export function parseMapping(source: unknown): Mapping {
  const root = openDocument(source, 'mapping');
  return root.get('format').value === 'openfacefx.mapping' ? parseMapping(fromOpenFaceFx(root)) : readMapping(root);
}

export function resolveMapping(mapping: PresetName | Mapping): Mapping {
  if (typeof mapping !== 'string') return parseMapping(mapping);
  return presets[checkOneOf('mapping', mapping, Object.keys(presets) as PresetName[])];
}
