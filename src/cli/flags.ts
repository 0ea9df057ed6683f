import { type Command, Option } from 'commander';
import { checkOneOf } from '../core/checks.js';
import { optionError, quote } from '../core/errors.js';
import { toNumber } from '../io/lines.js';
import { parseMapping } from '../rigs/files/parse-mapping.js';
import { parseTuning } from '../rigs/files/parse-tuning.js';
import type { Mapping, Tuning } from '../rigs/mapping.js';
import { type PresetName, presets } from '../rigs/presets/index.js';
import { readFileAs } from './files.js';

/** Adds a command's arguments and options, and returns what runs it and gives its exit status. */
export type CommandDefinition = (command: Command) => (rawArguments: string[]) => Promise<number>;

export const MAX_SETTINGS_BYTES = 2 ** 20;

export function numberOf(flag: string, text: string): number {
  if (Number.isNaN(toNumber(text))) throw optionError(`${flag} must be a number, not ${quote(text)}.`);
  return toNumber(text);
}

export const numberOption = (flags: string, description: string): Option =>
  new Option(flags, description).argParser((text) => numberOf(flags.replace(/^-\w, | <.*/g, ''), text));

export interface RigFlags {
  rig?: string;
  mapping?: string;
  tuning?: string;
}

export const addRigOptions = (command: Command): Command =>
  command
    .option('--rig <rig>', "A preset's name or a mapping file")
    .option('--mapping <rig>', 'The same as --rig')
    .option('--tuning <file>', 'Corrections to the rig');

export const readTuning = async ({ tuning }: RigFlags): Promise<Tuning | undefined> =>
  tuning === undefined ? undefined : readFileAs(tuning, MAX_SETTINGS_BYTES, parseTuning);

export async function readRig({ mapping, rig = mapping }: RigFlags): Promise<PresetName | Mapping | undefined> {
  if (rig === undefined) return undefined;
  if (/[./\\]/.test(rig)) return readFileAs(rig, MAX_SETTINGS_BYTES, parseMapping);
  return checkOneOf('--rig', rig, Object.keys(presets) as PresetName[]);
}
