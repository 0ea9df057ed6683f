import { rm } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { checkRange } from '../../core/checks.js';
import { optionError, quote } from '../../core/errors.js';
import { checkEncoding } from '../../io/text.js';
import { frameCountOf } from '../../tracks/poses.js';
import { writeTrack } from '../../tracks/write.js';
import { readInput, STANDARD_STREAM, statOf } from '../files.js';
import { addRigOptions, type CommandDefinition, numberOption, type RigFlags, readRig, readTuning } from '../flags.js';
import { isInPlace } from '../outputs.js';
import { addPerformOptions, type PerformFlags, readPerform } from '../perform-options.js';
import { Receipts } from '../receipts.js';
import { checkTarget, isUntouched, writeTarget } from '../replacing.js';
import { Terminal } from '../terminal.js';
import { MAX_FACE_BYTES, readCast } from './cast.js';
import { findChromium } from './chromium.js';
import { type LineFlags, readLine, soundPieces } from './line.js';
import { type Routes, runPage } from './page-server.js';

const MAX_SIDE = 4096;

interface Flags extends LineFlags, PerformFlags, RigFlags {
  avatar?: string;
  out?: string;
  size?: string;
  background?: string;
  fps?: number;
  zoom?: number;
  overwrite?: boolean;
  quiet?: boolean;
}

async function containerOf(out: string): Promise<'webm' | 'mp4' | 'png'> {
  const suffix = extname(out).toLowerCase();
  if (/[/\\]$/.test(out) || ((await statOf(out))?.isDirectory() ?? (suffix === '' && out !== STANDARD_STREAM)))
    return 'png';
  if (suffix === '.webm' || suffix === '.mp4') return suffix === '.mp4' ? 'mp4' : 'webm';
  throw optionError(`--out must be a .webm, an .mp4 or a folder for PNGs, not ${quote(out)}.`);
}

function readLook(flags: Flags, container: string) {
  const { size = '720x720', background = container === 'mp4' ? 'white' : 'transparent' } = flags;
  const [width, height] = /^(\d+)[x×](\d+)$/i.exec(size)?.slice(1).map(Number) ?? [];
  if (![width, height].every((side) => side >= 16 && side <= MAX_SIDE && side % 2 === 0)) {
    throw optionError(`--size must be two even numbers from 16 to ${MAX_SIDE}, such as 1280x720, not ${quote(size)}.`);
  }
  if (container === 'mp4' && /^transparent$/i.test(background)) {
    throw optionError('An .mp4 cannot be transparent. Give --background a colour, or write a .webm or PNGs.');
  }
  return {
    width,
    height,
    // A shell takes what follows "#" for a comment, so it may be left out.
    background: background.toLowerCase().replace(/^[\da-f]{6}$/, '#$&'),
    fps: checkRange('--fps', flags.fps ?? 30, 1, 120),
    zoom: checkRange('--zoom', flags.zoom ?? 1, 0.2, 2),
    perform: readPerform({ ...flags, perform: true }),
  };
}

async function render(lines: string[], flags: Flags, receipts: Receipts): Promise<number> {
  const [name] = lines;
  if (lines.length !== 1 || (await statOf(name))?.isDirectory()) throw optionError('Name one sound file to render.');
  if (name === STANDARD_STREAM && !flags.out) throw optionError('For standard input, --out must be given.');
  const out = flags.out || `${name.slice(0, name.length - extname(name).length)}.webm`;
  const container = await containerOf(out);
  const look = readLook(flags, container);
  const chromium = findChromium();
  const choice = { rig: await readRig(flags), tuning: await readTuning(flags) };
  const cast = await readCast(choice, flags.avatar);
  const { track, recording, sources, warnings } = await readLine(name, flags);
  if (
    await isInPlace(
      out,
      [...sources, flags.avatar].filter((path) => path !== undefined),
    )
  ) {
    throw optionError(`Writing ${out} would replace an input. Choose another --out.`);
  }
  const terminal = new Terminal();
  for (const warning of [...cast.notes, ...warnings]) terminal.print(`lipstream: warning: ${warning}`);

  const frames = frameCountOf(track, look.fps);
  const targetOf = async (output: string) => ({
    output,
    overwrite: flags.overwrite,
    earlier: await receipts.find(output),
  });
  const frameAt = (frame: number) => targetOf(join(out, `${String(frame + 1).padStart(6, '0')}.png`));
  const sound = soundPieces(recording);
  const routes: Routes = {
    order: () =>
      JSON.stringify({ container, look, choice, face: cast.face, fileNames: cast.paths.map((path) => basename(path)) }),
    track: () => writeTrack(track, 'json'),
    file: (at) => readInput(cast.paths[at], MAX_FACE_BYTES, 'Make it smaller.'),
    sound: async () => (await sound.next()).value,
    progress: (share) =>
      flags.quiet ? undefined : terminal.progress(share, `frame ${Math.round(share * frames)} of ${frames}`),
  };
  try {
    if (container === 'png') {
      for (let at = 0; at < frames; at++) await checkTarget(await frameAt(at));
      const frame = async (at: number, picture: Uint8Array) => {
        const target = await frameAt(at);
        receipts.add(target.output, await writeTarget(target, picture));
      };
      await runPage(chromium, { ...routes, frame });
      // An editor would take the end of a longer, earlier render for part of this one.
      for (let at = frames, stale = await frameAt(at); stale.earlier; stale = await frameAt(++at)) {
        if (await isUntouched(stale)) await rm(stale.output, { force: true });
      }
    } else {
      const target = await targetOf(out);
      await checkTarget(target);
      const seal = await writeTarget(target, (write) =>
        runPage(chromium, { ...routes, bytes: (at, piece) => write(piece, at) }),
      );
      receipts.add(out, seal);
    }
  } finally {
    terminal.clear();
    await sound.return(undefined);
  }
  if (!flags.quiet) terminal.print(`Rendered ${frames} frames to ${out}.`);
  return 0;
}

export const define: CommandDefinition = (command) => {
  command
    .usage('LINE [options]')
    .description(
      'Films a face that says one line, with its sound. It draws in Chromium, Chrome or Edge, without a window.',
    )
    .option('--avatar <face>', 'A .vrm, a .glb, a folder of pictures, "cartoon" or "head". Default cartoon')
    .option('-o, --out <path>', 'A .webm, an .mp4, or a folder for PNGs. Default: a .webm beside the line')
    .option('--size <pixels>', 'Default 720x720')
    .addOption(numberOption('--fps <n>', 'Default 30'))
    .option('--background <colour>', 'A CSS colour, or "transparent". Default: transparent, or white for .mp4')
    .addOption(numberOption('--zoom <n>', 'For a 3D face, 0.2 to 2. Default 1, head and shoulders'))
    .option('--overwrite', 'Replace files that lipstream did not write, or that were changed since')
    .option('-q, --quiet', 'Print only warnings and errors')
    .optionsGroup('A 3D face:');
  addRigOptions(command)
    .optionsGroup('What is said:')
    .option('-t, --text <text>', 'The transcript, or a file that holds it')
    .option('--language <tag>', 'The language of the transcript. Default en')
    .option('--encoding <name>', 'The encoding of the transcript. Default: detected', checkEncoding)
    .option('--timings <file>', 'Timed phonemes or words')
    .option('--speaker <name>', 'Whose lines to take from the timings of a dialogue')
    .option('--track <file>', 'Show this track or cue file, hand edits included')
    .optionsGroup('The performance:')
    .option('--style <style>', 'natural, expressive or crisp')
    .addOption(numberOption('--intensity <n>', 'How far the mouth moves, 0 to 2. Default 1'));
  addPerformOptions(command);
  return () => Receipts.during((receipts) => render(command.args, command.opts(), receipts));
};
