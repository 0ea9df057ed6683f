import { toyVrm } from '../local/toy-vrm.js';
import { answerSpeech } from '../local/voice.js';

function addRoutes({ middlewares }) {
  middlewares.use('/v1/audio/speech', answerSpeech).use('/toy.vrm', (_, response) => response.end(toyVrm()));
}

export default { plugins: [{ name: 'local-server', configureServer: addRoutes, configurePreviewServer: addRoutes }] };
