import { STANDARD_STREAM } from '../files.js';
import type { CommandDefinition } from '../flags.js';
import { Receipts } from '../receipts.js';
import { bakeOntoAvatar } from './gather.js';
import { failure } from './job.js';
import { planJobs } from './plan.js';
import { runJobs } from './pool.js';
import { BakeReport } from './report.js';
import { addBakeOptions, type BakeRequest, readRequest } from './request.js';

/** A bad file is named, and the rest still finish. */
async function bake(request: BakeRequest, receipts: Receipts): Promise<number> {
  const { json, quiet } = request.flags;
  const { jobs, problems, passedOver } = await planJobs(request, receipts);
  const printsResult = jobs.some(({ output }) => output === STANDARD_STREAM);
  const report = new BakeReport(
    json ? 'json' : quiet ? 'quiet' : 'plain',
    jobs.length + problems.length,
    printsResult ? process.stderr : process.stdout,
  );
  for (const note of [...request.notes, ...passedOver]) report.note(note);
  for (const { name, error } of problems) report.finished(name, undefined, failure(error));

  if (request.avatar && request.settings.gathers && jobs.length > 0)
    await bakeOntoAvatar(request.avatar.avatar, jobs, request, receipts, report);
  else
    await runJobs(jobs, request.settings, request.threads, {
      progress: (job, share) => report.progress(job.name, share),
      finished(job, outcome) {
        if (outcome.status === 'baked') receipts.add(job.output, outcome.receipt);
        report.finished(job.name, job.output, outcome);
      },
    });
  report.end();
  return report.counts.failed ? 1 : 0;
}

export const define: CommandDefinition = (command) => {
  command
    .usage('INPUT... [options]')
    .description(
      'Turns speech into animation files. An input is a WAV, FLAC, MP3, Ogg Vorbis or Opus file, any other sound or video that ffmpeg reads, a timing file, a folder of them, or "-" for standard input. A .txt, .srt, .TextGrid, .lab, .pho, .marks or .timings.json beside the audio is used too.',
    );
  addBakeOptions(command);
  return () => Receipts.during(async (receipts) => bake(await readRequest(command.args, command.opts()), receipts));
};
