export { GoogleGenAI } from '@google/genai';
export { HeadTTS } from '@met4citizen/headtts/modules/headtts.mjs';
export * as azure from 'microsoft-cognitiveservices-speech-sdk';
export { OpenAI } from 'openai';
export * from './room.js';

export const resultOf = ({ done }) =>
  done.then(({ reason, playedMs, error }) => ({ reason, playedMs, error: error?.message }));
