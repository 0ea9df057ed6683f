import { PipecatClient } from '@pipecat-ai/client-js';
import * as call from '@pipecat-ai/small-webrtc-transport';
import * as socket from '@pipecat-ai/websocket-transport';
import { pipecatAgent } from 'lipstream/agents';
import { lips, options } from './room.js';

export * from './room.js';

export const app = {};

/** The transports' default media manager would fetch a script from Daily. */
const TRANSPORTS = {
  WebRTC: (host) =>
    new call.SmallWebRTCTransport({
      webrtcRequestParams: { endpoint: `http://${host}/api/offer` },
      iceServers: [],
      mediaManager: new call.WavMediaManager(),
    }),
  WebSocket: (host) =>
    new socket.WebSocketTransport({ wsUrl: `ws://${host}/ws`, mediaManager: new socket.WavMediaManager(512, 16000) }),
};

export async function join(kind, host) {
  app.client = new PipecatClient({ transport: TRANSPORTS[kind](host), enableMic: true });
  app.link = pipecatAgent(lips, app.client, { ...options, play: true });
  await app.client.connect();
}
