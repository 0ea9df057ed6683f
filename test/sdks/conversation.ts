import { expect, test } from 'vitest';

const isOpen = ({ opening }) => opening > 0.5;
const share = (rows, holds) => rows.filter(holds).length / rows.length;

export async function expectSpeech(run) {
  await run(() => mouthOpens());
  const rows = await run(() => observeFor(1500));
  expect(new Set(rows.map(({ shape }) => shape)).size).toBeGreaterThan(4);
  expect(
    share(
      rows.filter(({ paths }) => paths > 0),
      isOpen,
    ),
  ).toBeGreaterThan(0.7);
  expect(Math.max(...rows.map(({ paths }) => paths))).toBe(1);
}

export async function expectStillness(run, ms = 800) {
  const rows = await run((ms) => observeFor(ms), ms);
  expect(Math.max(...rows.map(({ opening }) => opening))).toBeLessThan(0.1);
}

/**
 * What every adapter must do. `start()` joins a session and resolves with the service's side of it: `reply()`,
 * `userStarts()`, `userStops()`, `drop()`, `recover()` and, where the protocol has them, `checkTruncates()`.
 */
export function testConversation(run, start) {
  test('follows the reply, played once, and stops within 150 ms for the user, whose voice it never shows', async () => {
    const service = await start();
    await service.reply();
    await expectSpeech(run);
    expect(await run(() => face.state)).toBe('speaking');

    await run(async () => {
      await mouthOpens();
      window.watching = observe(() => seen.listeningAt > 0 && performance.now() > seen.listeningAt + 900);
      user.start();
    });
    await service.userStarts();
    const [rows, heardAt] = await run(async () => [await watching, seen.listeningAt]);
    const lastMs = (holds) => Math.round(rows.findLast(holds).time - heardAt);
    const [sound, mouth] = [lastMs(({ paths }) => paths > 0), lastMs(isOpen)];
    console.info(`After the barge-in, sound lasted ${sound} ms and the mouth ${mouth} ms.`);
    expect(Math.max(sound, mouth)).toBeLessThanOrEqual(150);
    await expectStillness(run);
    await service.checkTruncates?.();

    await run(() => user.stop());
    await service.userStops();
    await run(() => until(() => seen.states.includes('thinking')));
    await service.reply();
    await expectSpeech(run);
    const { states, errors } = await run(() => seen);
    expect([states.join(' '), errors]).toEqual([expect.stringMatching(/speaking listening .*thinking speaking$/), []]);
  });

  test('animates the reply after a dropped connection, and then lets go', async () => {
    const service = await start();
    await service.reply();
    await run(() => mouthOpens());
    await service.drop();
    await run(async () => {
      // Whatever had arrived plays out first.
      for (let still = false; !still; ) still = (await observeFor(1000)).every(({ opening }) => opening < 0.1);
    });
    await service.recover();
    await service.reply();
    await expectSpeech(run);

    await run(() => app.link.dispose());
    await run(() => sleep(400));
    await expectStillness(run);
    expect(await run(() => [face.state, lips.status])).toEqual(['idle', 'no-input']);
  });
}
