import { createPacket, Packet, restoreWindow } from '../analysis/packet.js';
import { Frame } from '../blend/frame.js';
import { FrameMaker } from '../blend/frame-maker.js';
import { MODES } from '../blend/modes.js';
import { PhonemeEvidence } from '../blend/phoneme-evidence.js';
import { openInbox, openOutbox } from './mail/mailbox.js';
import type { Inbox, Outbox } from './mail/types.js';
import type { WorkerApi } from './protocol.js';

interface Pipeline {
  maker: FrameMaker;
  lastPacket: Float64Array;
  phonemes: Map<number, PhonemeEvidence>;
}

interface Link {
  packets?: Inbox;
  frames: Outbox;
  /** For tracing: when the packet in hand came. */
  arrivedAt: number;
  /** Whether a frame was written that the page has an event for. */
  news: boolean;
}

const wallClock = () => performance.timeOrigin + performance.now();

/** What the worker does: packets in, frames out, for every voice on the page. */
export function createBlendService(): WorkerApi {
  const pipelines = new Map<number, Pipeline>();
  const links = new Map<number, Link>();
  return {
    ping() {},
    link(linkId, routes) {
      const link: Link = { frames: openOutbox(routes.frames), arrivedAt: 0, news: false };
      links.set(linkId, link);
      link.packets = openInbox(routes.packets, {
        onRecord(id, packet) {
          const pipeline = pipelines.get(id);
          if (!pipeline) return;
          link.arrivedAt = packet[Packet.sentAt] && wallClock();
          if (packet[Packet.line] > 0) restoreWindow(packet, pipeline.lastPacket);
          pipeline.phonemes.get(packet[Packet.line])?.fuse(packet);
          pipeline.maker.push(packet);
        },
        onFlush() {
          // A page that shares memory with us fetches its frames in sample().
          if (link.news || !link.frames.shared) link.frames.flush();
          link.news = false;
        },
      });
    },
    unlink(linkId) {
      links.get(linkId)?.packets?.close();
      links.get(linkId)?.frames.close();
      links.delete(linkId);
    },
    open(id, linkId, settings) {
      const link = links.get(linkId);
      if (!link) return;
      let speaking = 0;
      const maker = new FrameMaker(settings.blend, MODES[settings.mode], (frame) => {
        frame[Frame.workerAt] = link.arrivedAt;
        frame[Frame.blendedAt] = link.arrivedAt && wallClock();
        link.news ||= link.arrivedAt > 0 || frame[Frame.speaking] !== speaking;
        speaking = frame[Frame.speaking];
        link.frames.write(id, frame, Frame.size);
      });
      maker.onCadence = settings.onCadence;
      pipelines.set(id, { maker, lastPacket: createPacket(), phonemes: new Map() });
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
      pipelines.delete(id);
    },
  };
}
