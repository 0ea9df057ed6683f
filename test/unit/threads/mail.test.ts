import { MessageChannel } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { openInbox, openOutbox } from '../../../src/threads/mail/mailbox.js';
import { MOST_UNANSWERED } from '../../../src/threads/mail/port-mail.js';
import { createRing } from '../../../src/threads/mail/ring-mail.js';
import { seeded } from '../../support/speech.js';

const SIZE = 30;

function open(kind, capacity = 1000) {
  const { port1, port2 } = new MessageChannel();
  const ring = createRing(SIZE, capacity);
  const [from, to] = kind === 'ring' ? [{ ring }, { ring }] : [{ port: port1 }, { port: port2 }];
  const got = [];
  const outbox = openOutbox({ size: SIZE, ...from });
  // Each record starts with its own length.
  const onRecord = (pipeline, record) => got.push([pipeline, ...record.subarray(0, record[0])]);
  const inbox = openInbox({ size: SIZE, ...to }, { onRecord, onFlush() {} });
  onTestFinished(() => [inbox, outbox, port1].map((end) => end.close()));
  return { outbox, inbox, got };
}

test.each(['ports', 'ring'])(
  '%s: records of any length, in batches of any size, arrive whole and in order',
  async (kind) => {
    const random = seeded(3);
    const { outbox, got } = open(kind);
    const sent = Array.from({ length: 600 }, (_, i) => {
      const length = 1 + Math.floor(random() * SIZE);
      const record = Float64Array.from({ length: SIZE }, (_, k) => (k === 0 ? length : random() - 0.5));
      outbox.write(1 + (i % 7), record, length);
      if (random() < 0.15) outbox.flush();
      return [1 + (i % 7), ...record.subarray(0, length)];
    });
    outbox.flush();
    await expect.poll(() => got.length).toBe(sent.length);
    expect(got).toEqual(sent);
  },
);

function flood(outbox, from, to) {
  for (let i = from; i < to; i++) {
    outbox.write(1, Float64Array.of(2, i), 2);
    outbox.flush();
  }
}

test('a ring that was not read keeps the newest', () => {
  const { outbox, inbox, got } = open('ring', 31);
  flood(outbox, 0, 5000);
  inbox.collect();
  expect(got.map((record) => record[2])).toEqual(Array.from({ length: 31 }, (_, i) => 4969 + i));
});

test('ports stop sending to a reader that does not answer, and go on when it does', async () => {
  const { outbox, got } = open('ports');
  flood(outbox, 0, 5000);
  await expect.poll(() => got.length).toBe(MOST_UNANSWERED);
  await expect
    .poll(() => {
      flood(outbox, 5000, 5001);
      return got[MOST_UNANSWERED]?.[2];
    })
    .toBe(5000);
});
