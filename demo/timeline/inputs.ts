import { LipSyncError } from 'lipstream';
import { readTimings, readTranscript, type Timings } from 'lipstream/bake';
import { readTrack, type Track } from 'lipstream/tracks';
import { messageOf } from '../shared/notice.js';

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
const TRACK = /\.(json|csv|tsv|xml|dat|cues|pgo|pg2)$/i;
/** A `.lab` holds a plain transcript, or lines of a start, an end and a label. */
const LABEL_LINE = /^\s*\d[\d.,]*[ \t]+\d[\d.,]*[ \t]+\S/m;
const NOUNS = { audio: 'recording', text: 'transcript', timings: 'timing file', track: 'track' };

/** Puts a question to the user, who may decline. */
type Ask = (question: string) => string | null;

const isDialogue = (error: unknown) => messageOf(error).includes('Choose a speaker');

async function readOne(file: File, speaker: string | undefined): Promise<Inputs> {
  const { name } = file;
  if (![TRANSCRIPT, TIMINGS, WORDS, TRACK].some((kind) => kind.test(name))) return { audio: file };
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (TRANSCRIPT.test(name)) {
    const text = await readTranscript(bytes, { name });
    if (/\.lab$/i.test(name) && LABEL_LINE.test(text)) return { timings: readTimings(bytes, name) };
    if (text) return { text };
    throw new Error(`“${name}” has no words in it. Type what is said, or choose another file.`);
  }
  if (TIMINGS.test(name)) return { timings: readTimings(bytes, name, { speaker }) };
  if (WORDS.test(name)) return { timings: { words: [...readTrack(bytes, { name }).words] } };
  try {
    return { track: readTrack(bytes, { name, speaker }) };
  } catch (error) {
    if (!(error instanceof LipSyncError) || !/\.json$/i.test(name)) throw error;
    // Speech services save their timings as JSON too.
    try {
      return { timings: readTimings(bytes, name, { speaker }) };
    } catch (other) {
      throw isDialogue(other) ? other : error;
    }
  }
}

/** Asks whose lines to take, where a file turns out to hold a dialogue. */
async function readAsking(file: File, ask: Ask): Promise<Inputs> {
  for (let speaker: string | undefined; ; ) {
    try {
      return await readOne(file, speaker);
    } catch (error) {
      speaker = isDialogue(error) ? ask(messageOf(error))?.trim() : undefined;
      if (!speaker) throw error;
    }
  }
}

/** Sorts files by their names and reads the small ones. Throws if any is unusable, so that nothing half opens. */
export async function readInputs(files: readonly File[], ask: Ask = (question) => prompt(question)): Promise<Inputs> {
  const inputs: Inputs = {};
  for (const file of files) {
    const input = await readAsking(file, ask);
    const kind = Object.keys(input)[0] as keyof Inputs;
    if (kind in inputs) throw new Error(`“${file.name}” would be a second ${NOUNS[kind]}. Open one at a time.`);
    Object.assign(inputs, input);
  }
  return inputs;
}
