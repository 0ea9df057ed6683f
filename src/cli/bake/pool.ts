import { Worker } from 'node:worker_threads';
import { threadScript } from '../installation.js';
import { type BakeSettings, failure, type Job, type Outcome, runJob } from './job.js';

interface Runner {
  run(job: Job, onProgress: (share: number) => void): Promise<Outcome>;
  close(): Promise<unknown> | undefined;
}

export interface PoolListener {
  progress(job: Job, share: number): void;
  finished(job: Job, outcome: Outcome): void;
}

/** A thread that dies fails only its own job, and the next job starts a new one. */
function createThread(script: string, settings: BakeSettings): Runner {
  let worker: Worker | undefined;
  let receive = (_message: number | Outcome) => {};
  const start = () =>
    new Worker(script, { workerData: settings })
      .on('message', (message) => receive(message))
      .on('error', (error) => {
        worker = undefined;
        receive(failure(error));
      });
  return {
    run: (job, onProgress) =>
      new Promise((resolve) => {
        receive = (message) => (typeof message === 'number' ? onProgress(message) : resolve(message));
        worker ??= start();
        worker.postMessage(job);
      }),
    close: () => worker?.terminate(),
  };
}

/** Runs the jobs on up to `threads` threads, of which this is one. */
export async function runJobs(jobs: readonly Job[], settings: BakeSettings, threads: number, listener: PoolListener) {
  const runners: Runner[] = [{ run: (job, onProgress) => runJob(job, settings, onProgress), close: () => undefined }];
  while (threadScript && runners.length < Math.min(threads, jobs.length)) {
    runners.push(createThread(threadScript, settings));
  }
  const queue = jobs.values();
  const drain = async (runner: Runner) => {
    for (const job of queue) listener.finished(job, await runner.run(job, (share) => listener.progress(job, share)));
    await runner.close();
  };
  await Promise.all(runners.map(drain));
}
