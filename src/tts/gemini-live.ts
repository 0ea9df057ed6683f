import type { Line } from '../live/speak/line-types.js';
import { attempt, cancelAll, openLine, providerError, type Speaker, unknownShape } from './shared.js';
import { carriesAudio, createInbox, type SocketAdapter, type SocketOptions } from './socket.js';

export interface GeminiLiveOptions extends SocketOptions {
  /** Gets each turn's line before any of it plays. */
  onLine?: ((line: Line) => void) | undefined;
}

interface ServerMessage {
  error?: unknown;
  serverContent?: {
    modelTurn?: { parts?: { inlineData?: { mimeType?: string; data?: string } }[] };
    interrupted?: boolean;
    generationComplete?: boolean;
    turnComplete?: boolean;
  };
}

const PROVIDER = 'Gemini Live';
/** Messages whose long strings are no speech. */
const OTHER_KINDS = ['setupComplete', 'toolCall', 'sessionResumptionUpdate'];

/** Plays the turns of a Gemini Live session. */
export function geminiLive(lips: Speaker, options: GeminiLiveOptions = {}): SocketAdapter {
  const playing = new Set<Line>();
  // Messages have no ids, so a cancelled line stays current, and swallows the rest of its turn.
  let current: Line | undefined;

  function open(mimeType: string): Line {
    const sampleRate = Number(/rate=(\d+)/.exec(mimeType)?.[1] ?? 24000);
    const line = openLine(lips, { encoding: 'pcm16', sampleRate }, options);
    current = line;
    playing.add(line);
    void line.done.then(({ reason }) => {
      playing.delete(line);
      // The end of a turn that failed may never come, and the next turn must not be swallowed.
      if (reason === 'failed' && current === line) current = undefined;
    });
    options.onLine?.(line);
    return line;
  }

  function endTurn(): void {
    const line = current;
    current = undefined;
    if (line) attempt(PROVIDER, line, () => line.end());
  }

  async function interrupt(): Promise<void> {
    await cancelAll(playing);
  }

  function handle(message: ServerMessage): void {
    const { error, serverContent: content } = message;
    if (error) throw providerError(PROVIDER, error);
    if (!content && !OTHER_KINDS.some((kind) => kind in message) && carriesAudio(message)) {
      throw providerError(PROVIDER, unknownShape(message));
    }
    if (!content) return;
    if (content.interrupted) {
      void interrupt();
      current = undefined;
      return;
    }
    for (const { inlineData: { mimeType = '', data = '' } = {} } of content.modelTurn?.parts ?? []) {
      if (!data || !mimeType.startsWith('audio/')) continue;
      const line = current ?? open(mimeType);
      attempt(PROVIDER, line, () => line.write(data));
    }
    if (content.generationComplete || content.turnComplete) endTurn();
  }

  const receiving = {
    get lines() {
      return current && playing.has(current) ? [current] : [];
    },
    onClose() {
      current = undefined;
    },
  };
  return { ...createInbox(PROVIDER, options, handle, receiving), interrupt };
}
