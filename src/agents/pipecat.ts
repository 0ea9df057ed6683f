import type { Line } from '../live/speak/line-types.js';
import { attempt, openLine, providerError } from '../tts/shared.js';
import {
  type AgentLink,
  type AgentOptions,
  type AgentVoice,
  Attachment,
  type Emitting,
  hasMethods,
  remoteAudioOf,
  type Sdk,
  type TrackAgentOptions,
  wrongObject,
  wrongVersion,
} from './attachment.js';

/** A `PipecatClient` of @pipecat-ai/client-js. */
export interface PipecatSession {
  readonly transport: object;
  tracks(): { bot?: { audio?: MediaStreamTrack | undefined } | undefined };
}

interface MediaManager {
  bufferBotAudio(samples: Int16Array | ArrayBuffer): unknown;
  readonly _wavStreamPlayer?: { sampleRate: number };
}

/** Neither transport has a public way to its voice for a caller that comes late. */
interface Client extends PipecatSession, Emitting {
  readonly state: string;
  readonly transport: { pc?: RTCPeerConnection | null; _mediaManager?: MediaManager };
}

const PROVIDER = 'Pipecat';
const SDK: Sdk = {
  takes: 'a PipecatClient',
  tested: '@pipecat-ai/client-js 1.13, with small-webrtc-transport 1.10 or websocket-transport 1.7',
};
/** Audio outside a turn of the bot's gets no word of its end, so its line ends after this much quiet. */
const STRAY_MS = 300;

function playTrack(link: Attachment, track: MediaStreamTrack): () => void {
  // An element, unlike Web Audio, is heard by every browser's echo canceller.
  const element: HTMLAudioElement = Object.assign(new Audio(), { srcObject: new MediaStream([track]) });
  element.play().catch((error) => error.name === 'AbortError' || link.report(providerError(PROVIDER, error)));
  return () => {
    element.srcObject = null;
  };
}

function followTrack(link: Attachment, client: Client, play: boolean | undefined): void {
  // The track in `trackStarted` may be the user's own microphone, so the bot's is looked up.
  const find = () => client.tracks().bot?.audio ?? remoteAudioOf(client.transport.pc);
  function follow(): void {
    const track = ['connecting', 'connected', 'ready'].includes(client.state) ? find() : undefined;
    link.listenTo(track, play && track ? () => playTrack(link, track) : undefined);
  }
  for (const event of ['trackStarted', 'trackStopped', 'transportStateChanged']) link.on(client, event, follow);
  // A server that is short of CPU sends in bursts, which leave seconds of speech in the browser's buffer.
  link.on(client, 'botStoppedSpeaking', () => link.state === 'listening' && link.cutOff({ willResume: true }));
  let warned = false;
  link.on(client, 'botStartedSpeaking', () => {
    link.resume();
    if (warned || find()) return;
    warned = true;
    link.report(wrongVersion(SDK, 'has a transport that shows neither a track nor the audio of the bot'));
  });
  follow();
}

/** Takes the place of the transport's own player. */
function followSocket(link: Attachment, client: Client, media: MediaManager, options: AgentOptions): void {
  const format = { encoding: 'pcm16', sampleRate: media._wavStreamPlayer?.sampleRate } as const;
  let line: Line | undefined;
  let botTalks = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function end(): void {
    const last = line;
    line = undefined;
    if (last) attempt(PROVIDER, last, () => last.end());
  }

  function hush(): void {
    line = undefined;
    link.hush();
  }

  function open(): Line {
    const opened = openLine(link, format, options);
    void opened.done.then(({ reason }) => {
      // A line that the app cancelled stays, and swallows the rest of its turn.
      if (reason === 'failed' && line === opened) line = undefined;
    });
    return opened;
  }

  link.replace(media, 'bufferBotAudio', (samples) =>
    link.guard(() => {
      line ??= open();
      attempt(PROVIDER, line, () => line?.write(samples));
      clearTimeout(timer);
      timer = setTimeout(() => botTalks || end(), STRAY_MS);
    }),
  );
  link.onDispose(() => clearTimeout(timer));
  link.on(client, 'botStartedSpeaking', () => {
    botTalks = true;
  });
  link.on(client, 'botStoppedSpeaking', () => {
    botTalks = false;
    end();
  });
  // The bot sends at the pace of speech, so one that talks on over the user loses only an instant.
  link.on(client, 'userStartedSpeaking', hush);
  link.on(client, 'error', ({ data }: { data?: { fatal?: boolean } }) => {
    if (!data?.fatal) return;
    line?.fail(providerError(PROVIDER, data), { playOut: true });
    line = undefined;
    botTalks = false;
  });
  link.on(client, 'transportStateChanged', (state: string) => {
    if (state !== 'disconnecting') return;
    botTalks = false;
    hush();
  });
}

/** Gives a face to a Pipecat bot, over WebRTC or WebSocket, before or after the client connects. */
export function pipecatAgent(lips: AgentVoice, session: PipecatSession, options: TrackAgentOptions = {}): AgentLink {
  if (!hasMethods(session, 'on', 'off', 'tracks', 'initDevices')) throw wrongObject(SDK, session);
  const client = session as Client;
  if (!client.transport) throw wrongVersion(SDK, 'does not show its transport');
  const media = client.transport._mediaManager;
  if (media && !(hasMethods(media, 'bufferBotAudio') && media._wavStreamPlayer?.sampleRate)) {
    throw wrongVersion(SDK, 'has a media manager that does not show the audio of the bot and its rate');
  }
  const link = new Attachment(lips, client, options);
  link.on(client, 'userStartedSpeaking', () => link.turns.user(true));
  link.on(client, 'userStoppedSpeaking', () => link.turns.user(false));
  link.on(client, 'botLlmStarted', () => link.turns.think());
  link.on(client, 'disconnected', () => link.turns.rest());
  if (media) followSocket(link, client, media, options);
  else followTrack(link, client, options.play);
  return link;
}
