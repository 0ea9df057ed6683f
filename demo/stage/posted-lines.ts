import type { Line, LipSync } from 'lipstream';
import type { PostedLine, Studio } from '../shared/studio.js';
import { timeWords } from '../voice/word-times.js';
import type { Captions } from './captions.js';
import type { Performer } from './performer.js';

/** A posted line has no word times, so a long caption scrolls at a usual rate of speech. */
const CHARACTERS_PER_SECOND = 15;

interface Cast {
  readonly studio: Studio;
  readonly lips: LipSync;
  readonly performer: Performer;
  readonly captions: Captions;
  /** Hears of each line as it starts, and is called with nothing when it is over. */
  onLine?(line?: PostedLine): void;
}

function open(lips: LipSync, { id, format, isWholeFile, text = '' }: PostedLine): Line {
  const address = `/api/lines/${id}`;
  const line = isWholeFile ? lips.play(address) : lips.speak(format);
  if (!isWholeFile) {
    fetch(address)
      .then((response) => line.pipe(response))
      .catch((error) => line.fail(error));
  }
  line.addWords(timeWords(text, [{ index: 0, start: 0, end: text.length / CHARACTERS_PER_SECOND }]));
  return line;
}

/** Plays the lines that programs post to the command. */
export function playPostedLines({ studio, lips, performer, captions, onLine }: Cast): void {
  let current: Line | undefined;

  const reportSound = () =>
    studio.send({ type: 'sound', canPlay: lips.context.state === 'running' && lips.status !== 'failed' });
  lips.context.addEventListener('statechange', reportSound);
  lips.on('status', reportSound);
  studio.on('open', reportSound);
  reportSound();

  studio.on('stop', () => current?.cancel());
  studio.on('close', () => current?.cancel());
  studio.on('line', async (posted) => {
    const { id, text, emotion, isHeard } = posted;
    lips.cancel();
    lips.volume = isHeard ? 1 : 0;
    const line = open(lips, posted);
    current = line;
    performer.overrule('line', emotion);
    line.on('start', () => {
      studio.send({ type: 'start', id });
      captions.show(text);
      onLine?.(posted);
    });
    const { playedMs, error } = await line.done;
    studio.send({ type: 'end', id, playedMs, error: error?.message });
    if (current !== line) return;
    current = undefined;
    lips.volume = 1;
    performer.overrule('line', undefined);
    captions.show();
    onLine?.();
  });
}
