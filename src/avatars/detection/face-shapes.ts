import {
  CHANNEL,
  CHANNEL_LAYERS,
  EMOTIONS,
  type Emotion,
  FACE_CHANNELS,
  type FaceChannel,
  type FaceLayer,
} from '../../core/face-pose.js';
import type { Finder, Match, Part } from './detect.js';

/** One input of a control: an index into a face pose's channels followed by its emotions. */
export interface FaceTerm<P extends Part> extends Match<P> {
  readonly source: number;
  readonly weight: number;
  readonly layer: FaceLayer;
}

export const FIRST_EMOTION = FACE_CHANNELS.length;

/**
 * Names other than ARKit's, from VRM, VRChat, VRoid, Character Creator and Character Generator.
 * `%` stands for left or right, and `#` for L or R.
 */
const SIDED: Record<string, string[]> = {
  eyeBlink: ['blink%', 'Fcl_EYE_Close_#', '#eyeClose_h'],
  eyeSquint: ['#squint_h'],
  eyeWide: ['#eyeOpen_h'],
  browOuterUp: ['Brow_Raise_Outer_#', '##browUp_h'],
  browDown: ['Brow_Drop_#', '#browDown_h'],
  cheekSquint: ['Cheek_Raise_#'],
  noseSneer: ['#disgust_h'],
  mouthSmile: ['#smileClose_h'],
  mouthFrown: ['#mouthSad_h'],
};
const INNER_BROW = ['Brow_Raise_Inner_#', '#browUp_h'];

/** Shapes that move both sides at once. */
const UNSIDED: Record<string, string[]> = {
  eyeBlink: ['blink', 'eyesClosed', 'Fcl_EYE_Close', 'まばたき'],
};

const WHOLE_FACE: Record<Emotion, string[]> = {
  happy: ['joy', 'Fcl_ALL_Joy', 'にこり'],
  sad: ['sorrow', 'Fcl_ALL_Sorrow', '困る'],
  angry: ['Fcl_ALL_Angry', '怒り'],
  surprised: ['Fcl_ALL_Surprised', 'びっくり'],
  relaxed: ['fun', 'Fcl_ALL_Fun', 'なごみ'],
};

const onSide = (patterns: readonly string[], side: string) =>
  patterns.map((pattern) => pattern.replace('%', side).replaceAll('#', side[0]));

/** The controls that show a face pose's channels and emotions. */
export function findFaceTerms<P extends Part>(finders: readonly Finder<P>[]): FaceTerm<P>[] {
  const find = (name: string, aliases: readonly string[] = []) =>
    finders.map((finder) => finder({ name, aliases })).find(({ length }) => length) ?? [];
  const sidesOf = (base: string, patterns: string[] = []) =>
    ['Left', 'Right'].map((side) => find(base + side, onSide(patterns, side)));

  const termsOf = (name: FaceChannel): FaceTerm<P>[] => {
    const source = CHANNEL[name];
    const terms = (matches: Match<P>[], weight: number) =>
      matches.map((match) => ({ ...match, source, weight, layer: CHANNEL_LAYERS[source] }));
    const base = name.replace(/(Left|Right)$/, '');
    if (base === name) {
      const whole = find(name);
      return terms(whole.length > 0 || name === 'jawOpen' ? whole : sidesOf(name, INNER_BROW).flat(), 1);
    }
    const [left, right] = sidesOf(base, SIDED[base]);
    if (left.length > 0 && right.length > 0) return terms(name.endsWith('Left') ? left : right, 1);
    return terms(find(base, UNSIDED[base]), 0.5);
  };

  const parts = FACE_CHANNELS.flatMap(termsOf);
  if (parts.some(({ source }) => source === CHANNEL.mouthSmileLeft)) return parts;
  const wholes = EMOTIONS.flatMap((emotion, index) =>
    find(emotion, WHOLE_FACE[emotion]).map(
      (match): FaceTerm<P> => ({ ...match, source: FIRST_EMOTION + index, weight: 1, layer: 'emotion' }),
    ),
  );
  // The channels already contain the emotions, so a face shows one or the other.
  const keep = ({ source, layer }: FaceTerm<P>) => source <= CHANNEL.eyeBlinkRight || layer === 'gaze';
  return wholes.length > 0 ? [...parts.filter(keep), ...wholes] : parts;
}
