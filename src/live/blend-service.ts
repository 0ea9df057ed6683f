import { HOP_RATE } from '../analysis/evidence.js';
import { Packet } from '../analysis/packet.js';
import { Frame } from '../blend/frame.js';
import { FrameMaker } from '../blend/frame-maker.js';
import { MODES } from '../blend/modes.js';
import { Script } from '../blend/script.js';
import type { WorkerApi } from './protocol.js';

interface Channel {
  maker: FrameMaker;
  scripts: Map<number, Script>;
  ports: MessagePort[];
}

const wallClock = () => performance.timeOrigin + performance.now();

/** What the worker does: packets in, frames out, for every voice on the page. */
export function createBlendService(): WorkerApi {
  const channels = new Map<number, Channel>();
  return {
    ping() {},
    open(id, settings, packets, frames) {
      let arrivedAt = 0;
      const scripts = new Map<number, Script>();
      const maker = new FrameMaker(settings.blend, MODES[settings.mode], (frame) => {
        frame[Frame.workerAt] = arrivedAt;
        frame[Frame.blendedAt] = arrivedAt && wallClock();
        frames.postMessage(frame);
      });
      packets.onmessage = ({ data: packet }: MessageEvent<Float64Array>) => {
        arrivedAt = packet[Packet.sentAt] && wallClock();
        scripts.get(packet[Packet.line])?.fuse(packet);
        for (let left = packet[Packet.repeats]; left >= 0; left--, packet[Packet.time] += 1 / HOP_RATE)
          maker.push(packet);
      };
      channels.set(id, { maker, scripts, ports: [packets, frames] });
    },
    configure: (id, settings) => channels.get(id)?.maker.configure(settings.blend, MODES[settings.mode]),
    addSpans(id, line, spans) {
      const scripts = channels.get(id)?.scripts;
      if (!scripts?.has(line)) scripts?.set(line, new Script());
      scripts?.get(line)?.add(spans);
    },
    dropSpans(id, line) {
      channels.get(id)?.scripts.delete(line);
    },
    close(id) {
      for (const port of channels.get(id)?.ports ?? []) port.close();
      channels.delete(id);
    },
  };
}
