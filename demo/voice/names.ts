/** The embedded voices: a name to show, and eSpeak NG's own. */
export const EMBEDDED_VOICES = {
  'American, high': 'en-us+f3',
  'American, low': 'en-us',
  'British, high': 'en+f3',
  'British, low': 'en',
} as const;

export type EmbeddedVoice = keyof typeof EMBEDDED_VOICES;

/** The choice, beside those, of a speech server. */
export const SERVER_VOICE = 'server';
