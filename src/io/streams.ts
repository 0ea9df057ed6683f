import { LipSyncError } from '../core/errors.js';

/** Something to pull items from. `stop` tells the far end that no more is wanted, even in the middle of a read. */
export interface Puller<Item> extends AsyncIterable<Item> {
  next(): Promise<IteratorResult<Item, unknown>>;
  stop(): unknown;
}

/** The longest line of a stream, in characters. As JSON it holds about 17 minutes of 24 kHz audio. */
const MAX_ROW = 64 * 2 ** 20;

export function pullerOf<Item>(
  iterator: Pick<AsyncIterator<Item> | Iterator<Item>, 'next'>,
  stop: () => unknown,
): Puller<Item> {
  const next = async () => iterator.next();
  return { next, stop, [Symbol.asyncIterator]: () => ({ next }) };
}

/** Opens a `ReadableStream` or any iterable. Anything else gives undefined. */
export function openStream<Item>(source: unknown): Puller<Item> | undefined {
  if (typeof source !== 'object' || source === null) return undefined;
  if ('getReader' in source) {
    // Safari cannot iterate a stream, and only a reader can be cancelled in the middle of a read.
    const reader = (source as ReadableStream<Item>).getReader();
    return pullerOf({ next: () => reader.read() as Promise<IteratorResult<Item>> }, () => reader.cancel());
  }
  const iterable = source as Partial<AsyncIterable<Item> & Iterable<Item>>;
  const iterator = iterable[Symbol.asyncIterator]?.() ?? iterable[Symbol.iterator]?.();
  return iterator && pullerOf(iterator, () => iterator.return?.());
}

/** The lines of a UTF-8 stream that is cut anywhere. */
export async function* rowsOf(chunks: AsyncIterable<unknown>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let open = '';
  for await (const chunk of chunks) {
    const rows = decoder.decode(chunk as Uint8Array, { stream: true }).split('\n');
    rows[0] = open + rows[0];
    open = rows.pop() as string;
    if (open.length > MAX_ROW) {
      throw new LipSyncError('limit-exceeded', 'A message is over 64 MB. Ask the service for a streamed reply.');
    }
    yield* rows;
  }
  yield open;
}
