import type { Line } from '../live/speak/line-types.js';
import { attempt, cancelAll, providerError, type Speaker } from './shared.js';
import { createInbox, type SocketAdapter, type SocketOptions } from './socket.js';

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

/** Plays the turns of a Gemini Live session. */
export function geminiLive(lips: Speaker, options: GeminiLiveOptions = {}): SocketAdapter {
  const playing = new Set<Line>();
  // Messages have no ids, so a cancelled line stays current, and swallows the rest of its turn.
  let current: Line | undefined;

  function open(mimeType: string): Line {
    const line = lips.speak({ encoding: 'pcm16', sampleRate: Number(/rate=(\d+)/.exec(mimeType)?.[1] ?? 24000) });
    current = line;
    playing.add(line);
    void line.done.then(() => playing.delete(line));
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

  function handle({ error, serverContent: content }: ServerMessage): void {
    if (error) throw providerError(PROVIDER, error);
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

  return { ...createInbox(PROVIDER, options, handle, endTurn), interrupt };
}
