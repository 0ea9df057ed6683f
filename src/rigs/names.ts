import type { Channel } from './mapping.js';

const EXPORTER_PREFIX = /^.*[.:](?=.*[^\d])/;
const STYLE_PREFIX = /^(?:vrc_)?(?:viseme_|v_|aa_vi_\d+_|ak_\d+_|[at]\d\d_(?=[a-z]{3})|.*_(?=fcl_))?/i;
const NOT_A_MOUTH = /(?:^|[^a-z])(?:eye|brow|blink|lid|look|pupil|iris|cheek|ear)[^.:]*[.:]$/i;

/** Drops case and separators, and spells out a side: `MouthSmile_L` becomes `mouthsmileleft`. */
export function fold(name: string): string {
  return name
    .toLowerCase()
    .replace(/(?<=[a-z]{3})[_. ]l$/, 'left')
    .replace(/(?<=[a-z]{3})[_. ]r$/, 'right')
    .replace(/[\s_.-]/g, '');
}

/** What a name on an avatar may stand for, from the most literal reading to the least. */
function readings(name: string): string[] {
  const prefix = EXPORTER_PREFIX.exec(name)?.[0] ?? '';
  const bare = name.slice(prefix.length);
  // "Eye.O" and "Blink.R" are not the visemes O and R.
  if (NOT_A_MOUTH.test(prefix) && bare.length <= 3) return [fold(name)];
  return [name, bare, bare.replace(STYLE_PREFIX, '')].map(fold);
}

/** Finds whole names, never parts of them: exact first, then without case, separators and known prefixes. */
export function createNameFinder(names: readonly string[]): (channel: Channel) => number {
  const levels = [new Map<string, number>(), new Map<string, number>(), new Map<string, number>()];
  names.forEach((name, index) => {
    readings(name).forEach((reading, level) => {
      if (!levels[level].has(reading)) levels[level].set(reading, index);
    });
  });
  return ({ name, aliases = [] }) => {
    if (names.includes(name)) return names.indexOf(name);
    for (const spelling of [name, ...aliases].map(fold)) {
      const level = levels.find((candidates) => candidates.has(spelling));
      if (level) return level.get(spelling) as number;
    }
    return -1;
  };
}
