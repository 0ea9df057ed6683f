import type { Line } from '../live/speak/line-types.js';
import { type VoicevoxQuery, voicevoxTimings } from '../phonemes/vendors/voicevox.js';
import { pipeReply, type Reply } from './replies.js';
import { addTimings, LOCAL_TIMEOUT_MS, openLine, providerError, type Speaker, type TimeoutOptions } from './shared.js';

const PROVIDER = 'VOICEVOX';

/** Plays the reply of a VOICEVOX engine's `/synthesis`, with the mora times of the query that was sent to it. */
export function speakVoicevox(lips: Speaker, wav: Reply, query: VoicevoxQuery, options: TimeoutOptions = {}): Line {
  const line = openLine(lips, { encoding: 'wav' }, options, LOCAL_TIMEOUT_MS);
  // The engine's refusal of /audio_query is JSON too, and says more than its refusal of what follows.
  if ('detail' in Object(query)) line.fail(providerError(PROVIDER, query));
  return pipeReply(PROVIDER, line, wav, async function* (chunks) {
    addTimings(line, voicevoxTimings(query));
    yield* chunks;
  });
}
