import { Conversation } from '@elevenlabs/client';
import { elevenLabsAgent } from 'lipstream/agents';
import { lips, options } from './room.js';

export * from './live-kit-peer.js';
export * from './room.js';

export const app = { disconnects: 0 };

export async function join(settings) {
  const onDisconnect = () => app.disconnects++;
  app.conversation = await Conversation.startSession({ ...settings, useWakeLock: false, onDisconnect });
  app.link = elevenLabsAgent(lips, app.conversation, options);
}
