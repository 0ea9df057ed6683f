import { azureMessages } from './azure.js';
import { cartesiaMessages } from './cartesia.js';
import { elevenLabsMessages } from './eleven-labs.js';
import { headTtsMessages } from './head-tts.js';
import { piperMessages } from './piper.js';
import type { MessageReader } from './timings.js';
import { voicevoxMessages } from './voicevox.js';

/** The services whose saved messages can be baked, by name. Polly's marks are no messages, and are read as a whole. */
export const MESSAGE_READERS: Readonly<Record<string, MessageReader>> = {
  Azure: azureMessages,
  Cartesia: cartesiaMessages,
  ElevenLabs: elevenLabsMessages,
  Piper: piperMessages,
  HeadTTS: headTtsMessages,
  VOICEVOX: voicevoxMessages,
};
