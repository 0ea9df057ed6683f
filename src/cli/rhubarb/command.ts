import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { renderTrack } from '../../bake/bake.js';
import { checkOneOf, checkRange } from '../../core/checks.js';
import { messageOf, optionError, quote } from '../../core/errors.js';
import type { FormatName } from '../../tracks/format-table.js';
import { writeTrack } from '../../tracks/write.js';
import { identify, STANDARD_STREAM, writeOutput } from '../files.js';
import { type CommandDefinition, numberOf } from '../flags.js';
import { openRecording, openTranscript, rereadable } from '../input-files.js';
import { packageVersion } from '../installation.js';
import { Receipts } from '../receipts.js';
import { writeTarget } from '../replacing.js';
import { installStandIn } from './install.js';
import { LEVELS, RhubarbLog } from './log.js';

/** The release whose flags and output this follows. Plug-ins read it from `--version`. */
const RHUBARB_VERSION = '1.14.0';

const USAGE = `Usage: lipstream rhubarb [options] FILE

Takes the flags of Rhubarb Lip Sync and prints its formats, in place of "rhubarb".

  -f, --exportFormat FORMAT  tsv, xml, json or dat. Default tsv
  -o, --output FILE          Default: standard output
  -d, --dialogFile FILE      The transcript
  -r, --recognizer NAME      pocketSphinx (English) or phonetic (ignores the transcript)
  --extendedShapes LETTERS   Which of G, H and X are drawn. Default GHX
  --datFrameRate N           10 to 100. Default 24
  --datUsePrestonBlair       Write Preston Blair's names in place of letters
  -q, --quiet                Print only warnings and errors
  --machineReadable          Print JSON lines on standard error
  --consoleLevel LEVEL       Trace, Debug, Info, Warn, Error or Fatal. Default Warn
  --logFile FILE             Also write a log
  --logLevel LEVEL           Default Debug
  --threads N                Accepted; one file takes one thread
  --overwrite                Replace a file that lipstream did not write, or that was changed since
  --install FOLDER           Write a program called "rhubarb" there, for a plug-in to run
  --version
`;

/** Rhubarb only renames its own shapes, so it never writes WQ. */
const PRESTON_BLAIR: Readonly<Record<string, string>> = {
  A: 'MBP',
  B: 'etc',
  C: 'E',
  D: 'AI',
  E: 'O',
  F: 'U',
  G: 'FV',
  H: 'L',
  X: 'rest',
};

const TEXT = { type: 'string' } as const;
const SWITCH = { type: 'boolean' } as const;
const OPTIONS = {
  exportFormat: { ...TEXT, short: 'f', default: 'tsv' },
  output: { ...TEXT, short: 'o', default: STANDARD_STREAM },
  dialogFile: { ...TEXT, short: 'd' },
  recognizer: { ...TEXT, short: 'r', default: 'pocketSphinx' },
  extendedShapes: { ...TEXT, default: 'GHX' },
  datFrameRate: { ...TEXT, default: '24' },
  datUsePrestonBlair: SWITCH,
  quiet: { ...SWITCH, short: 'q' },
  machineReadable: SWITCH,
  consoleLevel: { ...TEXT, default: 'Warn' },
  logFile: TEXT,
  logLevel: { ...TEXT, default: 'Debug' },
  threads: { ...TEXT, default: '1' },
  overwrite: SWITCH,
  install: TEXT,
  version: SWITCH,
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

/** Rhubarb takes its names in any letter case. */
function choose<T extends string>(flag: string, value: string, choices: readonly T[]): T {
  return checkOneOf(
    `--${flag}`,
    choices.find((choice) => choice.toLowerCase() === value.toLowerCase()) ?? value,
    choices,
  );
}

async function refuseSameFile(paths: readonly (string | undefined)[]): Promise<void> {
  const seen = new Set<string>();
  for (const path of paths) {
    if (path === undefined || path === STANDARD_STREAM) continue;
    const file = await identify(path);
    if (seen.has(file)) throw optionError(`${path} is named twice, so it would be overwritten. Choose another path.`);
    seen.add(file);
  }
}

function save(output: string, content: string | Uint8Array, { overwrite }: Flags): Promise<void> {
  return Receipts.during(async (receipts) => {
    receipts.add(output, await writeTarget({ output, overwrite, earlier: await receipts.find(output) }, content));
  });
}

async function animate(input: string, flags: Flags, log: RhubarbLog): Promise<void> {
  const kind = choose('exportFormat', flags.exportFormat, ['tsv', 'xml', 'json', 'dat']);
  const english = choose('recognizer', flags.recognizer, ['pocketSphinx', 'phonetic']) === 'pocketSphinx';
  const fps =
    kind === 'dat' ? checkRange('--datFrameRate', numberOf('--datFrameRate', flags.datFrameRate), 10, 100) : undefined;
  checkRange('--threads', numberOf('--threads', flags.threads), 1, 65536);
  if (!/^[A-HX]*$/i.test(flags.extendedShapes)) {
    throw optionError(`--extendedShapes must be some of G, H and X, not ${quote(flags.extendedShapes)}.`);
  }

  log.start(input);
  try {
    const text = flags.dialogFile === undefined ? undefined : await openTranscript(flags.dialogFile);
    const recording = await openRecording(await rereadable(input));
    const onProgress = (share: number) => log.progress(share);
    const { track, warnings } = await renderTrack(
      { recording, text: english ? text : undefined, onProgress },
      resolve(input),
    );
    for (const { message } of warnings) log.warn(message);
    const format: FormatName = kind === 'dat' ? kind : `rhubarb-${kind}`;
    const extendedShapes = flags.extendedShapes.toUpperCase().replace(/[A-F]/g, '');
    const cues = new TextDecoder().decode(writeTrack(track, format, { rig: 'rhubarb', fps, extendedShapes }));
    const renames = kind === 'dat' && flags.datUsePrestonBlair;
    await save(flags.output, renames ? cues.replace(/(?<= )[A-HX]$/gm, (shape) => PRESTON_BLAIR[shape]) : cues, flags);
  } catch (cause) {
    throw new Error(`Error processing file ${input}. ${messageOf(cause)}`, { cause });
  }
}

/** Like Rhubarb's, the exit status is 1 for any failure. */
async function rhubarb(args: string[]): Promise<number> {
  const quiet = args.includes('-q') || args.includes('--quiet');
  const log = new RhubarbLog(quiet ? 'quiet' : args.includes('--machineReadable') ? 'machine' : 'plain');
  let saveLog = async () => {};
  try {
    const { values: flags, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    if (flags.version) {
      const note = `This is lipstream ${await packageVersion()}, which takes that release's flags.`;
      await writeOutput(STANDARD_STREAM, `\nRhubarb Lip Sync version ${RHUBARB_VERSION}\n${note}\n`);
      return 0;
    }
    if (flags.install !== undefined) {
      const path = await installStandIn(flags.install, (output, text) => save(output, text, flags));
      await writeOutput(STANDARD_STREAM, `${resolve(path)}\n`);
      return 0;
    }
    if (positionals.length !== 1) throw optionError('Name one sound file. For a batch, use "lipstream bake".');
    log.consoleLevel = choose('consoleLevel', flags.consoleLevel, LEVELS);
    const logLevel = choose('logLevel', flags.logLevel, LEVELS);
    const { output, logFile, dialogFile } = flags;
    await refuseSameFile([positionals[0], dialogFile, output, logFile]);
    if (logFile !== undefined) saveLog = () => save(logFile, log.text(logLevel), flags);
    await animate(positionals[0], flags, log);
    log.success();
    await saveLog();
    return 0;
  } catch (error) {
    log.failure(messageOf(error));
    await saveLog().catch(() => {});
    return 1;
  }
}

/** It parses its own flags, as plug-ins expect even a wrong one to be reported in Rhubarb's way. */
export const define: CommandDefinition = (command) => {
  command.allowUnknownOption().configureHelp({ formatHelp: () => USAGE });
  return rhubarb;
};
