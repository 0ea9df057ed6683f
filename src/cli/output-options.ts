import type { Command } from 'commander';
import { checkOneOf } from '../core/checks.js';
import { optionError } from '../core/errors.js';
import type { FormatOption, WriteOptions } from '../tracks/format.js';
import { FORMAT_NAMES, FORMATS, type FormatName, formatOfFileName } from '../tracks/format-table.js';
import { emptyTrack } from '../tracks/track.js';
import { writeTrack } from '../tracks/write.js';
import { type AvatarFile, openAvatarFile } from './avatar-file.js';
import { naming } from './files.js';
import { addRigOptions, numberOption, type RigFlags, readRig, readTuning } from './flags.js';
import { addPerformOptions, type PerformFlags, readPerform } from './perform-options.js';

export interface OutputFlags
  extends RigFlags,
    PerformFlags,
    Omit<WriteOptions, keyof RigFlags | 'wav' | 'avatar' | 'perform'> {
  avatar?: string;
  decompress?: boolean;
  format?: string;
  out?: string;
  overwrite?: boolean;
}

/** The options of every command that writes tracks, and the list of formats at the end of its help. */
export function addOutputOptions(command: Command): Command {
  const formats = Object.entries(FORMATS).map(([name, { suffix, label, readable }]) => {
    return `  ${name.padEnd(14)}${suffix.padEnd(17)}${label}${readable ? '' : ' (write only)'}`;
  });
  command
    .optionsGroup('Output:')
    .option('-f, --format <format>', 'Default: told by the suffix of the output')
    .option('-o, --out <path>', 'A folder, a file, or "-". Default: beside each input');
  addRigOptions(command)
    .option('--style <style>', 'natural, expressive or crisp')
    .addOption(numberOption('--fps <n>', 'Put rows, cues and keys on whole frames at this rate'))
    .addOption(numberOption('--min-hold <seconds>', 'The least time that a shape stays'))
    .addOption(numberOption('--tolerance <n>', 'How far a thinned curve may stray, 0 to 0.5'))
    .option('--extended-shapes <letters>', "Which of Rhubarb's G, H and X are drawn. Default GHX")
    .option('--overwrite', 'Replace files that lipstream did not write, or that were changed since')
    .optionsGroup('Your character:')
    .option(
      '--avatar <file>',
      'A .glb, .gltf, .vrm or .model3.json to write for. With --out FILE.glb, it gets every line',
    )
    .option('--decompress', "Take the avatar's meshopt compression off, for Blender and Godot")
    .option('--perform', 'Add blinks, gaze, brows, head motion and emotions');
  return addPerformOptions(command).addHelpText('after', `\nFormats:\n${formats.join('\n')}`);
}

/** Checks the format's name, and refuses those of the `given` options that it would ignore. */
export function chooseFormat(name: string, given: Partial<Record<FormatOption, unknown>>): FormatName {
  const format = checkOneOf('--format', name, FORMAT_NAMES);
  for (const [option, value] of Object.entries(given)) {
    if (value === undefined || FORMATS[format].options.includes(option as FormatOption)) continue;
    const flag =
      option === 'perform' ? 'perform, --emotion, --seed or --mask' : option.replace(/[A-Z]/, '-$&').toLowerCase();
    throw optionError(`The ${format} format takes no --${flag}.`);
  }
  return format;
}

/** The options that shape a file and not the motion in it. */
export async function readWriting({ fps, minHold, extendedShapes, ...flags }: OutputFlags): Promise<WriteOptions> {
  return {
    rig: await readRig(flags),
    tuning: await readTuning(flags),
    perform: readPerform(flags),
    fps,
    minHold,
    extendedShapes,
  };
}

export async function readAvatar({ avatar: path, decompress }: OutputFlags): Promise<AvatarFile | undefined> {
  if (path === undefined && decompress) throw optionError('--decompress needs --avatar.');
  return path === undefined ? undefined : openAvatarFile({ path, decompress });
}

/** The format that an output's name asks for. A VRM with clips is still binary glTF. */
export const formatOfOutput = (out: string, flags: OutputFlags): FormatName | undefined =>
  flags.avatar !== undefined && /\.vrm$/i.test(out) ? 'gltf' : formatOfFileName(out);

export const formatOfAvatar = (file: AvatarFile | undefined): FormatName | undefined =>
  file && (file.avatar.kind === 'Live2D' ? 'live2d' : 'gltf');

/** A dry run finds a bad value, or an avatar that cannot speak, once and before any work. Gives what to warn of. */
export async function tryWriting(
  format: FormatName,
  writing: WriteOptions,
  file: AvatarFile | undefined,
): Promise<string[]> {
  if (format === 'valve') return [];
  const write = () => writeTrack(emptyTrack(), format, { ...writing, avatar: file?.avatar });
  if (!file) {
    write();
    return [];
  }
  const { avatar, paths } = file;
  await naming(paths[0], write);
  const compressed = 'It has meshopt compression, which is kept. For Blender or Godot, pass --decompress.';
  const notes = [...avatar.inspect(writing).notes, ...(avatar.compressed && format === 'gltf' ? [compressed] : [])];
  return notes.map((note) => `${paths[0]}: ${note}`);
}
