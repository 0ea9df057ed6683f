import { RealtimeAgent, RealtimeSession } from '@openai/agents-realtime';
import { openAiAgent } from 'lipstream/agents';
import { createSpeaker, describeLocal, lips, onlyLoopback, options } from './room.js';

export * from './room.js';

export const app = {};

export async function join(transport, url) {
  app.session ??= new RealtimeSession(new RealtimeAgent({ name: 'Test' }), { transport, tracingDisabled: true });
  app.link ??= openAiAgent(lips, app.session, options);
  await app.session.connect({ apiKey: 'ek_test', url });
}

/** The service's end of a call. Node has no WebRTC, so it lives in the page. */
export const service = { voice: await createSpeaker(), received: [] };

export async function answerCall(sdp) {
  const peer = new RTCPeerConnection();
  service.peer = peer;
  peer.ondatachannel = ({ channel }) => {
    service.send = (event) => channel.send(JSON.stringify({ event_id: 'e', ...event }));
    channel.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      service.received.push(event);
      if (event.type === 'session.update') service.send({ type: 'session.updated', session: event.session });
    };
  };
  await peer.setRemoteDescription({ type: 'offer', sdp: onlyLoopback(sdp) });
  peer.addTrack(service.voice.stream.getTracks()[0], service.voice.stream);
  return describeLocal(peer);
}
