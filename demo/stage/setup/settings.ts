import type { Style } from 'lipstream';

const tuning = () => ({ style: 'natural' as Style, lips: 1, jaw: 1, tongue: 1, zoom: 1, height: 0 });

/** Chroma keys as OBS has them. */
export const BACKGROUNDS = { transparent: 'transparent', green: '#00ff00', blue: '#0099ff', magenta: '#ff00ff' };

const CHOICES = {
  face: ['cartoon', 'head', 'own'],
  style: ['natural', 'expressive', 'crisp'],
  background: Object.keys(BACKGROUNDS),
  rig: ['vrm0', 'vrm1', 'perfect-sync'],
} as const;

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

export const defaultSettings = () => ({
  face: 'cartoon' as (typeof CHOICES.face)[number],
  /** A name, because ids differ between browser profiles. Empty for the system's default. */
  microphone: '',
  /** In dBFS. */
  gate: -100,
  intensity: 1,
  smoothness: 0.5,
  motion: 1,
  background: 'transparent' as keyof typeof BACKGROUNDS,
  tuning: { cartoon: tuning(), head: tuning(), own: tuning() },
  colors: { skin: '#f9cfae', hair: '#6a4bb0', eyes: '#1f9c95', lips: '#e0626c', clothes: '#ffbe45' },
  voice: { name: 'American, high', baseUrl: 'http://localhost:8880/v1', model: 'tts-1', serverVoice: 'alloy' },
  vtube: { url: 'ws://localhost:8001' },
  vmc: { url: 'ws://127.0.0.1:39550', rig: 'vrm0' as (typeof CHOICES.rig)[number], wholeFace: false },
});

export type Settings = ReturnType<typeof defaultSettings>;
export type FaceName = Settings['face'];

type Group = Record<string, unknown>;

export const isGroup = (value: unknown): value is Group =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function fits(key: string, value: unknown, usual: unknown): boolean {
  if (typeof value !== typeof usual) return false;
  if (typeof value === 'number') return value >= RANGES[key][0] && value <= RANGES[key][1];
  if (typeof value !== 'string') return true;
  if (key in CHOICES) return (CHOICES[key as keyof typeof CHOICES] as readonly string[]).includes(value);
  return (usual as string).startsWith('#') ? /^#[\da-f]{6}$/i.test(value) : value.length <= MAX_TEXT_LENGTH;
}

/** Takes every usable value of `given`, and names the others, which keep their defaults. */
export function repairSettings(given: Group): { settings: Settings; damaged: string[] } {
  const settings = defaultSettings();
  const damaged: string[] = [];
  const copy = (from: Group, to: Group, path: string) => {
    for (const [key, usual] of Object.entries(to)) {
      const value = from[key];
      if (value === undefined) continue;
      if (isGroup(usual) && isGroup(value)) copy(value, usual, `${path}${key}.`);
      else if (!isGroup(usual) && fits(key, value, usual)) to[key] = value;
      else damaged.push(path + key);
    }
  };
  copy(given, settings, '');
  return { settings, damaged };
}

/** What an overlay needs. The addresses of servers and apps stay out of it. */
export function overlaySettings(settings: Settings): Group {
  const { face, microphone, gate, intensity, smoothness, motion, background, tuning, colors } = settings;
  const look = { tuning: { [face]: tuning[face] }, ...(face === 'cartoon' && { colors }) };
  return { face, microphone, gate, intensity, smoothness, motion, background, ...look };
}
