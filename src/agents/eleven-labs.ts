import { LipSyncError } from '../core/errors.js';
import { providerError } from '../tts/shared.js';
import {
  type AgentLink,
  type AgentOptions,
  type AgentVoice,
  Attachment,
  hasMethods,
  type Sdk,
  wrongObject,
  wrongVersion,
} from './attachment.js';
import { followRoom, type Room } from './live-kit.js';

/** What `Conversation.startSession()` of @elevenlabs/client resolves to. */
export interface ElevenLabsConversation {
  endSession(): Promise<void>;
  isOpen(): boolean;
}

interface IncomingEvent {
  readonly type: string;
  readonly vad_score_event?: { vad_score: number };
}

/** The SDK takes its callbacks only at the start, and shows no stream, so these inner members have to do. */
interface Conversation extends ElevenLabsConversation {
  readonly type?: string;
  readonly options?: {
    onIncomingEvent?(event: IncomingEvent): void;
    onDisconnect?(details: { reason: string; message?: string }): void;
  };
  readonly connection?: { getRoom?(): Room };
  readonly output?: { getAnalyser?(): AnalyserNode | undefined; interrupt(fadeMs?: number): void };
}

const SDK: Sdk = {
  takes: 'the conversation that Conversation.startSession() gives',
  tested: '@elevenlabs/client 1.25',
};
/** Left alone, the SDK plays an interrupted reply on under a fade of two seconds, and the mouth would follow it. */
const FADE_MS = 30;
/** The chance of speech at which the user starts to count as talking, and stops. */
const [TALKING, QUIET] = [0.6, 0.2];

function takeTurns({ turns }: Attachment, { type, vad_score_event: activity }: IncomingEvent): void {
  if (type === 'interruption' || type === 'tentative_user_transcript') turns.user(true);
  else if (activity && (activity.vad_score > TALKING || activity.vad_score < QUIET))
    turns.user(activity.vad_score > TALKING);
  else if (type === 'user_transcript') {
    turns.user(false);
    turns.think();
  }
}

/** Gives a face to a conversation of ElevenLabs Agents, over WebSocket or WebRTC. The link ends when it does. */
export function elevenLabsAgent(
  lips: AgentVoice,
  conversation: ElevenLabsConversation,
  options: AgentOptions = {},
): AgentLink {
  if (!hasMethods(conversation, 'endSession', 'isOpen')) throw wrongObject(SDK, conversation);
  const { type, options: callbacks, connection, output } = conversation as Conversation;
  if (type === 'text') throw new LipSyncError('invalid-source', 'This conversation has no voice. Leave textOnly out.');
  const room = connection?.getRoom?.();
  const node = room ? undefined : output?.getAnalyser?.();
  if (!callbacks || !(room || node)) throw wrongVersion(SDK, 'does not show where it plays the voice');
  if (node?.context.state === 'closed') {
    throw new LipSyncError('invalid-source', 'This conversation has ended. Start another, and pass that.');
  }

  const link = new Attachment(lips, conversation, options);
  const { onIncomingEvent, onDisconnect } = callbacks;
  link.replace(callbacks, 'onIncomingEvent', (event) => {
    link.guard(() => {
      takeTurns(link, event);
      if (event.type === 'interruption') link.cutOff();
    });
    onIncomingEvent?.(event);
  });
  link.replace(callbacks, 'onDisconnect', (details) => {
    link.dispose();
    if (details.reason === 'error') link.report(providerError('ElevenLabs Agents', details.message));
    onDisconnect?.(details);
  });
  // The SDK plays the voice either way. In a room, it takes any participant so named for the agent.
  if (room) followRoom(link, room, (who) => who !== room.localParticipant && who.identity.includes('agent'));
  else if (output) {
    const { interrupt } = output;
    link.replace(output, 'interrupt', () => interrupt.call(output, FADE_MS));
    link.listenTo(node);
  }
  return link;
}
