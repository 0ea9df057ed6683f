import { byteLengthOf } from '../audio/chunks.js';
import type { AudioFormat } from '../audio/types.js';
import type { LipSyncError } from '../core/errors.js';
import type { Line } from '../live/speak/line-types.js';
import { attempt, cancelAll, openLine, providerError, type Speaker, unknownShape } from './shared.js';
import { carriesAudio, createInbox, type SocketAdapter, type SocketOptions } from './socket.js';

export type OpenAiClientEvent =
  | { type: 'response.cancel'; response_id: string }
  | { type: 'conversation.item.truncate'; item_id: string; content_index: number; audio_end_ms: number };

export interface OpenAiRealtimeOptions extends SocketOptions {
  /** Sends an event to the service. */
  send(event: OpenAiClientEvent): void;
  /** Gets each reply's line before any of it plays. */
  onLine?: ((line: Line, itemId: string) => void) | undefined;
  /** Whether the user's voice cuts a reply short. Default true; match the session's `interrupt_response`. */
  bargeIn?: boolean | undefined;
}

interface ServerEvent {
  type: string;
  response_id: string;
  item_id: string;
  content_index?: number;
  delta: string;
  error?: { code?: string };
  response: { id: string; status?: string; status_details?: object; conversation_id?: string | null };
  session?: { output_audio_format?: string; audio?: { output?: { format?: { type?: string } } } };
}

interface Item {
  readonly line: Line;
  readonly responseId: string;
  bytes: number;
  ended: boolean;
}

const PROVIDER = 'OpenAI Realtime';

function formatOf(name = ''): AudioFormat & { sampleRate: number } {
  if (/pcmu|ulaw/.test(name)) return { encoding: 'mulaw', sampleRate: 8000 };
  if (/pcma|alaw/.test(name)) return { encoding: 'alaw', sampleRate: 8000 };
  return { encoding: 'pcm16', sampleRate: 24000 };
}

/** Plays the replies of an OpenAI Realtime WebSocket, and tells the service how much of a cut reply was heard. */
export function openAiRealtime(lips: Speaker, options: OpenAiRealtimeOptions): SocketAdapter {
  const { onLine, bargeIn = true } = options;
  let format = formatOf();
  let closed = false;
  /** Items whose audio is still coming or playing. */
  const items = new Map<string, Item>();
  /** Responses still being generated, and whether they were cut short. */
  const responses = new Map<string, { cut: boolean; itemIds: Set<string> }>();

  const send = (event: OpenAiClientEvent) => closed || options.send(event);

  function responseOf(id: string) {
    const response = responses.get(id) ?? { cut: false, itemIds: new Set<string>() };
    responses.set(id, response);
    return response;
  }

  function cut(responseId: string, tellService: boolean): void {
    const response = responses.get(responseId);
    if (!response || response.cut) return;
    response.cut = true;
    if (tellService) send({ type: 'response.cancel', response_id: responseId });
  }

  async function interrupt(tellService: boolean): Promise<void> {
    for (const id of responses.keys()) cut(id, tellService);
    await cancelAll([...items.values()].map(({ line }) => line));
  }

  function openItem({ item_id, response_id, content_index = 0 }: ServerEvent): void {
    const truncate = (audio_end_ms: number) =>
      send({ type: 'conversation.item.truncate', item_id, content_index, audio_end_ms });
    const response = responseOf(response_id);
    if (response.itemIds.has(item_id)) return;
    response.itemIds.add(item_id);
    if (response.cut) return void truncate(0);

    const bytesPerMs = (format.sampleRate / 1000) * (format.encoding === 'pcm16' ? 2 : 1);
    const item = { line: openLine(lips, format, options), responseId: response_id, bytes: 0, ended: false };
    items.set(item_id, item);
    void item.line.done.then(({ reason, playedMs }) => {
      items.delete(item_id);
      if (reason === 'finished') return;
      cut(response_id, true);
      // The service refuses a time past the end of its audio.
      truncate(Math.floor(Math.min(playedMs, item.bytes / bytesPerMs)));
    });
    onLine?.(item.line, item_id);
  }

  function end(item: Item | undefined): void {
    if (!item || item.ended) return;
    item.ended = true;
    attempt(PROVIDER, item.line, () => item.line.end());
  }

  function handle(event: ServerEvent): LipSyncError | undefined {
    switch (event.type) {
      case 'session.created':
      case 'session.updated':
        closed = false;
        format = formatOf(event.session?.audio?.output?.format?.type ?? event.session?.output_audio_format);
        break;
      case 'response.created':
        // A response outside the conversation is background work, which an interruption must not cancel.
        if (event.response.conversation_id !== null) responseOf(event.response.id);
        break;
      case 'response.output_audio.delta':
      case 'response.audio.delta': {
        if (typeof event.delta !== 'string') throw providerError(PROVIDER, unknownShape(event));
        if (!items.has(event.item_id)) openItem(event);
        const item = items.get(event.item_id);
        if (!item || item.ended || responses.get(item.responseId)?.cut) break;
        attempt(PROVIDER, item.line, () => {
          item.line.write(event.delta);
          item.bytes += byteLengthOf(event.delta);
        });
        break;
      }
      case 'response.output_audio.done':
      case 'response.audio.done':
        end(items.get(event.item_id));
        break;
      case 'response.done': {
        const { id, status, status_details } = event.response;
        const error = status === 'failed' ? providerError(PROVIDER, status_details) : undefined;
        for (const itemId of responses.get(id)?.itemIds ?? []) {
          if (error) items.get(itemId)?.line.fail(error, { playOut: true });
          end(items.get(itemId));
        }
        responses.delete(id);
        return error;
      }
      case 'input_audio_buffer.speech_started':
        // The service cancels its own response here.
        if (bargeIn) void interrupt(false);
        break;
      case 'error':
        // The session goes on after an error, and so does its reply. Our cancel can cross the response's end on the wire.
        if (event.error?.code !== 'response_cancel_not_active') return providerError(PROVIDER, event.error);
        break;
      default:
        // Other events hold audio that is not to be played, such as an item that the app asked to see.
        if (/^undefined$|audio\.\w+$/.test(event.type) && carriesAudio(event))
          throw providerError(PROVIDER, unknownShape(event));
    }
  }

  const receiving = {
    get lines() {
      return [...items.values()].filter(({ ended }) => !ended).map(({ line }) => line);
    },
    onClose() {
      closed = true;
      responses.clear();
      for (const item of items.values()) item.ended = true;
    },
  };

  return { ...createInbox(PROVIDER, options, handle, receiving), interrupt: () => interrupt(true) };
}
