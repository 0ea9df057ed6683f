import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { MessagePort } from 'node:worker_threads';
import { fromRoot } from '../../scripts/entries.js';
import { VISEME_COUNT, VISEMES, type Viseme } from '../../src/core/visemes.js';
import { type Contender, quantaOf, watch } from './contender.js';
import { drain, loadProcessor, startProcessor } from './worklet-scope.js';

const published = (name: string) => fromRoot(`node_modules/@met4citizen/headaudio/dist/${name}`);

/** Its published node, worklet and English model, with default settings. */
export async function headAudio(): Promise<Contender> {
  const Processor = await loadProcessor(
    'headworklet',
    () => import(pathToFileURL(published('headworklet.min.mjs')).href),
  );
  Object.assign(globalThis, {
    AudioWorkletNode: class {
      readonly port: MessagePort;
      constructor(context: { port: MessagePort }) {
        this.port = context.port;
      }
    },
  });
  const { HeadAudio } = await import(pathToFileURL(published('headaudio.min.mjs')).href);
  const modelUrl = `data:;base64,${readFileSync(published('model-en-mixed.bin'), 'base64')}`;

  async function start(audio: Float32Array) {
    const { processor, port, run } = startProcessor(Processor, { processorOptions: {}, parameterData: {} });
    const node = new HeadAudio({ port });
    await node.loadModel(modelUrl);
    drain(processor.port, (event) => processor.port.onmessage?.(event));
    const inputs = quantaOf(audio).map((quantum) => [[quantum]]);
    const outputs: Float32Array[][] = [];
    return { node, port, process: (index: number) => run(index, inputs[index], outputs), close: () => port.close() };
  }

  return {
    costCovers: 'the worklet processor',
    prepare: start,
    async show(audio) {
      const workload = await start(audio);
      const { node, port } = workload;
      const weights = new Float32Array(VISEME_COUNT);
      // It tops out at 0.65 or 0.75 to suit its own avatars, which would fail every threshold.
      node.onvalue = (name: string, value: number) => {
        const viseme = VISEMES.indexOf(name.slice('viseme_'.length) as Viseme);
        weights[viseme] = value / node.visemeMaxs[node.visemeNames.indexOf(name)];
      };
      return watch(audio, workload, () => {
        drain(port, node.port.onmessage);
        node.update(10);
        return weights;
      });
    },
  };
}
