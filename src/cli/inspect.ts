import { open } from 'node:fs/promises';
import { planAvatar } from '../avatars/detection/plan.js';
import { readGltf } from '../avatars/gltf/file.js';
import { readInventory } from '../avatars/gltf/inventory.js';
import { LipSyncError, optionError } from '../core/errors.js';
import { VISEMES } from '../core/visemes.js';
import type { RigChoice, RigReport } from '../rigs/binding.js';
import { parseTuning } from '../rigs/files/parse-tuning.js';
import { accessError, readFileAs } from './files.js';
import { addRigOptions, type CommandDefinition, MAX_SETTINGS_BYTES, type RigFlags, readRig } from './flags.js';
import { printable } from './terminal.js';

type Result =
  | ({ file: string; canSpeak: true; kind: string } & RigReport)
  | { file: string; canSpeak: false; error: { code: string; message: string } };

async function readAvatar(path: string): Promise<object> {
  const file = await open(path);
  try {
    return await readGltf({
      size: (await file.stat()).size,
      async read(start, length) {
        const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, start);
        return buffer.subarray(0, bytesRead);
      },
    });
  } finally {
    await file.close();
  }
}

async function examine(file: string, choice: RigChoice): Promise<Result> {
  try {
    const gltf = await readAvatar(file).catch((error) => {
      throw accessError('read', file, error);
    });
    const inventory = readInventory(gltf as never);
    return { file, canSpeak: true, kind: inventory.kind, ...planAvatar(inventory, choice).report };
  } catch (error) {
    if (!(error instanceof LipSyncError)) throw error;
    return { file, canSpeak: false, error: { code: error.code, message: error.message } };
  }
}

function describe(result: Result): string[] {
  if (!result.canSpeak) return [`${result.file}: cannot speak`, `  ${result.error.message}`];
  const listed = (names: readonly string[]) => names.join(', ') || 'nothing';
  const width = Math.max(...Object.keys(result.bound).map(({ length }) => length));
  const visemes = VISEMES.map((viseme) => {
    const terms = Object.entries(result.visemes[viseme]).map(([name, weight]) => `${name} ${+weight.toFixed(2)}`);
    return `    ${viseme.padEnd(4)} ${terms.join(', ') || 'rest'}${result.borrowed.includes(viseme) ? ' (borrowed)' : ''}`;
  });
  return [
    `${result.file}: ${result.kind}, speaks with the ${result.rig} rig`,
    '  Visemes',
    ...visemes,
    '  Channels',
    ...Object.entries(result.bound).map(([name, targets]) => `    ${name.padEnd(width)}  ${listed(targets)}`),
    `  Missing: ${listed(result.missing)}`,
    `  Also moves: ${listed(result.layers)}`,
    ...result.notes.map((note) => `  Note: ${note}`),
  ];
}

async function inspect(files: string[], flags: RigFlags & { json?: boolean; tuning?: string }): Promise<number> {
  if (files.length === 0) throw optionError('Name at least one .vrm, .glb or .gltf file.');
  const tuning =
    flags.tuning === undefined ? undefined : await readFileAs(flags.tuning, MAX_SETTINGS_BYTES, parseTuning);
  const choice = { mapping: await readRig(flags), tuning };
  const avatars: Result[] = [];
  for (const file of files) avatars.push(await examine(file, choice));
  const text = flags.json
    ? JSON.stringify({ format: 'lipstream.inspect', version: 1, avatars }, null, 2)
    : avatars.map((result) => describe(result).map(printable).join('\n')).join('\n\n');
  process.stdout.write(`${text}\n`);
  return avatars.every(({ canSpeak }) => canSpeak) ? 0 : 1;
}

export const define: CommandDefinition = (command) => {
  addRigOptions(command)
    .usage('AVATAR... [options]')
    .description(
      'Shows how each .vrm, .glb or .gltf avatar will speak: the rig found, what each viseme drives, and what is missing. Exits with 1 if any of them cannot speak.',
    )
    .option('--tuning <file>', 'Apply a tuning file')
    .option('--json', 'Print one JSON document instead');
  return () => inspect(command.args, command.opts());
};
