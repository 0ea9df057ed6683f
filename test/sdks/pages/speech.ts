export { PollyClient, SynthesizeSpeechCommand } from '@aws-sdk/client-polly';
export { Cartesia } from '@cartesia/cartesia-js';
export { GoogleGenAI } from '@google/genai';
export { HeadTTS } from '@met4citizen/headtts/modules/headtts.mjs';
export * as azure from 'microsoft-cognitiveservices-speech-sdk';
export { OpenAI } from 'openai';
export { OpenAIRealtimeWebSocket } from 'openai/realtime/websocket';
export * from './room.js';
