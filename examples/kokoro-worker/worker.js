// On the page's own thread, the model would freeze the face while it makes each sentence.
import { expose } from 'comlink';
import { KokoroTTS } from 'kokoro-js';

// This is the real model. On a machine with WebGPU, { device: 'webgpu', dtype: 'fp32' } is faster.
const loading = KokoroTTS.from_pretrained('onnx-community/Kokoro-82M-v1.0-ONNX', { device: 'wasm', dtype: 'q8' });

expose({
  load: async () => void (await loading),
  generate: async (text, options) => ({ audio: (await (await loading).generate(text, options)).audio }),
});
