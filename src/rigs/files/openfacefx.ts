import { VISEMES, type Viseme } from '../../core/visemes.js';
import type { JsonNode } from '../../io/json-node.js';
import { ARPABET_GROUPS } from '../../phonemes/arpabet.js';
import { itemsOf, nameOf } from './document.js';

/** Where openfacefx groups phonemes otherwise than we do. Its files are written by its grouping. */
const REGROUPED: Readonly<Record<string, Viseme>> = { NG: 'kk', HH: 'kk', L: 'nn', IH: 'I', AH: 'aa' };

/** openfacefx maps phonemes. A viseme takes the row of the most typical of its phonemes that the file has. */
export function symbolsOf(viseme: Viseme): string[] {
  const ours = ARPABET_GROUPS[VISEMES.indexOf(viseme)].split(' ').filter((symbol) => !REGROUPED[symbol]);
  return [...ours, ...Object.keys(REGROUPED).filter((symbol) => REGROUPED[symbol] === viseme), viseme.toUpperCase()];
}

/** Restates an openfacefx mapping as a lipstream one, with errors in the terms of the original. */
export function fromOpenFaceFx(root: JsonNode): object {
  root.versionOf('openfacefx.mapping', 3);
  const gains = new Map<string, number>();
  const channels = itemsOf(root.get('targets'), 1).map((target) => {
    const name = nameOf(target.get('name'));
    if (target.get('link').present)
      root.fail(`${target.place} ("${name}") has a "link" function. Replace it with gain and offset.`);
    if (gains.has(name)) root.fail(`${target.place} repeats "${name}". Remove one of the two.`);
    gains.set(name, target.get('gain', 1).number(0, 4));
    const min = target.get('min', 0).number(0, 1);
    return { name, min, max: target.get('max', 1).number(min, 1), offset: target.get('offset', 0).number(-1, 1) };
  });

  const known = new Set(VISEMES.flatMap(symbolsOf));
  const rows = new Map<string, object>();
  for (const [key, row] of root.get('phonemes').entries()) {
    const symbol = key.toUpperCase().replace(/[012]$/, '');
    if (!known.has(symbol)) root.fail(`phonemes has the unknown symbol "${key}". Use ARPAbet, "sil" or viseme names.`);
    const weights = row.entries().map(([name, weight]) => {
      const gain = gains.get(name) ?? root.fail(`${row.place} sets "${name}", which is not in targets. Add it there.`);
      return [name, Math.min(4, gain * weight.number(0, 4))];
    });
    rows.set(symbol, Object.fromEntries(weights));
  }

  const chosen = VISEMES.map((viseme) => [
    viseme,
    rows.get(symbolsOf(viseme).find((symbol) => rows.has(symbol)) ?? ''),
  ]);
  const visemes = Object.fromEntries(chosen.filter(([, row]) => row));
  return { format: 'lipstream.mapping', version: 1, name: 'openfacefx', channels, visemes };
}
