import type { DecodedAudio } from 'lipstream/bake';
import type { Track } from 'lipstream/tracks';
import {
  AudioSample,
  AudioSampleSource,
  CanvasSource,
  getFirstEncodableAudioCodec,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
  StreamTarget,
  type StreamTargetChunk,
  WebMOutputFormat,
} from 'mediabunny';
import { type Cast, drawFrames, type Look } from './frames.js';

export interface Video {
  readonly container: 'webm' | 'mp4';
  readonly track: Track;
  readonly cast: Cast;
  readonly look: Look;
  /** Gives the next piece of the sound, or nothing at its end. */
  nextSound(): Promise<DecodedAudio | undefined>;
  /** Takes the file in pieces, of which a later one may overwrite part of an earlier one. */
  write(chunk: StreamTargetChunk): void | Promise<void>;
  /** Throwing stops the work. */
  onProgress(share: number): void | Promise<void>;
}

const CODECS = {
  webm: { video: ['vp9', 'vp8'], audio: ['opus'] },
  mp4: { video: ['avc', 'vp9'], audio: ['aac'] },
} as const;
const CHUNK_BYTES = 1 << 20;

/** Mono and stereo stay as they are, and more channels are mixed to one. */
function sampleOf({ channels, sampleRate }: DecodedAudio, timestamp: number): AudioSample {
  const { length } = channels[0];
  const numberOfChannels = channels.length === 2 ? 2 : 1;
  const data = new Float32Array(numberOfChannels * length);
  channels.forEach((samples, c) => {
    if (channels.length <= 2) data.set(samples, c * length);
    else for (let i = 0; i < length; i++) data[i] += samples[i] / channels.length;
  });
  return new AudioSample({ data, format: 'f32-planar', numberOfChannels, sampleRate, timestamp });
}

/** Draws and encodes a video, holding only a moment of it at a time. */
export async function encodeVideo({
  container,
  track,
  cast,
  look,
  nextSound,
  write,
  onProgress,
}: Video): Promise<void> {
  const { width, height, fps } = look;
  const quality = QUALITY_HIGH;
  // Browsers on Linux have no AAC encoder. This one serves everywhere, so that the sound's timing is the same everywhere.
  if (container === 'mp4') (await import('@mediabunny/aac-encoder')).registerAacEncoder();
  const videoCodec = await getFirstEncodableVideoCodec([...CODECS[container].video], { width, height, quality });
  const audioCodec = await getFirstEncodableAudioCodec([...CODECS[container].audio], { sampleRate: 48000 });
  if (!videoCodec || !audioCodec) {
    throw new Error(
      `This browser cannot encode ${container} at ${width} by ${height}. Use a recent Chromium, or a smaller size.`,
    );
  }
  const canvas = document.createElement('canvas');
  const picture = new CanvasSource(canvas, {
    codec: videoCodec,
    quality,
    alpha: look.background === 'transparent' ? 'keep' : 'discard',
  });
  // The Opus encoder takes any rate.
  const sound = new AudioSampleSource({
    codec: audioCodec,
    quality,
    transform: audioCodec === 'aac' ? { sampleRate: 48000 } : {},
  });
  const output = new Output({
    format: container === 'mp4' ? new Mp4OutputFormat({ fastStart: false }) : new WebMOutputFormat(),
    target: new StreamTarget(new WritableStream({ write }), { chunked: true, chunkSize: CHUNK_BYTES }),
  });
  output.addVideoTrack(picture, { frameRate: fps });
  let piece = await nextSound();
  if (piece) output.addAudioTrack(sound);
  let heard = 0;
  const addSoundUntil = async (time: number) => {
    for (; piece && heard <= time; piece = await nextSound()) {
      const sample = sampleOf(piece, heard);
      heard += sample.duration;
      await sound.add(sample).finally(() => sample.close());
    }
  };
  await output.start();
  try {
    for await (const time of drawFrames(canvas, track, cast, look)) {
      await picture.add(time, 1 / fps);
      await addSoundUntil(time);
      await onProgress(time / track.duration);
    }
    picture.close();
    await addSoundUntil(Infinity);
    await output.finalize();
  } catch (error) {
    await output.cancel().catch(() => {});
    throw error;
  }
}
