import { bindSprites } from 'lipstream/sprites';
import { MOODS, MOUTH_SETS, type Mood, type MouthSet } from '../setup/settings.js';
import { bodyPlaceOf, type Layout, placeOf, shapeFor } from './picture-layout.js';

interface Meaning {
  readonly name: string;
  readonly mood: Mood;
  readonly blinking: boolean;
  readonly isBody: boolean;
  /** What is left of the name, which may say which mouth it is. */
  readonly words: string[];
}

const MOOD_WORDS: Record<Mood, RegExp> = {
  neutral: /^(neutral|normal|default)$/,
  happy: /^(happy|joy|smile|smiling)$/,
  sad: /^(sad|sorrow|cry|crying)$/,
  angry: /^(angry|anger|mad)$/,
  surprised: /^(surprised?|shock|shocked)$/,
  relaxed: /^(relaxed|calm)$/,
};

function phraseOf(fileName: string): string {
  // A second download of "open.png" is "open (1).png".
  const stem = fileName.replace(/( \(\d+\))?\.\w+$/, '').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return (stem.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? []).join(' ');
}

function meaningOf(name: string): Meaning {
  let phrase = phraseOf(name)
    .replace(/\b(not?|non) ?blink(ing)?\b/, '')
    .replace(/\b((not?|non) ?(talk|speak)(ing)?|close|shut|idle|silent|quiet|muted?)\b/g, 'closed');
  // In "closed mouth open eyes" a state comes before its part, and in "mouth closed eyes open" after it.
  const stateFirst = /\beyes?\b(?! (open|closed))|\b(open|closed) eyes? (open|closed) mouth\b/.test(phrase);
  phrase = phrase
    .replace(stateFirst ? /\b(open|closed) eyes?\b/ : /\beyes? (open|closed)\b/, (_, is) =>
      is === 'open' ? '' : 'blink',
    )
    .replace(/\b(talk|speak)(ing)?\b/g, 'open');
  const words = phrase.match(/\S+/g) ?? ([] as string[]);
  const mood = MOODS.find((one) => words.some((word) => MOOD_WORDS[one].test(word))) ?? 'neutral';
  const rest = words.filter((word) => !/^(blink(ing)?|mouth)$/.test(word) && !MOOD_WORDS[mood].test(word));
  const isBody = /^(body|base|face|head)$/.test(rest.at(-1) ?? '');
  return { name, mood, blinking: words.some((word) => /^blink(ing)?$/.test(word)), isBody, words: rest };
}

/** The set that these names belong to, and each name's shape in it. */
function recognize(names: string[]): { set: MouthSet; shapes: Map<string, string> } {
  try {
    const { rig, bound } = bindSprites(() => {}, { shapes: [...new Set(names)] }).report;
    const shapes = Object.entries(bound).flatMap(([shape, found]) => found.map((name) => [name, shape] as const));
    return { set: MOUTH_SETS.find((set) => set === rig) ?? 'open-closed', shapes: new Map(shapes) };
  } catch {
    return { set: 'open-closed', shapes: new Map() };
  }
}

/** A first guess from names such as `Kiki_happy_mouth-open_blink.png`. A picture that fits nowhere gets no place. */
export function guessLayout(fileNames: readonly string[]): Layout {
  const meanings = [...fileNames].sort().map(meaningOf);
  const mouths = meanings.filter(({ isBody }) => !isBody);
  // Such as the character's name.
  const isShared = (word: string) => !/^(open|closed)$/.test(word) && mouths.every(({ words }) => words.includes(word));
  const labels = mouths.map(({ words }) => words.filter((word) => !isShared(word)).join('_') || 'closed');
  const { set, shapes } = recognize(labels);
  const [closed, open] = [shapeFor(set, 'sil'), shapeFor(set, 'aa')];

  const pictures: Record<string, string> = {};
  const put = ({ name, mood, blinking }: Meaning, shape: string | undefined) => {
    if (shape === undefined || placeOf(set, mood, shape, blinking) in pictures) return false;
    pictures[placeOf(set, mood, shape, blinking)] = name;
    return true;
  };
  const hinted = ({ words }: Meaning) =>
    words.includes('open') ? open : words.includes('closed') ? closed : undefined;
  const unknown = mouths.filter((one, at) => !put(one, shapes.get(labels[at]))).filter((one) => !put(one, hinted(one)));
  // "kiki" is likelier to go with "kiki talk" than a stray picture is.
  const hasKin = (one: Meaning) =>
    mouths.some((other) => hinted(other) && one.words.every((word) => other.words.includes(word)));
  unknown.sort((a, b) => Number(hasKin(b)) - Number(hasKin(a)));
  for (const one of unknown) if (!hinted(one) && !put(one, closed)) put(one, open);
  for (const { name, mood, blinking, isBody } of meanings) if (isBody) pictures[bodyPlaceOf(mood, blinking)] ??= name;
  return { mouthSet: set, pictures };
}
