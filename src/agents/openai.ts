import type { Line } from '../live/speak/line-types.js';
import { type OpenAiClientEvent, openAiRealtime } from '../tts/openai-realtime.js';
import type { SocketAdapter } from '../tts/socket.js';
import {
  type AgentLink,
  type AgentOptions,
  type AgentVoice,
  Attachment,
  type Emitting,
  hasMethods,
  remoteAudioOf,
  type Sdk,
  wrongObject,
  wrongVersion,
} from './attachment.js';

/** A `RealtimeSession` of the OpenAI Agents SDK. */
export interface OpenAiSession {
  readonly transport: { readonly status: string };
  interrupt(): void;
}

interface Transport extends Emitting {
  readonly status: string;
  readonly connectionState: { peerConnection?: RTCPeerConnection; websocket?: WebSocket };
}

/** The members that the SDK keeps for transports that extend its own. */
interface SocketTransport extends Transport {
  readonly currentItemId: string | undefined;
  readonly _rawSessionConfig: object | null;
  _interrupt(elapsedMs: number, cancelResponse?: boolean): void;
  sendEvent(event: OpenAiClientEvent): void;
}

const SDK: Sdk = { takes: 'a RealtimeSession of the OpenAI Agents SDK', tested: '@openai/agents-realtime 0.20' };
const SOCKET_CLOSED = 3;

/** Over WebRTC the SDK plays the voice, and the service keeps track of what was heard. */
function followCall(link: Attachment, transport: Transport): void {
  const follow = () =>
    link.listenTo(
      transport.status === 'connected' ? remoteAudioOf(transport.connectionState.peerConnection) : undefined,
    );
  link.on(transport, 'connection_change', follow);
  link.on(transport, '*', ({ type }: { type: string }) => type === 'output_audio_buffer.cleared' && link.cutOff());
  follow();
}

/** Over a WebSocket nothing plays the voice but us. */
function followSocket(link: Attachment, transport: SocketTransport, { timeoutMs }: AgentOptions): void {
  const lines = new Map<string | undefined, Line>();
  const truncated = new Set<string | undefined>();
  let socket: WebSocket | undefined;
  let replies: SocketAdapter | undefined;
  /** Whether the SDK or the service is cancelling the response, so that we must not. */
  let othersCancel = false;

  function send(event: OpenAiClientEvent): void {
    if (transport.status !== 'connected') return;
    if (event.type === 'response.cancel' ? othersCancel : truncated.has(event.item_id)) return;
    if ('item_id' in event) truncated.add(event.item_id);
    transport.sendEvent(event);
  }

  function stop(isCancelled: boolean): void {
    othersCancel = isCancelled;
    void replies?.interrupt();
    othersCancel = false;
  }

  function follow(): void {
    const next = transport.connectionState.websocket;
    if (next === socket) return;
    // The app is hanging up if the SDK lets go of a socket that is still open.
    if (socket && socket.readyState !== SOCKET_CLOSED) {
      replies?.close();
      link.hush();
    }
    socket = next;
    replies = undefined;
    truncated.clear();
    if (!next) return;
    const onLine = (line: Line, id: string) => {
      lines.set(id, line);
      void line.done.then(() => lines.delete(id));
    };
    const mine = openAiRealtime(link, { send, onLine, onError: link.report, bargeIn: false, timeoutMs });
    replies = mine;
    mine.receive({ type: 'session.updated', session: transport._rawSessionConfig });
    next.addEventListener('close', mine.close);
    link.onDispose(() => next.removeEventListener('close', mine.close));
  }

  // The SDK truncates the newest item by the wall clock. It keeps that job, and is given the time really heard.
  const interrupt = transport._interrupt;
  link.replace(transport, '_interrupt', (elapsedMs, cancelResponse) => {
    const id = transport.currentItemId;
    if (truncated.has(id)) return stop(cancelResponse === false);
    truncated.add(id);
    interrupt.call(transport, lines.get(id)?.playedMs ?? elapsedMs, cancelResponse);
  });
  link.on(transport, 'audio_interrupted', () => stop(true));
  link.on(transport, '*', (event: { type: string }) => {
    // What a dropped connection left to play out is unknown to the SDK.
    if (event.type === 'input_audio_buffer.speech_started' && !transport.currentItemId) link.hush();
    // The session reports these to the app itself.
    if (event.type !== 'error') replies?.receive(event);
  });
  link.on(transport, 'connection_change', follow);
  follow();
}

/** Gives a face to an OpenAI Agents SDK session, over WebRTC or WebSocket, before or after it connects. */
export function openAiAgent(lips: AgentVoice, session: OpenAiSession, options: AgentOptions = {}): AgentLink {
  if (!hasMethods(session, 'interrupt', 'sendMessage') || !hasMethods(session.transport, 'on', 'off', 'sendEvent')) {
    throw wrongObject(SDK, session);
  }
  const transport = session.transport as SocketTransport;
  const state = Object(transport.connectionState);
  const isCall = 'peerConnection' in state;
  if (!isCall && !('websocket' in state && hasMethods(transport, '_interrupt'))) {
    throw wrongVersion(SDK, 'has a transport that shows neither its peer connection nor its socket');
  }
  const link = new Attachment(lips, session, options);
  link.on(transport, '*', ({ type }: { type: string }) => {
    if (type === 'input_audio_buffer.speech_started') link.turns.user(true);
    else if (type === 'input_audio_buffer.speech_stopped') link.turns.user(false);
    else if (type === 'response.created') link.turns.think();
  });
  link.on(transport, 'disconnected', () => link.turns.rest());
  if (isCall) followCall(link, transport);
  else followSocket(link, transport, options);
  return link;
}
