import {
  type AgentLink,
  type AgentVoice,
  Attachment,
  type Emitting,
  hasMethods,
  type Sdk,
  type TrackAgentOptions,
  wrongObject,
  wrongVersion,
} from './attachment.js';

/** A `Room` of livekit-client. */
export interface LiveKitRoom {
  readonly localParticipant: object;
  readonly remoteParticipants: ReadonlyMap<string, object>;
}

export interface LiveKitAgentOptions extends TrackAgentOptions {
  /** The participant to follow. Default: the first agent that has a voice. */
  identity?: string | undefined;
}

interface Track {
  readonly mediaStreamTrack: MediaStreamTrack;
  attach(): HTMLMediaElement;
  detach(element: HTMLMediaElement): unknown;
}

interface Participant {
  readonly identity: string;
  readonly isAgent: boolean;
  readonly audioTrackPublications: ReadonlyMap<string, { track?: Track; source: string; trackName: string }>;
}

export interface Room extends Emitting {
  readonly localParticipant: Participant;
  readonly remoteParticipants: ReadonlyMap<string, Participant>;
}

const SDK: Sdk = { takes: 'a Room of livekit-client', tested: 'livekit-client 2.25' };
const CHANGES = ['trackSubscribed', 'trackUnsubscribed', 'participantDisconnected', 'reconnected', 'disconnected'];

/** An agent may publish office noise or music beside its voice. */
function voiceOf({ audioTrackPublications }: Participant): Track | undefined {
  const live = [...audioTrackPublications.values()].filter(
    ({ track, source, trackName }) => track && trackName !== 'background_audio' && source !== 'screen_share_audio',
  );
  return (live.find(({ source }) => source === 'microphone') ?? live[0])?.track;
}

export function followRoom(link: Attachment, room: Room, isAgent: (who: Participant) => boolean, play = false): void {
  function follow(): void {
    const track = [...room.remoteParticipants.values()].filter(isAgent).map(voiceOf).find(Boolean);
    const attach = (voice: Track) => () => {
      const element = voice.attach();
      return () => void voice.detach(element);
    };
    link.listenTo(track?.mediaStreamTrack, play && track ? attach(track) : undefined);
  }
  // The room tells of a lost track before it forgets it.
  for (const event of CHANGES) link.on(room, event, () => queueMicrotask(() => link.guard(follow)));
  link.on(room, 'activeSpeakersChanged', (speakers: Participant[]) => link.turns.user(!speakers.every(isAgent)));
  link.on(room, 'participantAttributesChanged', (changed: Record<string, string>, who: Participant) => {
    const state = isAgent(who) ? changed['lk.agent.state'] : undefined;
    if (state === 'listening' && link.state === 'listening') link.cutOff();
    if (state !== 'thinking') return;
    link.turns.user(false);
    link.turns.think();
  });
  link.on(room, 'disconnected', () => link.turns.rest());
  follow();
}

/** Gives a face to the agent in a LiveKit room, before or after it connects. */
export function liveKitAgent(lips: AgentVoice, room: LiveKitRoom, options: LiveKitAgentOptions = {}): AgentLink {
  if (!hasMethods(room, 'on', 'off') || !room.localParticipant) throw wrongObject(SDK, room);
  if (!room.remoteParticipants || !('isAgent' in room.localParticipant)) {
    throw wrongVersion(SDK, 'does not say which participants are agents');
  }
  const { identity, play } = options;
  // A room may hold several agents, each with a link of its own.
  const link = new Attachment(lips, undefined, options);
  followRoom(link, room as Room, (who) => (identity === undefined ? who.isAgent : who.identity === identity), play);
  return link;
}
