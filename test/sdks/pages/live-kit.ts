import { liveKitAgent } from 'lipstream/agents';
import { Room } from 'livekit-client';
import { lips, options } from './room.js';

export * from './live-kit-peer.js';
export * from './room.js';

export const app = { room: new Room() };

export async function join(url, more) {
  app.link = liveKitAgent(lips, app.room, { ...options, play: true, ...more });
  await app.room.connect(url, 'token', { rtcConfig: { iceServers: [] } });
}
