import { runInThisContext } from 'node:vm';
import { MessageChannel } from 'node:worker_threads';
import { loadModel } from '../../src/analysis/load-model.js';
import { type BlendOptions, resolveBlend } from '../../src/blend/options.js';
import worklet from '../../src/generated/worklet.js';
import { Renderer } from '../../src/offline/renderer.js';
import { LISTEN_PROCESSOR, type PlaybackCommand, SPEAK_PROCESSOR } from '../../src/threads/protocol.js';
import { resample } from '../audio.js';
import { type Contender, FRAME, QUANTUM, quantaOf, RATE } from './contender.js';
import { drain, loadProcessor, startProcessor } from './worklet-scope.js';

/** What most speech services send, so that the cost includes resampling for playback. */
const SPEECH_RATE = 24000;

function wholeLine(audio: Float32Array): PlaybackCommand[] {
  return [
    { type: 'open', line: 1, cushionMs: 0 },
    { type: 'audio', line: 1, channels: [resample(audio, RATE, SPEECH_RATE)], sampleRate: SPEECH_RATE },
    { type: 'end', line: 1 },
  ];
}

/** Listening is what `bake --live` writes, and speaking is what `bake` writes. */
export async function lipstream(mode: 'listening' | 'speaking', options: BlendOptions = {}): Promise<Contender> {
  const model = await loadModel();
  const listens = mode === 'listening';
  const Processor = await loadProcessor(listens ? LISTEN_PROCESSOR : SPEAK_PROCESSOR, () => runInThisContext(worklet));
  return {
    costCovers: listens ? 'the worklet processor' : 'the worklet processor, with playback from 24 kHz',
    async prepare(audio) {
      const { processor, port, run } = startProcessor(Processor, { processorOptions: { model } });
      const toWorker = new MessageChannel();
      for (const data of [{ type: 'link', port: toWorker.port1 }, ...(listens ? [] : wholeLine(audio))]) {
        processor.port.onmessage?.({ data });
      }
      const inputs = quantaOf(audio).map((quantum) => (listens ? [[quantum]] : []));
      const outputs = listens ? [] : [[new Float32Array(QUANTUM), new Float32Array(QUANTUM)]];
      return {
        process: (index) => run(index, inputs[index], outputs),
        close() {
          let packets = 0;
          drain(toWorker.port2, () => packets++);
          toWorker.port2.close();
          port.close();
          if (packets < (0.9 * audio.length) / FRAME)
            throw new Error(`The ${mode} processor idled, so its cost is void.`);
        },
      };
    },
    async show(audio) {
      const shown: Float32Array[] = [];
      const renderer = new Renderer({
        model,
        sampleRate: RATE,
        live: listens,
        settings: resolveBlend(options),
        onPose: ({ visemes }) => shown.push(visemes.slice()),
      });
      renderer.push([audio]);
      renderer.end();
      return shown;
    },
  };
}
