import { fileURLToPath } from 'node:url';
import express from 'express';
import { answerSpeech } from '../local/voice.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const server = express()
  .use('/lipstream', express.static(here('../node_modules/lipstream/dist/browser')))
  .use(express.static(here('.')))
  .post('/v1/audio/speech', answerSpeech)
  .listen(process.env.PORT ?? 5173, '127.0.0.1', (error) => {
    if (error) throw error;
    console.log(`Open http://127.0.0.1:${server.address().port}/`);
  });
