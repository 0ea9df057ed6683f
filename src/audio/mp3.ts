import { MPEGDecoder } from 'mpg123-decoder';
import { join, NO_BYTES, textOf, viewOf } from '../io/bytes.js';
import { refuse } from './chunks.js';
import type { Codec, OnOutput } from './codec.js';
import { framesFollow, mp3FrameLength } from './sniff.js';

/** Silence that LAME and the decoder put before the sound, in samples. */
const USUAL_DELAY = 1105;

/** The number of frames that a Xing or Info frame says follow it, or undefined for a frame of sound. */
function statedFrames(frame: Uint8Array): number | undefined {
  const at = textOf(frame, 0, 44).search(/Xing|Info/);
  if (at < 13 || at + 12 > frame.length) return undefined;
  return frame[at + 7] & 1 ? viewOf(frame).getUint32(at + 8) : 0;
}

/**
 * Hands the decoder whole frames only: on other bytes it logs to the console, and may never return.
 * A stream that does not state its delay loses the usual one, so that a service's word times fit it.
 * A `whole` file keeps it, as it does in the player that its track will follow.
 */
export async function createMp3Codec(onOutput: OnOutput, whole: boolean): Promise<Codec> {
  const decoder = new MPEGDecoder();
  await decoder.ready;
  let held = NO_BYTES;
  let inStep = false;
  let started = false;
  let framesDue = 0;
  let kind = 0;
  let delay = 0;

  async function decode(frame: Uint8Array): Promise<void> {
    const stated = statedFrames(frame);
    // Files joined end to end each state their own padding.
    if (stated !== undefined && started) await decoder.reset();
    framesDue = stated ?? framesDue - 1;
    const layer3 = (frame[1] & 6) === 2;
    if (!started && !whole && layer3 && stated === undefined) delay = USUAL_DELAY;
    started = true;
    const { channelData, sampleRate, errors } = decoder.decodeFrame(frame);
    const mono = frame[3] >> 6 === 3;
    const kept = channelData.slice(0, mono ? 1 : 2).map((samples) => samples.subarray(delay));
    delay = Math.max(0, delay - (channelData[0]?.length ?? 0));
    onOutput({ channelData: kept, sampleRate, errors });
  }

  async function take(chunk: Uint8Array, ended: boolean): Promise<void> {
    const bytes = join(held, chunk);
    let at = 0;
    while (at + 4 <= bytes.length) {
      const length = mp3FrameLength(bytes, at);
      const frameKind = (bytes[at + 1] << 8) | (bytes[at + 2] & 12);
      const isFrame: boolean | undefined =
        length > 0 && ((inStep && frameKind === kind) || framesFollow(bytes, at, ended));
      if (isFrame === undefined || (isFrame && at + length > bytes.length)) break;
      inStep = isFrame;
      if (isFrame) {
        kind = frameKind;
        await decode(bytes.subarray(at, at + length));
      }
      at += isFrame ? length : 1;
    }
    held = bytes.subarray(at);
  }

  return {
    write: (bytes) => take(bytes, false),
    async end() {
      await take(NO_BYTES, true);
      if (!started) refuse('The MP3 is cut off before its sound starts. Fetch or export it again.');
      // Encoders differ on whether the stated count includes its own frame.
      return framesDue <= 1 && !(inStep && held[0] === 255);
    },
    free: () => decoder.free(),
  };
}
