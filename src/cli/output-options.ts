import type { Command } from 'commander';
import { checkOneOf } from '../core/checks.js';
import { optionError } from '../core/errors.js';
import type { FormatOption, WriteOptions } from '../tracks/format.js';
import { FORMAT_NAMES, FORMATS, type FormatName } from '../tracks/format-table.js';
import { addRigOptions, numberOption, type RigFlags, readRig } from './flags.js';

export interface OutputFlags extends RigFlags, Omit<WriteOptions, keyof RigFlags | 'wav'> {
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
  return addRigOptions(command)
    .option('--style <style>', 'natural, expressive or crisp')
    .addOption(numberOption('--fps <n>', 'Put rows, cues and keys on whole frames at this rate'))
    .addOption(numberOption('--min-hold <seconds>', 'The least time that a shape stays'))
    .addOption(numberOption('--tolerance <n>', 'How far a thinned curve may stray, 0 to 0.5'))
    .option('--extended-shapes <letters>', "Which of Rhubarb's G, H and X are drawn. Default GHX")
    .option('--overwrite', 'Replace files that lipstream did not write, or that were changed since')
    .addHelpText('after', `\nFormats:\n${formats.join('\n')}`);
}

/** Checks the format's name, and refuses those of the `given` options that it would ignore. */
export function chooseFormat(name: string, given: Partial<Record<FormatOption, unknown>>): FormatName {
  const format = checkOneOf('--format', name, FORMAT_NAMES);
  for (const [option, value] of Object.entries(given)) {
    if (value === undefined || FORMATS[format].options.includes(option as FormatOption)) continue;
    throw optionError(`The ${format} format takes no --${option.replace(/[A-Z]/, '-$&').toLowerCase()}.`);
  }
  return format;
}

/** The options that shape a file and not the motion in it. */
export async function readWriting({ fps, minHold, extendedShapes, ...flags }: OutputFlags): Promise<WriteOptions> {
  return { rig: await readRig(flags), fps, minHold, extendedShapes };
}
