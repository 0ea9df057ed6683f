// The media half of a LiveKit server. Node has no WebRTC, so it lives in the page.
import { createSpeaker, describeLocal, onlyLoopback } from './room.js';

export const server = { voices: {}, peers: [] };

/** Starts a connection that carries one track for each of `streamIds`, and returns its offer. */
export async function offerTracks(streamIds) {
  for (const peer of server.peers) peer.close();
  server.peers = [new RTCPeerConnection(), new RTCPeerConnection()];
  const [subscriber] = server.peers;
  server.channel = subscriber.createDataChannel('_reliable');
  const names = [];
  for (const id of streamIds) {
    server.voices[id] ??= await createSpeaker();
    const { stream } = server.voices[id];
    subscriber.addTransceiver(stream.getTracks()[0], { direction: 'sendonly', streams: [stream] });
    names.push([stream.id, id]);
  }
  // A stream's id tells the client whose track it is.
  return names.reduce((sdp, [own, id]) => sdp.replaceAll(own, id), await describeLocal(subscriber));
}

export const takeAnswer = (sdp) => server.peers[0].setRemoteDescription({ type: 'answer', sdp: onlyLoopback(sdp) });

export async function answerPublisher(sdp) {
  await server.peers[1].setRemoteDescription({ type: 'offer', sdp: onlyLoopback(sdp) });
  return describeLocal(server.peers[1]);
}
