import { parentPort, workerData } from 'node:worker_threads';
import { type BakeSettings, type Job, runJob } from './job.js';

// Answers each job with shares of progress, then its outcome.
parentPort?.on('message', async (job: Job) => {
  const outcome = await runJob(job, workerData as BakeSettings, (share) => parentPort?.postMessage(share));
  parentPort?.postMessage(outcome);
});
