import { SIL, VISEMES, type Viseme, visemeNamed } from '../core/visemes.js';
import { ARPABET_GROUPS } from './arpabet.js';
import type { Alphabet } from './types.js';

/** A sound with no shape of its own, or a stress mark: it shows the sound after it. */
export const AS_NEXT = -1;
/** A length mark or a diacritic: it shows the sound before it. */
export const AS_PREVIOUS = -2;

/** The shapes that a symbol passes through; `undefined` for an unknown symbol. */
type Shapes = readonly number[] | undefined;

// Each table is laid out as `ARPABET_GROUPS` is.
const ARPABET = ARPABET_GROUPS.join('|');
const POLLY = 'sil|p B|f|T|t|k|S J|s||r|a|e E|i|o O|u|@|l';
const AZURE = '0|21|18|17|19|20|16|15||5 13|1 2 9 11|4|6|3 8 10|7||14';
const IPA =
  '_^$#.,;:!?…—|pbmɓβɸʘ|fvʋɱ|θð|tdɾʈɖɗɺ|kgɡqɢxɣχcɟɠɰʁʀħʕ|ʃʒʧʤɕʑʂʐʨʥ|szʦʣ|nŋɲɳɴ|rɹɻɽɚɝɜɞ|aɑæɐɶ|eɛɪɘɤᵻ|ijɨʝ|oɔɒøœɵ|uʊwʍɥyʏʉɯᵿ|əʌ|lɫɬɮɭʎ';
const SAMPA_LETTERS = 'A{@VEIOQU3TDSZN29Y6JLRCGBH45?}178&MFWXKP:"%\'';
const SAMPA_AS_IPA = 'ɑæəʌɛɪɔɒʊɜθðʃʒŋøœʏɐɲʎʁjɣβɥɾɫʔʉɨɤɵɶɯɱʍχɬʋːˈˌʲ';

const find = (table: string, symbol: string, separator = ' ') =>
  table.split('|').findIndex((group) => group.split(separator).includes(symbol));
const named = (name: string) => VISEMES.indexOf(name as Viseme);

function fromTable(table: string, symbol: string, glide?: string | false): Shapes {
  const viseme = symbol ? find(table, symbol) : SIL;
  if (viseme < 0) return undefined;
  return glide ? [viseme, named(glide)] : [viseme];
}

function fromArpabet(symbol: string): Shapes {
  const phone = symbol.toUpperCase().replace(/[0-2]?(_[BEIS])?$/, '');
  if (/^(HH|HV|Q)$/.test(phone)) return [AS_NEXT];
  return fromTable(ARPABET, phone, /^[AEO]Y$/.test(phone) ? 'I' : /^[AO]W$/.test(phone) && 'U');
}

/** Respells the first letter of an affricate and both of a diphthong, whose shapes depend on their neighbour. */
function inContext(letter: string, before = '', after = ''): string {
  if (/^[td][ʃʒɕʑʂʐ]|^ts|^dz/.test(letter + after)) return after;
  if (letter + after === 'əʊ') return 'o';
  return letter === 'ɪ' && /[aeoɔɑ]/.test(before) ? 'i' : letter;
}

function fromIpa(symbol: string, before: string, after: string): Shapes {
  if (/^(sil|sp|pau|\||‖|)$/.test(symbol)) return [SIL];
  const plain = symbol.replace(/ç/g, 'j').replace(/[əɜ]˞/g, 'ɚ').normalize('NFD');
  const letters = [...plain.replace(/[\p{M}\p{Lm}˞˥-˩\s\d'"“”()‿-]|(?<=.)[.:]/gu, '')];
  if (!letters.length) return [/^[ˈˌ'\s"“(]+$/.test(symbol) ? AS_NEXT : AS_PREVIOUS];
  const shapes = letters.map((letter, i) => {
    if ('hɦʔ'.includes(letter)) return AS_NEXT;
    const viseme = find(IPA, inContext(letter, letters[i - 1] ?? before.at(-1), letters[i + 1] ?? after[0]), '');
    return viseme < 0 ? Number.NaN : viseme;
  });
  return shapes.some(Number.isNaN) ? undefined : shapes.filter((shape, i) => shape !== shapes[i - 1]);
}

function sampaToIpa(symbol: string): string {
  const letters = [...symbol.replace(/[@3]`/g, 'ɚ').replace(/(?<=.)(_.?|[\\`=~])/g, '')];
  return letters.map((letter) => SAMPA_AS_IPA[SAMPA_LETTERS.indexOf(letter)] ?? letter).join('');
}

function fromOculus(symbol: string): Shapes {
  const viseme = VISEMES.findIndex(
    (each, id) => each === visemeNamed(symbol) || `${id}` === symbol.replace(/^viseme_/i, ''),
  );
  return viseme < 0 ? undefined : [viseme];
}

/** For each alphabet, the shapes of a symbol that stands between two others. */
export const ALPHABETS: Record<Alphabet, (symbol: string, before: string, after: string) => Shapes> = {
  arpabet: fromArpabet,
  ipa: fromIpa,
  sampa: (symbol, before, after) => fromIpa(sampaToIpa(symbol), sampaToIpa(before), sampaToIpa(after)),
  oculus: fromOculus,
  azure: (id) => (id === '12' ? [AS_NEXT] : fromTable(AZURE, id, id === '9' ? 'U' : /^1[01]$/.test(id) && 'I')),
  polly: (symbol) => fromTable(POLLY, symbol),
};
