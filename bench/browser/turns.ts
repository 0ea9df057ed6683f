// A virtual machine's speed drifts within seconds. So all scenes are open at once, and run in short turns, one at a time.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Scene } from './page.js';
import type { Stage } from './stage.js';
import { audioThreadUse, CATEGORIES, processCpuSeconds, splitByAudioProcess, trace } from './threads.js';

export interface Take {
  /** Of one core: the audio thread, and all threads of the page's process. */
  share: number;
  processShare: number;
  p99QuantumUs: number;
  worstQuantumUs: number;
  underruns: number;
  /** How many mouths opened. */
  moved: number;
}

/** Time for the compiler to settle, and for silent voices to fall asleep. */
const WARM_UP_SECONDS = 5;
const TURN_SECONDS = 0.6;
/** Lines last this much longer than needed, as opening the other pages takes time. */
const SPARE_SECONDS = 30;

/** Runs each scene for `seconds` under a trace, and as long again without one, as tracing costs the process much. */
export async function measureInTurns({ browser, open }: Stage, scenes: Scene[], seconds: number): Promise<Take[]> {
  const visits: (Awaited<ReturnType<Stage['open']>> & { sampleRate: number })[] = [];
  const session = await browser.newBrowserCDPSession();
  const inTurns = async (turn: (index: number) => Promise<unknown>) => {
    for (let lap = 0; lap < seconds / TURN_SECONDS; lap++) {
      for (const [i, { call }] of visits.entries()) {
        await call('setRunning', true);
        await turn(i);
        await call('setRunning', false);
      }
    }
  };
  const onAll = <T>(job: (visit: (typeof visits)[number]) => Promise<T>) => Promise.all(visits.map(job));
  try {
    for (const scene of scenes) {
      const visit = await open(scene.isolated);
      const sampleRate = await visit.call('startScene', scene, WARM_UP_SECONDS + 2 * seconds + SPARE_SECONDS);
      await visit.call('setRunning', false);
      visits.push({ ...visit, sampleRate });
    }
    await onAll(({ call }) => call('setRunning', true));
    await sleep(1000 * WARM_UP_SECONDS);
    await onAll(({ call }) => call('setRunning', false));
    await sleep(200);

    const events = await trace(browser, visits[0].page, [CATEGORIES.audio], () =>
      inTurns(() => sleep(1000 * TURN_SECONDS)),
    );
    const processes = splitByAudioProcess(events);
    if (processes.length !== scenes.length) throw new Error('The trace does not have one process for each scene.');

    const before = await onAll(({ call }) => call('readScene'));
    const spent = scenes.map(() => ({ cpu: 0, wall: 0 }));
    await inTurns(async (i) => {
      const [{ pid }] = processes[i];
      const [cpu, wall] = [await processCpuSeconds(session, pid), performance.now()];
      await sleep(1000 * TURN_SECONDS);
      spent[i].cpu += (await processCpuSeconds(session, pid)) - cpu;
      spent[i].wall += (performance.now() - wall) / 1000;
    });
    const after = await onAll(({ call }) => call('readScene'));
    return visits.map(({ sampleRate }, i) => {
      const { share, p99QuantumUs, worstQuantumUs } = audioThreadUse(processes[i], sampleRate);
      const [processShare, underruns] = [spent[i].cpu / spent[i].wall, after[i].underruns - before[i].underruns];
      return { share, processShare, p99QuantumUs, worstQuantumUs, underruns, moved: after[i].moved };
    });
  } finally {
    await session.detach();
    await onAll(({ page }) => page.close());
  }
}
