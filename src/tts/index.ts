export type { PiperAlignment } from '../phonemes/vendors/piper.js';
export type { PollyMark } from '../phonemes/vendors/polly.js';
export type { VoicevoxQuery } from '../phonemes/vendors/voicevox.js';
export { type AzureSynthesizer, speakAzure } from './azure.js';
export { type CartesiaSocket, type CartesiaSocketOptions, cartesiaSocket } from './cartesia.js';
export {
  type ElevenLabsOptions,
  type ElevenLabsSocket,
  type ElevenLabsSocketOptions,
  elevenLabsSocket,
  speakElevenLabs,
} from './eleven-labs.js';
export { speakEspeak } from './espeak.js';
export { type GeminiLiveOptions, geminiLive } from './gemini-live.js';
export { type HeadTtsClient, speakHeadTts } from './head-tts.js';
export { type KokoroModel, type KokoroOptions, speakKokoro } from './kokoro.js';
export type { OpenAiClientEvent } from './openai-realtime.js';
export { type OpenAiRealtimeOptions, openAiRealtime } from './openai-realtime.js';
export { type OpenAiSpeechOptions, speakOpenAi } from './openai-speech.js';
export { type PiperChunk, speakPiper } from './piper.js';
export { type PollyOptions, speakPolly } from './polly.js';
export type { Reply } from './replies.js';
export type { Speaker, TimeoutOptions } from './shared.js';
export type { SocketAdapter, SocketOptions } from './socket.js';
export { speakVoicevox } from './voicevox.js';
