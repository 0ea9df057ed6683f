import { constants } from 'node:os';
import { dirname } from 'node:path';
import { FORMATS } from '../tracks/format-table.js';
import { readRequest } from './bake-flags.js';
import { failure } from './bake-job.js';
import { planJobs } from './bake-plan.js';
import { runJobs } from './bake-pool.js';
import { Receipts } from './bake-receipts.js';
import { BakeReport } from './bake-report.js';
import { removeUnfinished, STANDARD_STREAM } from './files.js';

const formatLines = Object.entries(FORMATS).map(([name, { suffix, label }]) => {
  return `  ${name.padEnd(14)}${suffix.padEnd(17)}${label}`;
});

export const bakeUsage = `Usage: lipstream bake INPUT... [options]

Turns speech into animation files. An input is a WAV, FLAC, MP3, Ogg Vorbis or
Opus file, a timing file, a folder of them, or "-" for standard input.
A .txt, .TextGrid, .pho, .marks or .timings.json beside the audio is used too.

Output
  -f, --format FORMAT        Default: json, or told by the suffix of --out
  -o, --out PATH             A folder, a file, or "-". Default: beside each input
  --rig RIG                  A preset's name or a mapping file
  --fps N                    Put rows, cues and keys on whole frames at this rate
  --min-hold SECONDS         The least time that a shape stays
  --tolerance N              How far a thinned curve may stray, 0 to 0.5
  --extended-shapes LETTERS  Which of Rhubarb's G, H and X are drawn. Default GHX

What is said
  -t, --text TEXT            The transcript, or a file that holds it
  --language TAG             The language of transcripts, such as "de". Default en
  --timings FILE             Timed phonemes or words
  --no-sidecars              Ignore the files beside the audio

Motion
  --style STYLE              natural, expressive or crisp. Default natural
  --jaw N                    How far the jaw moves, 0 to 2. Default 1
  --lips N                   How far the lips move, 0 to 2. Default 1
  --intensity N              How far the mouth moves, 0 to 2. Default 1
  --smoothness N             From 0 (sharp) to 1 (soft). Default 0.5
  --update-rate N            The blender's frames per second, 10 to 100. Default 100
  --live                     Show what listening would, with its lag
  --lag MS                   With --live: how late, 20 to 140. Default 40
  --gate=DBFS                Sound that stays below this level is not speech
  --model FILE               Use this model in place of the built-in one

The run
  -j, --jobs N               Threads. Default: one for each core
  --force                    Bake unchanged inputs again
  --overwrite                Allow an input, a .wav or hand edits to be replaced
  --json                     Print JSON lines for a program to read
  -q, --quiet                Print only warnings and errors

Formats
${formatLines.join('\n')}
`;

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Runs `lipstream bake` and gives its exit status. A bad file is named, and the rest still finish. */
export async function bake(args: string[]): Promise<number> {
  const request = await readRequest(args);
  const receipts = new Receipts();
  const { jobs, problems } = await planJobs(request, receipts);
  const printsResult = jobs.some(({ output }) => output === STANDARD_STREAM);
  const report = new BakeReport(
    request.style,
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
