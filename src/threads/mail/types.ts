// Packets and frames cross threads as records: arrays of numbers, each for one pipeline.

/** One end of a route. Records hold at most `size` numbers. */
export type Address = { size: number } & ({ port: MessagePort } | { ring: SharedArrayBuffer });

/** The writer's end. It never waits, and loses records rather than pile them up for a reader that has stalled. */
export interface Outbox {
  /** Whether the reader can `collect` records that were not flushed. */
  readonly shared: boolean;
  /** Copies the first `length` numbers of `record`. */
  write(pipeline: number, record: Float64Array, length: number): void;
  /** Wakes the reader for all that was written. This is the dear part. */
  flush(): void;
  close(): void;
}

export interface Reader {
  /** `record` is reused. What lies past the length that was written means nothing. */
  onRecord(pipeline: number, record: Float64Array): void;
  /** Follows the records of each flush. */
  onFlush(): void;
}

export interface Inbox {
  /** Reads whatever can be read now, flushed or not. */
  collect(): void;
  close(): void;
}
