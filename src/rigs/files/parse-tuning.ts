import type { JsonNode } from '../../io/json-node.js';
import type { ChannelTuning, Corrective, Tuning, TuningOptions } from '../mapping.js';
import { byViseme, itemsOf, nameOf, openDocument } from './document.js';
import { MAX_VALUE } from './parse-mapping.js';

const MAX_GAIN = 4;

const gainOf = (node: JsonNode) => node.number(0, MAX_GAIN);

function readChannel(node: JsonNode): ChannelTuning {
  const min = node.only(['gain', 'min', 'max']).optional('min', (least) => least.number(-MAX_VALUE, MAX_VALUE));
  const max = node.optional('max', (most) => most.number(min ?? -MAX_VALUE, MAX_VALUE));
  return { gain: node.optional('gain', gainOf), min, max };
}

function readCorrective(node: JsonNode): Corrective {
  return {
    channel: nameOf(node.only(['channel', 'when', 'weight']).get('channel')),
    when: itemsOf(node.get('when'), 1).map(nameOf),
    weight: node.optional('weight', (weight) => weight.number(-MAX_GAIN, MAX_GAIN)),
  };
}

/** Reads and checks a tuning file: JSON as text or bytes (1 MiB at most), or parsed. */
export function parseTuning(source: unknown): Tuning {
  const root = openDocument(source, 'tuning');
  root.versionOf('lipstream.tuning', 1);
  root.only(['format', 'version', 'gain', 'asymmetry', 'visemes', 'channels', 'correctives']);
  const visemes = byViseme(root.get('visemes')).map(([name, gain]) => [name, gain.present ? gainOf(gain) : undefined]);
  const channels = root.get('channels').entries();
  return {
    format: 'lipstream.tuning',
    version: 1,
    gain: root.optional('gain', gainOf),
    asymmetry: root.optional('asymmetry', (node) => node.number(-1, 1)),
    visemes: Object.fromEntries(visemes),
    channels: Object.fromEntries(channels.map(([name, node]) => [name, readChannel(node)])),
    correctives: itemsOf(root.get('correctives', [])).map(readCorrective),
  };
}

export function resolveTuning(tuning: TuningOptions = {}): Tuning {
  const root = openDocument(tuning, 'tuning');
  const given = root.entries().map(([key, { value }]) => [key, value]);
  return parseTuning({ format: 'lipstream.tuning', version: 1, ...Object.fromEntries(given) });
}
