import { LipSyncError } from 'lipstream';
import { readTimings, readTranscript, type Timings } from 'lipstream/bake';
import { readTrack, type Track } from 'lipstream/tracks';

/** What came in one drop. The audio is not read yet. */
export interface Inputs {
  audio?: File;
  text?: string;
  timings?: Timings;
  track?: Track;
}

const TRANSCRIPT = /\.(txt|text|lab|srt|vtt)$/i;
const TIMINGS = /\.(textgrid|pho|marks|jsonl|ndjson|timings\.json)$/i;
const WORDS = /\.words$/i;
const TRACK = /\.(json|csv|tsv|xml|dat|cues)$/i;
const NOUNS = { audio: 'recording', text: 'transcript', timings: 'timing file', track: 'track' };

async function readOne(file: File): Promise<Inputs> {
  const { name } = file;
  if (![TRANSCRIPT, TIMINGS, WORDS, TRACK].some((kind) => kind.test(name))) return { audio: file };
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (TRANSCRIPT.test(name)) {
    const text = await readTranscript(bytes, { name });
    if (text) return { text };
    throw new Error(`“${name}” has no words in it. Type what is said, or choose another file.`);
  }
  if (TIMINGS.test(name)) return { timings: readTimings(bytes, name) };
  if (WORDS.test(name)) return { timings: { words: [...readTrack(bytes, { name }).words] } };
  try {
    return { track: readTrack(bytes, { name }) };
  } catch (error) {
    if (!(error instanceof LipSyncError) || !/\.json$/i.test(name)) throw error;
    // Speech services save their timings as JSON too.
    try {
      return { timings: readTimings(bytes, name) };
    } catch {
      throw error;
    }
  }
}

/** Sorts files by their names and reads the small ones. Throws if any is unusable, so that nothing half opens. */
export async function readInputs(files: readonly File[]): Promise<Inputs> {
  const inputs: Inputs = {};
  for (const file of files) {
    const input = await readOne(file);
    const kind = Object.keys(input)[0] as keyof Inputs;
    if (kind in inputs) throw new Error(`“${file.name}” would be a second ${NOUNS[kind]}. Open one at a time.`);
    Object.assign(inputs, input);
  }
  return inputs;
}
