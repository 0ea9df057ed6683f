import { OpusDecoder } from 'opus-decoder';
import { join, NO_BYTES, textOf, viewOf } from '../io/bytes.js';
import { refuse } from './chunks.js';
import type { Codec, OnOutput } from './codec.js';
import { type OggPage, OggPageReader } from './ogg.js';

const SAMPLE_RATE = 48000;
/** 120 ms at the highest bit rate, for each of eight streams. */
const MAX_PACKET_BYTES = 61440;

/** Ogg Opus (RFC 7845), chained streams included. */
export function createOpusCodec(onOutput: OnOutput): Codec {
  const pages = new OggPageReader();
  let decoder: OpusDecoder | undefined;
  let serial = 0;
  let gain = 1;
  /** Samples decoded from the current stream, counted as its pages count them. */
  let position = 0;
  let inTags = false;
  let partial = NO_BYTES;

  async function open({ body, serial: id }: OggPage): Promise<void> {
    const channels = body[9];
    const mapped = body[18] > 0;
    if (!channels || body.length < (mapped ? 21 + channels : 19) || (!mapped && channels > 2)) {
      refuse('The Opus header is damaged. Fetch or export the audio again.');
    }
    const view = viewOf(body);
    const preSkip = view.getUint16(10, true);
    const mapping = mapped && {
      streamCount: body[19],
      coupledStreamCount: body[20],
      channelMappingTable: [...body.subarray(21, 21 + channels)],
    };
    decoder?.free();
    decoder = undefined;
    const next = new OpusDecoder({ channels, preSkip, ...mapping });
    await next.ready;
    decoder = next;
    serial = id;
    gain = 10 ** (view.getInt16(16, true) / 256 / 20);
    position = preSkip;
    inTags = true;
    partial = NO_BYTES;
  }

  function packetsOf({ lacing, body }: OggPage): Uint8Array[] {
    const packets: Uint8Array[] = [];
    let at = 0;
    for (const size of lacing) {
      if (!inTags) partial = join(partial, body.subarray(at, at + size));
      if (partial.length > MAX_PACKET_BYTES) refuse('The Opus stream is damaged. Fetch or export it again.');
      at += size;
      if (size === 255) continue;
      if (partial.length) packets.push(partial);
      partial = NO_BYTES;
      inTags = false;
    }
    return packets;
  }

  function decode(page: OggPage): void {
    const packets = packetsOf(page);
    if (!decoder || !packets.length) return;
    const { channelData, samplesDecoded, errors } = decoder.decodeFrames(packets);
    position += samplesDecoded;
    // The last page states where the sound ends inside its last packet.
    const padding = page.last && page.granule > 0 ? Math.max(0, position - page.granule) : 0;
    const length = padding <= samplesDecoded ? samplesDecoded - padding : samplesDecoded;
    const trimmed = channelData.map((samples) => samples.subarray(0, length));
    const scaled = gain === 1 ? trimmed : trimmed.map((samples) => samples.map((sample) => sample * gain));
    onOutput({ channelData: scaled, sampleRate: SAMPLE_RATE, errors });
  }

  return {
    async write(bytes) {
      for (const page of pages.read(bytes)) {
        if (page.first && textOf(page.body, 0, 8) === 'OpusHead') await open(page);
        else if (page.serial === serial) decode(page);
      }
    },
    end: async () => pages.complete,
    free: () => decoder?.free(),
  };
}
