import { basename } from 'node:path';
import { renderTrack } from '../../bake/bake.js';
import type { Recording } from '../../bake/recording.js';
import { resolveBlend } from '../../blend/options.js';
import { readTrack } from '../../tracks/read.js';
import type { Track } from '../../tracks/track.js';
import { InputFinder } from '../bake/inputs.js';
import { loadSources } from '../bake/job.js';
import type { BakeFlags } from '../bake/request.js';
import { naming, readInput } from '../files.js';
import { readTextFlag } from '../input-files.js';
import { MAX_TRACK_BYTES } from '../outputs.js';

export type LineFlags = Pick<
  BakeFlags,
  'text' | 'timings' | 'language' | 'encoding' | 'speaker' | 'style' | 'intensity'
> & { track?: string };

export interface Line {
  readonly track: Track;
  /** A line of timings alone has none. */
  readonly recording: Recording | undefined;
  readonly sources: readonly (string | undefined)[];
  readonly warnings: readonly string[];
}

/** Bakes a line as `bake` would, or takes its finished track. */
export async function readLine(argument: string, flags: LineFlags): Promise<Line> {
  const finder = new InputFinder(undefined);
  await finder.add(argument);
  const [input] = await finder.inputs(true);
  const { language, encoding, speaker, timings = input.timings } = flags;
  const text = await readTextFlag(flags.text, encoding);
  const job = { ...input, timings, transcript: text === undefined ? input.transcript : undefined };
  const settings = { blend: resolveBlend(flags), language, encoding, speaker, text };
  const options = await naming(input.name, () => loadSources(job, settings));
  const line = {
    recording: options.recording,
    sources: [input.path, input.transcript, timings, flags.text, flags.track],
  };
  if (flags.track !== undefined) {
    const track = readTrack(await readInput(flags.track, MAX_TRACK_BYTES), { name: flags.track, speaker });
    const { duration } = (await naming(input.name, () => renderTrack({ ...options, text: undefined }, undefined)))
      .track;
    const overrun = `${flags.track} runs on after ${input.name} has ended. Check that they belong together.`;
    return { ...line, track: { ...track, duration }, warnings: track.duration > duration + 1 ? [overrun] : [] };
  }
  const { track, warnings } = await naming(input.name, () => renderTrack(options, basename(input.name)));
  return { ...line, track, warnings: warnings.map(({ message }) => `${input.name}: ${message}`) };
}

/** Gives the page the sound a piece at a time: its rate, its count of channels and then each channel, as floats. */
export async function* soundPieces(recording: Recording | undefined): AsyncGenerator<Uint8Array, undefined> {
  const ready: Uint8Array[] = [];
  const playing = recording?.(({ channels, sampleRate }) => {
    const { length } = channels[0];
    const piece = new Float32Array(2 + channels.length * length);
    piece.set([sampleRate, channels.length]);
    for (const [c, samples] of channels.entries()) piece.set(samples, 2 + c * length);
    if (length > 0) ready.push(new Uint8Array(piece.buffer));
  });
  for await (const _ of playing ?? []) yield* ready.splice(0);
  yield* ready;
}
