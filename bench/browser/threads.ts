// CPU time of single threads, from the thread clocks in a Chromium trace. Unlike wall time, it leaves out
// other programs, and it includes what the browser spends on nodes, messages and garbage.
import type { Browser, CDPSession, Page } from 'playwright-core';

/** Times are microseconds: `ts` and `dur` by the wall clock, `tts` and `tdur` by the thread's CPU clock. */
export interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  tts?: number;
  tdur?: number;
}

export interface AudioThreadUse {
  /** The thread's CPU time per second of audio rendered: 0.25 is a quarter of a core. */
  share: number;
  quanta: number;
  /** CPU time of one quantum of 128 samples. */
  p99QuantumUs: number;
  worstQuantumUs: number;
  /** The most CPU time from the end of one quantum to the end of the next, messages and garbage included. */
  worstTurnUs: number;
}

const QUANTUM_EVENT = 'RealtimeAudioDestinationHandler::Render';
const TASK_EVENT = 'RunTask';
const MAIN_THREAD = 'CrRendererMain';

export const CATEGORIES = { audio: 'webaudio', tasks: 'disabled-by-default-devtools.timeline' };

export async function trace(browser: Browser, page: Page, categories: string[], during: () => Promise<unknown>) {
  await browser.startTracing(page, { categories: ['-*', ...categories] });
  await during();
  return JSON.parse((await browser.stopTracing()).toString()).traceEvents as TraceEvent[];
}

// Chromium leaves out a thread duration that rounds to nothing.
const cpuOf = ({ tdur = 0 }: TraceEvent) => tdur;

function quantaOf(events: TraceEvent[]) {
  const quanta = events.filter(({ name, tts }) => name === QUANTUM_EVENT && tts !== undefined);
  if (quanta.length < 2) throw new Error('The trace has no thread times for audio. Use Chromium on Linux or macOS.');
  if (quanta.some(({ tid }) => tid !== quanta[0].tid)) throw new Error('More than one thread rendered audio.');
  return quanta.sort((a, b) => a.ts - b.ts);
}

/** A gap this long between quanta is a suspended context, and the time after it is left out as its start-up. */
const [SUSPENDED_US, SETTLING_US] = [300_000, 100_000];

/** The events of each process that rendered audio, in the order in which they began to. */
export function splitByAudioProcess(events: TraceEvent[]): TraceEvent[][] {
  const quanta = events.filter(({ name }) => name === QUANTUM_EVENT).sort((a, b) => a.ts - b.ts);
  return [...new Set(quanta.map(({ pid }) => pid))].map((id) => quanta.filter(({ pid }) => pid === id));
}

export function audioThreadUse(events: TraceEvent[], sampleRate: number): AudioThreadUse {
  const quanta = quantaOf(events);
  const endOf = (quantum: TraceEvent) => (quantum.tts as number) + cpuOf(quantum);
  const [turns, costs]: number[][] = [[], []];
  for (let i = 1, resumedAt = quanta[0].ts; i < quanta.length; i++) {
    if (quanta[i].ts - quanta[i - 1].ts > SUSPENDED_US) resumedAt = quanta[i].ts;
    if (quanta[i].ts - resumedAt < SETTLING_US) continue;
    turns.push(endOf(quanta[i]) - endOf(quanta[i - 1]));
    costs.push(cpuOf(quanta[i]));
  }
  costs.sort((a, b) => a - b);
  return {
    share: turns.reduce((sum, turn) => sum + turn) / 1e6 / ((turns.length * 128) / sampleRate),
    quanta: turns.length,
    p99QuantumUs: costs[Math.floor(costs.length * 0.99)],
    worstQuantumUs: costs[costs.length - 1],
    worstTurnUs: turns.reduce((worst, turn) => Math.max(worst, turn)),
  };
}

/** The longest task on the thread of the page that rendered audio, in milliseconds. */
export function longestPageTask(events: TraceEvent[]): { cpuMs: number; wallMs: number } {
  const [{ pid }] = quantaOf(events);
  const main = events.find(
    (event) => event.pid === pid && (event as { args?: { name?: string } }).args?.name === MAIN_THREAD,
  );
  const tasks = events.filter(({ name, tid }) => name === TASK_EVENT && tid === main?.tid);
  if (tasks.length === 0) throw new Error('The trace has no tasks of the page.');
  const most = (of: (task: TraceEvent) => number) => tasks.reduce((top, task) => Math.max(top, of(task)), 0) / 1000;
  return { cpuMs: most(cpuOf), wallMs: most(({ dur = 0 }) => dur) };
}

/** CPU seconds used so far by the process of a page: its page, worker and audio threads together. */
export async function processCpuSeconds(session: CDPSession, pid: number): Promise<number> {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return processInfo.find(({ id }) => id === pid)?.cpuTime ?? Number.NaN;
}
