export { ElevenLabsClient } from '@elevenlabs/elevenlabs-js';
export * from './room.js';
