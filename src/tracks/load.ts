import { checkOneOf } from '../core/checks.js';
import { LipSyncError } from '../core/errors.js';
import { downloadBytes, shownAddress } from '../io/download.js';
import { MAX_TEXT_BYTES } from '../io/text.js';
import { createPlayer, type Player, type PlayerOptions, TrackPlayer } from './player.js';
import { type ReadOptions, readTrack } from './read.js';
import { emptyTrack, type Track } from './track.js';

export interface LoadOptions extends PlayerOptions, ReadOptions {
  /** What plays if the file is missing or broken. Without it, loading rejects. */
  fallback?: 'talk' | 'rest' | undefined;
  /** Hears why the fallback plays. */
  onError?: ((error: LipSyncError) => void) | undefined;
  signal?: AbortSignal | undefined;
}

/** Syllables of uneven length that say nothing in particular, as shapes and their milliseconds. */
const CHATTER =
  'PP 70 aa 150 DD 80 E 120 SS 90 I 110 nn 70 O 170 kk 80 aa 130 FF 80 E 140 RR 90 U 130 DD 70 aa 180 ' +
  'PP 80 I 100 TH 80 E 150 nn 80 aa 110 CH 100 O 140 DD 70 I 120 sil 90';

function talkingLoop(): Track {
  let elapsed = 0;
  const cues = [...CHATTER.matchAll(/(\S+) (\d+)/g)].map(([, shape, length]) => {
    const start = elapsed / 1000;
    elapsed += Number(length);
    return { start, end: elapsed / 1000, shape };
  });
  const duration = elapsed / 1000;
  return {
    ...emptyTrack(duration),
    held: { set: 'visemes', cues, openEnded: false },
    speech: [{ start: 0, end: duration }],
  };
}

/** Fetches a track or cue file in any readable format, and makes a player for it. */
export async function loadPlayer(url: string | URL, options: LoadOptions = {}): Promise<Player> {
  const { fallback, signal, onError } = options;
  if (fallback !== undefined) checkOneOf('fallback', fallback, ['talk', 'rest']);
  const name = options.name ?? shownAddress(url);
  try {
    const bytes = await downloadBytes(url, { name, signal, maxBytes: MAX_TEXT_BYTES });
    return createPlayer(readTrack(bytes, { ...options, name }), options);
  } catch (error) {
    if (!fallback || !(error instanceof LipSyncError) || error.code === 'invalid-option') throw error;
    const player = new TrackPlayer(fallback === 'talk' ? talkingLoop() : emptyTrack(), options, error);
    onError?.(error);
    return player;
  }
}
