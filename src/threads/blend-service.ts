import { HOP_RATE } from '../analysis/evidence.js';
import { Packet } from '../analysis/packet.js';
import { Frame } from '../blend/frame.js';
import { FrameMaker } from '../blend/frame-maker.js';
import { MODES } from '../blend/modes.js';
import { PhonemeEvidence } from '../blend/phoneme-evidence.js';
import type { WorkerApi } from './protocol.js';

interface Pipeline {
  maker: FrameMaker;
  phonemes: Map<number, PhonemeEvidence>;
  ports: MessagePort[];
}

const wallClock = () => performance.timeOrigin + performance.now();

/** What the worker does: packets in, frames out, for every voice on the page. */
export function createBlendService(): WorkerApi {
  const pipelines = new Map<number, Pipeline>();
  return {
    ping() {},
    open(id, settings, packets, frames) {
      let arrivedAt = 0;
      const phonemes = new Map<number, PhonemeEvidence>();
      const maker = new FrameMaker(settings.blend, MODES[settings.mode], (frame) => {
        frame[Frame.workerAt] = arrivedAt;
        frame[Frame.blendedAt] = arrivedAt && wallClock();
        frames.postMessage(frame);
      });
      packets.onmessage = ({ data: packet }: MessageEvent<Float64Array>) => {
        arrivedAt = packet[Packet.sentAt] && wallClock();
        phonemes.get(packet[Packet.line])?.fuse(packet);
        for (let left = packet[Packet.repeats]; left >= 0; left--, packet[Packet.time] += 1 / HOP_RATE)
          maker.push(packet);
      };
      pipelines.set(id, { maker, phonemes, ports: [packets, frames] });
    },
    configure: (id, settings) => pipelines.get(id)?.maker.configure(settings.blend, MODES[settings.mode]),
    addSpans(id, line, spans) {
      const phonemes = pipelines.get(id)?.phonemes;
      if (!phonemes?.has(line)) phonemes?.set(line, new PhonemeEvidence());
      phonemes?.get(line)?.add(spans);
    },
    dropSpans(id, line) {
      pipelines.get(id)?.phonemes.delete(line);
    },
    close(id) {
      for (const port of pipelines.get(id)?.ports ?? []) port.close();
      pipelines.delete(id);
    },
  };
}
