import { open } from 'node:fs/promises';
import { planAvatar } from '../avatars/detection/plan.js';
import { readGltf } from '../avatars/gltf/file.js';
import { readInventory } from '../avatars/gltf/inventory.js';
import { isModel3 } from '../avatars/live2d/model-file.js';
import { LipSyncError, optionError } from '../core/errors.js';
import { VISEMES } from '../core/visemes.js';
import type { RigChoice, RigReport } from '../rigs/binding.js';
import { openAvatarFile } from './avatar-file.js';
import { accessError } from './files.js';
import { addRigOptions, type CommandDefinition, type RigFlags, readRig, readTuning } from './flags.js';
import { headOf } from './input-files.js';
import { inCommandWords, printable } from './terminal.js';

type Result =
  | ({ file: string; canSpeak: true; kind: string } & RigReport)
  | { file: string; canSpeak: false; error: { code: string; message: string } };

const LIVE2D_USE = 'Bake motions for it with "lipstream bake LINES --avatar", or move it live with bindLive2D().';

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
    if (isModel3(new TextDecoder().decode(await headOf(file)))) {
      const { avatar } = await openAvatarFile({ path: file });
      const report = avatar.inspect(choice);
      return { file, canSpeak: true, kind: avatar.kind, ...report, notes: [...report.notes, LIVE2D_USE] };
    }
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
  if (!result.canSpeak) return [`${result.file}: cannot speak`, `  ${inCommandWords(result.error.message)}`];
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

async function inspect(files: string[], flags: RigFlags & { json?: boolean }): Promise<number> {
  if (files.length === 0) throw optionError('Name at least one .vrm, .glb or .gltf file.');
  const choice = { mapping: await readRig(flags), tuning: await readTuning(flags) };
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
      'Shows how each .vrm, .glb, .gltf or .model3.json avatar will speak: the rig found, what each viseme drives, and what is missing. Exits with 1 if any of them cannot speak.',
    )
    .option('--json', 'Print one JSON document instead');
  return () => inspect(command.args, command.opts());
};
