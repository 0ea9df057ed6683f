import { EMOTIONS } from 'lipstream/face';
import * as v from 'valibot';

/** Chroma keys as OBS has them. */
export const BACKGROUNDS = { transparent: 'transparent', green: '#00ff00', blue: '#0099ff', magenta: '#ff00ff' };

/** In the order of their hotkeys, from 0. */
export const MOODS = ['neutral', ...EMOTIONS] as const;
export type Mood = (typeof MOODS)[number];

/** The presets by which a face of pictures can speak. */
export const MOUTH_SETS = ['open-closed', 'vowel-drawings', 'rhubarb', 'preston-blair', 'classic', 'oculus'] as const;
export type MouthSet = (typeof MOUTH_SETS)[number];

export const RANGES: Readonly<Record<string, readonly [number, number]>> = {
  intensity: [0, 2],
  smoothness: [0, 1],
  motion: [0, 2],
  gate: [-100, 0],
  lips: [0, 2],
  jaw: [0, 2],
  tongue: [0, 2],
  zoom: [0.2, 2],
  height: [-1, 1],
  side: [-1, 1],
  bounce: [0, 1],
  dim: [0, 1],
};

const MAX_TEXT_LENGTH = 300;

const dial = (name: string, usual: number) =>
  v.optional(v.pipe(v.number(), v.minValue(RANGES[name][0]), v.maxValue(RANGES[name][1])), usual);
const text = (usual: string) => v.optional(v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH)), usual);
const color = (usual: string) => v.optional(v.pipe(v.string(), v.regex(/^#[\da-f]{6}$/i)), usual);
const flag = (usual: boolean) => v.optional(v.boolean(), usual);
const table = <Value extends v.GenericSchema>(value: Value) => v.optional(v.record(v.string(), value), {});
/** The first choice is the default. */
const choice = <const T extends string>(...choices: T[]) => v.optional(v.picklist(choices), choices[0]);
const group = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.optional(v.object(entries), {} as v.InferInput<v.ObjectSchema<Entries, undefined>>);

const tuning = group({
  style: choice('natural', 'expressive', 'crisp'),
  lips: dial('lips', 1),
  jaw: dial('jaw', 1),
  tongue: dial('tongue', 1),
  zoom: dial('zoom', 1),
  height: dial('height', 0),
  side: dial('side', 0),
  bounce: dial('bounce', 0),
  dim: dial('dim', 0),
});

const AVATAR = group({
  name: text(''),
  /** The ids under which its files are kept, by their names. */
  files: table(v.pipe(v.string(), v.regex(/^[\da-f]{32}$/))),
  tuning,
  mouthSet: choice(...MOUTH_SETS),
  /** File names by their place on the grid. */
  pictures: table(v.string()),
  removed: flag(false),
});

const SETTINGS = group({
  face: choice('cartoon', 'head', 'own'),
  /** The id of the user's avatar that was chosen last. */
  avatar: text(''),
  avatars: table(AVATAR),
  emotion: choice(...MOODS),
  /** A name, because ids differ between browser profiles. Empty for the system's default. */
  microphone: text(''),
  /** In dBFS. */
  gate: dial('gate', -100),
  intensity: dial('intensity', 1),
  smoothness: dial('smoothness', 0.5),
  motion: dial('motion', 1),
  background: choice(...(Object.keys(BACKGROUNDS) as (keyof typeof BACKGROUNDS)[])),
  /** For the overlay of `lipstream studio`. */
  overlay: group({ listens: flag(true), captions: flag(false) }),
  /** `own` is for an avatar that is not among `avatars`, as in a file from 0.1.0. */
  tuning: group({ cartoon: tuning, head: tuning, own: tuning }),
  colors: group({
    skin: color('#f9cfae'),
    hair: color('#6a4bb0'),
    eyes: color('#1f9c95'),
    lips: color('#e0626c'),
    clothes: color('#ffbe45'),
  }),
  voice: group({
    name: text('American, high'),
    baseUrl: text('http://localhost:8880/v1'),
    model: text('tts-1'),
    serverVoice: text('alloy'),
  }),
  vtube: group({ url: text('ws://localhost:8001'), on: flag(false) }),
  vmc: group({
    url: text('ws://127.0.0.1:39550'),
    rig: choice('vrm0', 'vrm1', 'perfect-sync'),
    wholeFace: flag(false),
    on: flag(false),
  }),
});

export type Settings = v.InferOutput<typeof SETTINGS>;
export type FaceName = Settings['face'];
export type Avatar = v.InferOutput<typeof AVATAR>;
export type Tuning = Avatar['tuning'];

type Group = Record<string, unknown>;

export const defaultSettings = (): Settings => v.parse(SETTINGS, {});
export const defaultAvatar = (): Avatar => v.parse(AVATAR, {});

/** The user's avatar, while it is the face. */
export const avatarOf = ({ face, avatar, avatars }: Settings): Avatar | undefined =>
  face === 'own' && Object.hasOwn(avatars, avatar) ? avatars[avatar] : undefined;

export const tuningOf = (settings: Settings): Tuning => avatarOf(settings)?.tuning ?? settings.tuning[settings.face];

/** Takes every usable value of `given`, and names the others, which keep their defaults. */
export function repairSettings(given: Group): { settings: Settings; damaged: string[] } {
  const usable = structuredClone(given);
  const { issues = [] } = v.safeParse(SETTINGS, usable);
  for (const { path } of issues) {
    const last = path?.at(-1);
    if (last?.type === 'object') delete last.input[last.key];
  }
  return { settings: v.parse(SETTINGS, usable), damaged: issues.map((issue) => String(v.getDotPath(issue))) };
}

/** What an overlay needs. The addresses of servers and apps stay out of it. */
export function overlaySettings(settings: Settings): Group {
  const { face, microphone, gate, intensity, smoothness, motion, background, colors, avatar } = settings;
  const own = avatarOf(settings);
  const look = own
    ? { avatar, avatars: { [avatar]: own } }
    : { tuning: { [face]: tuningOf(settings) }, ...(face === 'cartoon' && { colors }) };
  return { face, microphone, gate, intensity, smoothness, motion, background, ...look };
}
