import { LipSyncError, messageOf, quote } from '../../core/errors.js';
import { VISEMES, type Viseme, visemeNamed } from '../../core/visemes.js';
import { isBytes } from '../../io/bytes.js';
import { parseJson } from '../../io/json.js';
import { JsonNode } from '../../io/json-node.js';
import { decodeText } from '../../io/text.js';

const MAX_LENGTH = 1 << 20;
const MAX_ITEMS = 1024;

/** Opens a mapping or a tuning: JSON as text or bytes, or an object already parsed. */
export function openDocument(source: unknown, kind: 'mapping' | 'tuning'): JsonNode {
  let value = source;
  if (typeof source === 'string' || isBytes(source)) {
    if ((typeof source === 'string' ? source.length : source.byteLength) > MAX_LENGTH) {
      throw new LipSyncError('limit-exceeded', `A ${kind} is at most 1 MiB. Check that this is the right file.`);
    }
    try {
      // No other encoding is guessed at: garbled names would silently match nothing.
      value = parseJson(decodeText(source, 'the text').trim());
    } catch (cause) {
      const message = `The ${kind} is not JSON (${messageOf(cause)}). Pass the whole contents of the file.`;
      throw new LipSyncError('invalid-mapping', message, { cause });
    }
  }
  return new JsonNode(value, (cause, _, code = 'invalid-mapping') => {
    throw new LipSyncError(code, `In the ${kind}, ${cause}`);
  });
}

export const nameOf = (node: JsonNode): string => (node.text().trim() ? node.text() : node.refuse('a name'));

export function itemsOf(node: JsonNode, least = 0): JsonNode[] {
  const { length } = node.list();
  return length >= least && length <= MAX_ITEMS
    ? [...node.items()]
    : node.refuse(`a list of ${least} to ${MAX_ITEMS} items`);
}

/** The entries of an object keyed by viseme. */
export function byViseme(node: JsonNode): [Viseme, JsonNode][] {
  return node.entries().map(([key, entry]) => {
    const meant = visemeNamed(key);
    if (meant === key) return [meant, entry];
    const cure = meant ? `Write "${meant}".` : `Use one of ${VISEMES.join(' ')}.`;
    return node.fail(`${node.place} has the unknown viseme ${quote(key)}. ${cure}`);
  });
}
