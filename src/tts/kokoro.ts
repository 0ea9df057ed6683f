import type { Line } from '../live/speak/line-types.js';
import { pipeReply, type Reply } from './replies.js';
import type { Speaker } from './shared.js';

/** Plays `KokoroTTS.stream()` of kokoro-js, which has no times. Cancelling the line stops the generator. */
export function speakKokoro(lips: Speaker, stream: Reply<{ audio: { audio: Float32Array } }>): Line {
  return pipeReply('Kokoro', lips.speak({ encoding: 'float32', sampleRate: 24000 }), stream, async function* (parts) {
    for await (const { audio } of parts) yield audio.audio;
  });
}
