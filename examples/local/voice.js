// The examples' stand-in for a speech service: espeak-ng, which sounds like a robot and needs no key.
import { json } from 'node:stream/consumers';
import loadEspeak from '@echogarden/espeak-ng-emscripten';

const SAMPLE_RATE = 24000;
const MAX_CHARACTERS = 1000;
const { eSpeakNGWorker } = await loadEspeak();
const espeak = new eSpeakNGWorker();
espeak.set_voice('en-us');

/** 16-bit samples at 24 kHz, as OpenAI sends them. */
export function synthesize(text) {
  const own = [];
  espeak.synthesize(text.slice(0, MAX_CHARACTERS), (chunk) => {
    own.push(...chunk);
    return false;
  });
  const step = espeak.samplerate / SAMPLE_RATE;
  const samples = Int16Array.from({ length: Math.floor((own.length - 1) / step) }, (_, i) => {
    const before = Math.floor(i * step);
    return own[before] + (own[before + 1] - own[before]) * (i * step - before);
  });
  return Buffer.from(samples.buffer);
}

/** Answers as OpenAI's `/v1/audio/speech` does for `response_format: 'pcm'`. */
export async function answerSpeech(request, response) {
  const body = await json(request).catch(() => undefined);
  if (typeof body?.input === 'string')
    response.writeHead(200, { 'content-type': 'audio/pcm' }).end(synthesize(body.input));
  else response.writeHead(400).end('Send JSON with the text in "input".');
}
