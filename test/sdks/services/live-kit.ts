// The signalling half of a LiveKit server, written from livekit-client's source and speaking its real protocol.
import {
  DataPacket,
  LeaveRequest_Action,
  ParticipantInfo_Kind,
  ParticipantInfo_State,
  SignalRequest,
  SignalResponse,
  TrackSource,
  TrackType,
} from '@livekit/protocol';
import { startService } from '../support.js';

export const AGENT = 'PA_agent|TR_voice';
export const MUSIC = 'PA_agent|TR_music';
export const GUEST = 'PA_guest|TR_guest';

const state = ParticipantInfo_State.ACTIVE;
const track = (sid, name) => ({ sid, name, type: TrackType.AUDIO, source: TrackSource.MICROPHONE });
const guest = { sid: 'PA_guest', identity: 'guest', state, tracks: [track('TR_guest', 'microphone')] };
const agent = {
  sid: 'PA_agent',
  identity: 'agent-1',
  state,
  kind: ParticipantInfo_Kind.AGENT,
  tracks: [track('TR_music', 'background_audio'), track('TR_voice', 'roomio_audio')],
};

/** A room that holds an agent. With `crowd`, the agent plays music too, and another person is there. */
export async function startRoom(run, { crowd }) {
  const others = crowd ? [guest, agent] : [{ ...agent, tracks: agent.tracks.slice(1) }];
  const send = (name, value) => service.socket.send(new SignalResponse({ message: { case: name, value } }).toBinary());
  const leave = () => send('leave', { action: LeaveRequest_Action.RECONNECT });
  let version = 1;

  async function handle({ case: name, value }) {
    if (name === 'answer') await run((sdp) => takeAnswer(sdp), value.sdp);
    if (name === 'offer')
      send('answer', { type: 'answer', id: value.id, sdp: await run((sdp) => answerPublisher(sdp), value.sdp) });
    if (name === 'addTrack') send('trackPublished', { cid: value.cid, track: track('TR_user', value.name) });
    if (name === 'pingReq') send('pongResp', { lastPingTimestamp: value.timestamp });
  }

  const service = await startService({
    // The client tries a newer path first, and falls back to this one.
    path: /^\/rtc\?/,
    async onSocket(socket, { url }) {
      // A server that has lost the session asks a client that would resume it to start again.
      if (url.includes('reconnect=1')) return leave();
      socket.on('message', (data) => handle(SignalRequest.fromBinary(data).message));
      send('join', {
        room: { sid: 'RM_1', name: 'room' },
        participant: { sid: 'PA_user', identity: 'user', state, permission: { canPublish: true, canSubscribe: true } },
        otherParticipants: others,
        serverInfo: { version: '1.9.0', protocol: 15 },
        subscriberPrimary: true,
      });
      const sdp = await run((ids) => offerTracks(ids), crowd ? [GUEST, MUSIC, AGENT] : [AGENT]);
      send('offer', { type: 'offer', id: 1, sdp });
    },
  });

  return {
    url: `ws://${service.host}`,
    voice: (id, action) => run(([id, action]) => server.voices[id][action](), [id, action]),
    setSpeaking: (sid, active) => send('speakersChanged', { speakers: [{ sid, active, level: Number(active) }] }),
    setAgentState: (value) =>
      send('update', {
        participants: [{ ...others.at(-1), version: ++version, attributes: { 'lk.agent.state': value } }],
      }),
    sendData(message) {
      const value = { case: 'user', value: { payload: Buffer.from(JSON.stringify(message)) } };
      const bytes = [...new DataPacket({ participantIdentity: agent.identity, value }).toBinary()];
      return run((bytes) => server.channel.send(Uint8Array.from(bytes)), bytes);
    },
    async drop() {
      await run(() => server.peers.map((peer) => peer.close()));
      service.socket.terminate();
    },
  };
}
