import * as v from 'valibot';

/** Chroma keys as OBS has them. */
export const BACKGROUNDS = { transparent: 'transparent', green: '#00ff00', blue: '#0099ff', magenta: '#ff00ff' };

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
};

const MAX_TEXT_LENGTH = 300;

const dial = (name: string, usual: number) =>
  v.optional(v.pipe(v.number(), v.minValue(RANGES[name][0]), v.maxValue(RANGES[name][1])), usual);
const text = (usual: string) => v.optional(v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH)), usual);
const color = (usual: string) => v.optional(v.pipe(v.string(), v.regex(/^#[\da-f]{6}$/i)), usual);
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
});

const SETTINGS = group({
  face: choice('cartoon', 'head', 'own'),
  /** A name, because ids differ between browser profiles. Empty for the system's default. */
  microphone: text(''),
  /** In dBFS. */
  gate: dial('gate', -100),
  intensity: dial('intensity', 1),
  smoothness: dial('smoothness', 0.5),
  motion: dial('motion', 1),
  background: choice(...(Object.keys(BACKGROUNDS) as (keyof typeof BACKGROUNDS)[])),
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
  vtube: group({ url: text('ws://localhost:8001') }),
  vmc: group({
    url: text('ws://127.0.0.1:39550'),
    rig: choice('vrm0', 'vrm1', 'perfect-sync'),
    wholeFace: v.optional(v.boolean(), false),
  }),
});

export type Settings = v.InferOutput<typeof SETTINGS>;
export type FaceName = Settings['face'];

type Group = Record<string, unknown>;

export const defaultSettings = (): Settings => v.parse(SETTINGS, {});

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
  const { face, microphone, gate, intensity, smoothness, motion, background, tuning, colors } = settings;
  const look = { tuning: { [face]: tuning[face] }, ...(face === 'cartoon' && { colors }) };
  return { face, microphone, gate, intensity, smoothness, motion, background, ...look };
}
