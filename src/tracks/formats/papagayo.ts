import { quote } from '../../core/errors.js';
import type { TimedWord } from '../../core/pose.js';
import { VISEMES, visemeOfSound } from '../../core/visemes.js';
import type { JsonNode } from '../../io/json-node.js';
import { toNumber } from '../../io/lines.js';
import { ALPHABETS } from '../../phonemes/alphabets.js';
import { chooseSpeaker } from '../../phonemes/speakers.js';
import type { ReadContext, TrackFile } from '../format.js';
import { type Shapes, shapesOf } from '../shapes.js';
import { MAX_FPS, type Track } from '../track.js';
import { addWord, atLine, chooseShapes, type Place, type RawCue, readSpan, readTime, trackOfCues } from './reading.js';

const FLEMING_DOBBS = new Map(
  Object.entries({
    MBP: 'PP',
    NLTDR: 'DD',
    FV: 'FF',
    TH: 'TH',
    GK: 'kk',
    SH: 'CH',
    O: 'O',
    EHSZ: 'E',
    AA: 'aa',
    IY: 'I',
  }),
);

/** An H has no shape of its own, and takes the next one's. */
function visemeOfPhone(phone: string, next = 'AH'): string | undefined {
  const sound = ALPHABETS.arpabet(phone, '', '')?.[0];
  return sound === undefined ? undefined : sound < 0 ? (visemeOfPhone(next) ?? 'aa') : VISEMES[visemeOfSound(sound)];
}

/** Papagayo-NG writes Preston Blair's names, Rhubarb's, Fleming and Dobbs's or CMU's phones, and `rest` in each. */
export function inKnownShapes(raw: readonly RawCue[], context: ReadContext): { cues: RawCue[]; shapes: Shapes } {
  const isRest = (name: string) => /^rest$/i.test(name);
  const names = raw.map(({ shape }) => shape);
  const spoken = names.filter((name) => !isRest(name));
  const drawn = chooseShapes(spoken, 'preston-blair', context);
  const readings = [(name: string, _next?: string) => FLEMING_DOBBS.get(name.toUpperCase()), visemeOfPhone];
  const read =
    context.shapes || spoken.every(drawn.find)
      ? undefined
      : readings.find((each) => spoken.every((name) => each(name)));
  const shapes = read ? shapesOf('visemes') : drawn;
  const shapeOf = (name: string, i: number) => (isRest(name) ? shapes.rest : (read?.(name, names[i + 1]) ?? name));
  return { cues: raw.map((cue, i) => ({ ...cue, shape: shapeOf(cue.shape, i) })), shapes };
}

/** Times are frames from 0, and `end` is the word's last. */
interface Word {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly place: Place;
  readonly phonemes: { frame: number; shape: string; place: Place }[];
}

interface Project {
  readonly audio: string;
  readonly fps: number;
  readonly frames: number;
  readonly voices: { name: string; words: Word[] }[];
}

/** Each line's meaning comes from the counts before it, and a text may be blank. */
function readPgo(text: string, name: string): Project {
  const lines = text.trim().split('\n');
  let at = 1;
  const here = (): Place => atLine(name, at);
  const line = () => (lines[at++] ?? here().fail('the project is cut off. Save it again.')).trim();
  const whole = (value = line()) =>
    Number.isInteger(toNumber(value))
      ? toNumber(value)
      : here().fail(`expected a whole number, but found ${quote(value)}.`);
  const repeat = <T>(count: number, read: () => T): T[] => {
    const items: T[] = [];
    while (items.length < count) items.push(read());
    return items;
  };
  const phoneme = () => {
    const [frame, shape = 'rest'] = line().split(/\s+/);
    return { frame: whole(frame), shape, place: here() };
  };
  const word = (): Word => {
    const parts = line().split(/\s+/);
    const [start, end, count] = [-3, -2, -1].map((from) => whole(parts.at(from) ?? ''));
    return { text: parts.slice(0, -3).join(' '), start, end, place: here(), phonemes: repeat(count, phoneme) };
  };
  const phrase = () => {
    line();
    repeat(2, whole);
    return repeat(whole(), word);
  };
  const voice = () => {
    const [speaker] = repeat(2, line);
    return { name: speaker, words: repeat(whole(), phrase).flat() };
  };
  const [audio, fps] = [line(), toNumber(line())];
  if (!(fps >= 1 && fps <= MAX_FPS)) here().fail(`expected a frame rate from 1 to ${MAX_FPS}.`);
  return { audio, fps, frames: whole(), voices: repeat(whole(), voice) };
}

function readPg2(root: JsonNode): Project {
  const frameOf = (node: JsonNode, key: string) => node.get(key).number(-1e9, 1e9);
  const word = (node: JsonNode): Word => ({
    text: node.get('text').text(),
    start: frameOf(node, 'start_frame'),
    end: frameOf(node, 'end_frame'),
    place: node,
    phonemes: Array.from(node.get('phonemes').items(), (place) => ({
      frame: frameOf(place, 'frame'),
      shape: place.get('text').text(),
      place,
    })),
  });
  return {
    audio: root.get('sound_path', '').text(),
    fps: root.get('fps').number(1, MAX_FPS),
    frames: root.get('sound_duration', 0).number(0, 1e9),
    voices: Array.from(root.get('voices').items(), (voice) => ({
      name: voice.get('name').text(),
      words: [...voice.get('phrases').items()].flatMap((phrase) => Array.from(phrase.get('words').items(), word)),
    })),
  };
}

export const isProject = (file: TrackFile): boolean =>
  file.isJson
    ? file.json.get('voices').present && file.json.get('fps').present
    : /^lipsync version/i.test(file.firstLine);

/** Reads a `.pgo` or a `.pg2`. The mouth rests between words that do not touch. */
export function readProject(file: TrackFile): Track {
  const { context } = file;
  const { audio, fps, frames, voices } = file.isJson ? readPg2(file.json) : readPgo(file.text, context.name);
  const speaking = voices.filter(({ words }) => words.length > 0);
  const voice =
    speaking[
      chooseSpeaker(
        speaking.map(({ name }) => name),
        context.speaker,
        context.name,
      )
    ];
  const raw: RawCue[] = [];
  const words: TimedWord[] = [];
  const add = (frame: number, shape: string, place: Place) =>
    raw.push({ start: readTime(Math.max(0, frame), place, fps), shape, place });
  for (const [i, { text, start, end, place, phonemes }] of (voice?.words ?? []).entries()) {
    addWord(words, text, readSpan(Math.max(0, start), Math.max(0, start, end + 1), place, fps), place);
    for (const phoneme of phonemes) add(phoneme.frame, phoneme.shape, phoneme.place);
    const after = Math.max(end, phonemes.at(-1)?.frame ?? end) + 1;
    if (after < (voice.words[i + 1]?.start ?? Infinity)) add(after, 'rest', place);
  }
  const { cues, shapes } = inKnownShapes(raw, context);
  const length = readTime(Math.max(0, frames), atLine(context.name, undefined), fps);
  const track = trackOfCues(cues, shapes, context.duration ?? Math.max(length, raw.at(-1)?.start ?? 0));
  return { ...track, words, audio: audio || undefined };
}
