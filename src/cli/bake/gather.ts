import { animateAvatar } from '../../tracks/puppets/animate.js';
import type { Avatar } from '../../tracks/puppets/avatar.js';
import type { Track } from '../../tracks/track.js';
import type { Receipts, Warning } from '../receipts.js';
import { checkTarget, hashOf, writeTarget } from '../replacing.js';
import { hashInputs, type Job, skipUnchanged, writingOf } from './job.js';
import { runJobs } from './pool.js';
import type { BakeReport } from './report.js';
import type { BakeRequest } from './request.js';

/** Bakes every line, and writes the avatar once with a clip for each that succeeded. */
export async function bakeOntoAvatar(
  avatar: Avatar,
  jobs: readonly Job[],
  { settings, threads }: BakeRequest,
  receipts: Receipts,
  report: BakeReport,
): Promise<void> {
  const [{ output, earlier }] = jobs;
  const target = { output, earlier, overwrite: settings.overwrite };
  const hashes: string[] = [];
  for (const job of jobs) hashes.push(await hashInputs(job, settings).catch(() => 'unreadable'));
  const inputHash = hashOf(hashes.join());
  const skipped = !settings.force && earlier?.inputHash === inputHash && (await skipUnchanged(target, earlier));
  if (skipped && skipped.status !== 'failed') {
    for (const { message } of skipped.warnings) report.note(message);
    for (const { name } of jobs) report.finished(name, output, { ...skipped, warnings: [] });
    return;
  }
  await checkTarget(target);

  const tracks = new Map<Job, Track>();
  const warnings: Warning[] = [];
  await runJobs(jobs, settings, threads, {
    progress: (job, share) => report.progress(job.name, share),
    finished(job, outcome) {
      report.finished(job.name, output, outcome);
      if (outcome.status === 'failed' || !outcome.track) return;
      tracks.set(job, outcome.track);
      warnings.push(...outcome.warnings.map(({ code, message }) => ({ code, message: `${job.name}: ${message}` })));
    },
  });
  const clips = jobs
    .filter((job) => tracks.has(job))
    .map((job) => ({ name: job.clip, track: tracks.get(job) as Track }));
  if (clips.length === 0) return;
  const seal = await writeTarget(target, animateAvatar(avatar, clips, writingOf(settings)));
  receipts.add(output, { ...seal, warnings, inputHash: clips.length === jobs.length ? inputHash : '' });
}
