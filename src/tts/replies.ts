import { byteLengthOf } from '../audio/chunks.js';
import type { AudioChunk } from '../audio/types.js';
import { LipSyncError } from '../core/errors.js';
import { isBytes } from '../io/bytes.js';
import { describeRefusal } from '../io/download.js';
import { openStream, rowsOf } from '../io/streams.js';
import type { Line } from '../live/speak/line-types.js';
import { providerError, readMessage } from './shared.js';

type Items<Item> = Response | ReadableStream<Item> | AsyncIterable<Item> | Iterable<Item>;

/** A `fetch()` response or an SDK's stream, or a promise of either. */
export type Reply<Item = Uint8Array> = Items<Item> | PromiseLike<Items<Item>>;

const isResponse = (source: object): source is Response => 'ok' in source && 'headers' in source;

export async function checkReply(provider: string, response: Response): Promise<void> {
  if (!response.ok) throw providerError(provider, `HTTP ${await describeRefusal(response)}`);
}

/**
 * Plays `reply` on `line` with back-pressure. Whatever goes wrong fails the line,
 * and the end of the line, for any reason, stops the download.
 * `mayBeEmpty` is for a local model, whose own stream is empty when it is given no words.
 */
export function pipeReply<Item>(
  provider: string,
  line: Line,
  reply: Reply<Item>,
  toAudio: (items: AsyncIterable<Item>, contentType: string) => AsyncIterable<AudioChunk>,
  { mayBeEmpty = false } = {},
): Line {
  async function* audio(items: AsyncIterable<Item>, response: Response | undefined) {
    try {
      let isSilent = true;
      for await (const chunk of toAudio(items, response?.headers.get('content-type') ?? '')) {
        isSilent &&= byteLengthOf(chunk) === 0;
        yield chunk;
      }
      if (isSilent && (response || !mayBeEmpty))
        throw providerError(provider, 'its reply held no audio in a form that this adapter knows.');
    } catch (error) {
      throw providerError(provider, error);
    }
  }

  async function run(): Promise<void> {
    const source = await reply;
    const response = source && typeof source === 'object' && isResponse(source) ? source : undefined;
    if (response) await checkReply(provider, response);
    const items = openStream<Item>(response ? response.body : isBytes(source) ? [source] : source);
    if (!items)
      throw new LipSyncError('invalid-source', 'Pass a Response with a body, a ReadableStream or an iterable.');
    line.done.then(items.stop).catch(() => {});
    await line.pipe(audio(items, response));
  }

  run().catch((error) => line.fail(providerError(provider, error)));
  return line;
}

/** The objects of a stream that has one JSON object a line. */
export async function* jsonRowsOf<Message>(provider: string, chunks: AsyncIterable<unknown>): AsyncGenerator<Message> {
  for await (const row of rowsOf(chunks)) if (row.trim()) yield readMessage<Message>(provider, row);
}
