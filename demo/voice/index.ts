import { type Line, type LipSync, LipSyncError } from 'lipstream';
import { createEmbeddedEngine } from './embedded-engine.js';
import type { EmbeddedVoice } from './names.js';
import { createServerEngine, type ServerSettings } from './server-engine.js';

export type VoiceSettings =
  | { readonly engine: 'embedded'; readonly voice?: EmbeddedVoice | undefined }
  | ({ readonly engine: 'server' } & ServerSettings);

export interface Voice {
  /**
   * Streams `text` a sentence at a time. Each run of non-spaces is a word that `sample().word` follows.
   * A failure of the engine arrives in the line's `done`.
   */
  say(lips: Pick<LipSync, 'speak'>, text: string): Line;
  /** Frees the embedded engine's worker. */
  dispose(): void;
}

/** Within OpenAI's limit for one request, should the text be a single sentence. */
export const MAX_TEXT_LENGTH = 4000;

function sentencesOf(text: string): string[] {
  if (!/[\p{L}\p{N}]/u.test(text)) throw new LipSyncError('invalid-option', 'Type some words to say.');
  if (text.length > MAX_TEXT_LENGTH) {
    throw new LipSyncError('limit-exceeded', `Shorten the text to ${MAX_TEXT_LENGTH} characters or fewer.`);
  }
  const sentences: string[] = [];
  for (const { segment } of new Intl.Segmenter('en', { granularity: 'sentence' }).segment(text)) {
    // The segmenter also breaks inside a word ("a?b") and after a title.
    const continues = /(\S|\b(Mr|Mrs|Ms|Dr|Prof|St)\. +)$/.test(sentences.at(-1) ?? '');
    sentences.push(continues ? sentences.pop() + segment : segment);
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}

export function createVoice(settings: VoiceSettings = { engine: 'embedded' }): Voice {
  const engine =
    settings.engine === 'server'
      ? createServerEngine(settings)
      : createEmbeddedEngine(settings.voice ?? 'American, high');
  return {
    say(lips, text) {
      const sentences = sentencesOf(text);
      const line = lips.speak(engine.format);
      const stop = new AbortController();
      void line.done.then(() => stop.abort());
      line.pipe(engine.stream(sentences, line, stop.signal)).catch((error) => line.fail(error));
      return line;
    },
    dispose: engine.dispose,
  };
}
