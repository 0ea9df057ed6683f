import { parseArgs } from 'node:util';
import { checkOneOf, checkRange } from '../src/core/checks.js';
import { messageOf } from '../src/core/errors.js';
import { measureLongLine } from './browser/long-line.js';
import { describeMachine } from './browser/machine.js';
import { CROWDS, measureScenes, PEERS } from './browser/scenes.js';
import { openStage } from './browser/stage.js';
import { measureStart } from './browser/start.js';

interface Outcome {
  figures: unknown;
  text: string;
  problems?: string[];
}

const PARTS = ['crowd', 'peer', 'start', 'long'] as const;

const USAGE = `Usage: npm run bench:crowd -- [PART...] [--seconds 6] [--rounds 1] [--json]

Measures CPU time and memory in real Chromium. Parts, all by default:
  crowd   58 voices, sounding and silent; exits with 1 if any takes over a quarter of the audio thread
  peer    one voice, against HeadAudio
  start   time until createLipSync() resolves
  long    ten minutes of audio in one write()`;

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seconds: { type: 'string', default: '6' },
      rounds: { type: 'string', default: '1' },
      json: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  if (values.help) return console.log(USAGE);
  const parts = positionals.length > 0 ? positionals.map((part) => checkOneOf('A part', part, PARTS)) : PARTS;
  const seconds = checkRange('--seconds', Number(values.seconds), 2, 60);
  const rounds = Math.round(checkRange('--rounds', Number(values.rounds), 1, 15));

  const stage = await openStage();
  const measure = {
    crowd: () => measureScenes(stage, CROWDS, seconds, rounds),
    peer: () => measureScenes(stage, PEERS, seconds, rounds),
    start: () => measureStart(stage),
    long: () => measureLongLine(stage, seconds),
  };
  try {
    const report: Record<string, unknown> = {};
    for (const part of parts) {
      const { figures, text, problems = [] }: Outcome = await measure[part]();
      report[part] = figures;
      if (!values.json) console.log(`${text}\n`);
      for (const problem of problems) console.error(`bench: ${problem}`);
      if (problems.length > 0) process.exitCode = 1;
    }
    const machine = describeMachine(stage.browser);
    console.log(values.json ? JSON.stringify({ version: 1, machine, ...report }, null, 2) : machine);
  } finally {
    await stage.close();
  }
}

await main().catch((error) => {
  console.error(`bench: ${messageOf(error)}`);
  process.exitCode = 1;
});
