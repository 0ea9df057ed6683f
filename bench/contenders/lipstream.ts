import { runInThisContext } from 'node:vm';
import { MessageChannel } from 'node:worker_threads';
import { LIVE_LOOK_AHEAD } from '../../src/analysis/evidence.js';
import { loadModel } from '../../src/analysis/load-model.js';
import { PACKET_SIZE } from '../../src/analysis/packet.js';
import { type BlendOptions, resolveBlend } from '../../src/blend/options.js';
import worklet from '../../src/generated/worklet.js';
import { Renderer } from '../../src/offline/renderer.js';
import { ANSWER_EVERY, openPortInbox } from '../../src/threads/mail/port-mail.js';
import {
  type Command,
  LISTEN_PROCESSOR,
  type PlaybackCommand,
  type SlotCommand,
  SPEAK_PROCESSOR,
} from '../../src/threads/protocol.js';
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

/** What the page tells a processor to start one voice, and then its `playback`. */
export function commandsFor(port: object, playback: PlaybackCommand[]): Command[] {
  const settings = { jawOnly: false, hops: LIVE_LOOK_AHEAD, updateRate: resolveBlend({}).updateRate, tracing: false };
  const own: SlotCommand[] = [{ type: 'join', slot: 0 }, { type: 'configure', settings }, ...playback];
  return [
    { type: 'link', address: { size: PACKET_SIZE, port: port as MessagePort } },
    ...own.map((command) => ({ ...command, pipeline: 1 })),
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
      const { processor, port, run } = startProcessor(Processor, { processorOptions: { model, link: 1 } });
      const toWorker = new MessageChannel();
      let messages = 0;
      // Nobody reads during the run, so each message is answered here, or the processor would stop sending.
      const route = {
        onmessage() {},
        close() {},
        postMessage(data: Float64Array) {
          toWorker.port1.postMessage(data);
          if (++messages % ANSWER_EVERY === 0) route.onmessage();
        },
      };
      for (const data of commandsFor(route, listens ? [] : wholeLine(audio))) processor.port.onmessage?.({ data });
      const inputs = quantaOf(audio).map((quantum) => (listens ? [[quantum]] : []));
      const outputs = listens ? [] : [[new Float32Array(QUANTUM), new Float32Array(QUANTUM)]];
      return {
        process: (index) => run(index, inputs[index], outputs),
        close() {
          let packets = 0;
          const reader = { onmessage(_: { data: unknown }) {}, postMessage() {} };
          openPortInbox(reader as unknown as MessagePort, PACKET_SIZE, { onRecord: () => packets++, onFlush() {} });
          drain(toWorker.port2, reader.onmessage);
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
