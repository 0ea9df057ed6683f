export type { AgentLink, AgentOptions, AgentVoice, TrackAgentOptions } from './attachment.js';
export { type ElevenLabsConversation, elevenLabsAgent } from './eleven-labs.js';
export { type LiveKitAgentOptions, type LiveKitRoom, liveKitAgent } from './live-kit.js';
export { type OpenAiSession, openAiAgent } from './openai.js';
export { type PipecatSession, pipecatAgent } from './pipecat.js';
