// Romaji and pinyin share letters with IPA and SAMPA but not their sounds, so they are respelt in IPA.

const table = (pairs: string) => new Map(pairs.split(' ').map((pair) => pair.split(':') as [string, string]));

/** Open JTalk's phones. Capital vowels are voiceless, and `cl` is the first half of a double consonant. */
const ROMAJI = table('sh:ɕ ch:tɕ j:dʑ y:j r:ɾ u:ɯ N:ɴ cl:ʔ A:a I:i U:ɯ E:e O:o ry:ɾj');
const ROMAJI_PHONE = /^([aiueoAIUEON]|[bdghkmnprt]y?|[kg]w|[fjsvwyz]|sh|ch|ts|cl)$/;

const INITIALS = table('zh:tʂ ch:tʂ sh:ʂ r:ɻ j:tɕ q:tɕ x:ɕ z:ts c:ts y:j');
const FINALS = table(
  'a:a o:o e:ɤ i:i u:u v:y ii:ɨ iii:ɨ ir:ɨ ai:ai ei:ei ao:au ou:ou an:an en:ən ang:aŋ eng:əŋ ong:ʊŋ er:ɚ ia:ja ie:jɛ ' +
    'iao:jau iu:jou iou:jou ian:jɛn in:in iang:jaŋ ing:iŋ iong:jʊŋ io:jo ua:wa uo:wo uai:wai ui:wei uei:wei uan:wan ' +
    'un:wən uen:wən uang:waŋ ueng:wəŋ ue:ɥɛ ve:ɥɛ van:ɥɛn vn:yn',
);

function fromRomaji(symbol: string, next = ''): string | undefined {
  if (!ROMAJI_PHONE.test(symbol)) return undefined;
  return symbol === 'N' && /^[pbm]/.test(next) ? 'm' : (ROMAJI.get(symbol) ?? symbol.replace('y', 'j'));
}

/** An initial, a final or a whole syllable, with or without its tone. */
function fromPinyin(symbol: string): string | undefined {
  const bare = symbol
    .normalize('NFD')
    .replace('u\u0308', 'v')
    .replace(/[\u0300\u0301\u0304\u030c]|[0-5]$/g, '');
  const [, initial = '', final] = /^([zcs]h|[bpmfdtnlgkhjqxrzcsyw])?(.*)$/.exec(bare) ?? [];
  const ending = final ? FINALS.get(final) : '';
  return ending === undefined || !bare ? undefined : (INITIALS.get(initial) ?? initial) + ending;
}

/** The labels in IPA if they are romaji or pinyin, which takes a spelling that no other alphabet has. */
export function respellRomanised(labels: readonly string[], isPause: (label: string) => boolean): string[] | undefined {
  const spoken = labels.filter((label) => !isPause(label));
  const all = ` ${labels.join(' ')} `;
  const readings = [
    [fromRomaji, / (sh|ch|cl|pau|\wy|y [auo]) /],
    [fromPinyin, / ([zcs]h[a-z]*|[a-z]+ng|[a-z]*[aeiouv][a-z]*[1-5]) /],
  ] as const;
  const fitting = readings.find(
    ([read, telling]) => telling.test(all) && spoken.filter((label) => read(label)).length >= 0.95 * spoken.length,
  );
  return fitting && labels.map((label, i) => (isPause(label) ? label : (fitting[0](label, labels[i + 1]) ?? label)));
}
