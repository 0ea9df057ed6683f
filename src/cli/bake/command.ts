import { constants } from 'node:os';
import { dirname } from 'node:path';
import { removeUnfinished, STANDARD_STREAM } from '../files.js';
import type { CommandDefinition } from '../flags.js';
import { failure } from './job.js';
import { planJobs } from './plan.js';
import { runJobs } from './pool.js';
import { Receipts } from './receipts.js';
import { BakeReport } from './report.js';
import { addBakeOptions, type BakeRequest, readRequest } from './request.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** A bad file is named, and the rest still finish. */
async function bake(request: BakeRequest): Promise<number> {
  const { json, quiet } = request.flags;
  const receipts = new Receipts();
  const { jobs, problems } = await planJobs(request, receipts);
  const printsResult = jobs.some(({ output }) => output === STANDARD_STREAM);
  const report = new BakeReport(
    json ? 'json' : quiet ? 'quiet' : 'plain',
    jobs.length + problems.length,
    printsResult ? process.stderr : process.stdout,
  );
  for (const { name, error } of problems) report.finished(name, undefined, failure(error));

  // An interrupted batch goes on from where it stopped.
  const interrupt = async (signal: (typeof SIGNALS)[number]) => {
    await receipts.save().catch(() => {});
    for (const folder of new Set(jobs.map(({ output }) => dirname(output)))) removeUnfinished(folder);
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  await runJobs(jobs, request.settings, request.threads, {
    progress: (job, share) => report.progress(job.name, share),
    finished(job, outcome) {
      if (outcome.status === 'baked') receipts.add(job.output, outcome.receipt);
      report.finished(job.name, job.output, outcome);
    },
  });
  await receipts.save();
  for (const signal of SIGNALS) process.off(signal, interrupt);
  report.end();
  return report.counts.failed ? 1 : 0;
}

export const define: CommandDefinition = (command) => {
  command
    .usage('INPUT... [options]')
    .description(
      'Turns speech into animation files. An input is a WAV, FLAC, MP3, Ogg Vorbis or Opus file, a timing file, a folder of them, or "-" for standard input. A .txt, .TextGrid, .pho, .marks or .timings.json beside the audio is used too.',
    );
  addBakeOptions(command);
  return async () => bake(await readRequest(command.args, command.opts()));
};
