import { Command, CommanderError } from 'commander';
import { LipSyncError, optionError } from '../core/errors.js';
import type { CommandDefinition } from './flags.js';
import { packageVersion } from './installation.js';
import { inCommandWords, Terminal } from './terminal.js';

/** Only the command that is run has its code loaded. */
const COMMANDS: Readonly<Record<string, [summary: string, load: () => Promise<{ define: CommandDefinition }>]>> = {
  studio: ['Put a talking avatar on a stream, and let programs control it', () => import('./studio/command.js')],
  bake: ['Turn speech into animation files', () => import('./bake/command.js')],
  render: ['Film a face that says a line', () => import('./render/command.js')],
  convert: ['Convert tracks and cue files between formats', () => import('./convert.js')],
  rhubarb: ['Stand in for Rhubarb Lip Sync, with its flags and output', () => import('./rhubarb/command.js')],
  inspect: ['Show how an avatar will speak', () => import('./inspect.js')],
  bridge: ['Relay a page to a VMC app', () => import('./bridge.js')],
};

/** Runs a command line, less the program's name, and gives its exit status. */
export async function runCommand(commandLine: string[]): Promise<number> {
  const asksForHelp = ['help', '--help', '-h'].includes(commandLine[0]);
  const args = asksForHelp ? [...commandLine.slice(1, 2), '--help'] : commandLine;
  const program = new Command('lipstream')
    .usage('COMMAND [options]')
    .version(await packageVersion(), '-v, --version', 'Show the version')
    .helpOption('-h, --help', 'Show this help')
    .helpCommand(false)
    .enablePositionalOptions()
    .allowExcessArguments()
    .exitOverride()
    .configureOutput({ outputError() {} })
    .addHelpText('after', '\n"lipstream COMMAND --help" lists the options of a command.')
    .on('command:*', ([name]) => {
      throw optionError(`There is no command "${name}". Use one of ${Object.keys(COMMANDS).join(', ')}.`);
    });
  let status = 0;
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary);
    if (name !== args[0]) continue;
    const run = (await load()).define(command);
    command.action(async () => {
      status = await run(args.slice(1));
    });
  }
  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (/help|version/.test(error.code)) return error.exitCode ? 2 : 0;
    const problem = error.message.replace(/^error: |\.$/g, '').replace('\n', ' ');
    throw optionError(`${problem}. See "lipstream ${Object.hasOwn(COMMANDS, args[0]) ? `${args[0]} ` : ''}--help".`);
  }
}

/** Prints an error of ours, and gives the exit status for it. */
export function explain(error: unknown): number {
  if (!(error instanceof LipSyncError)) throw error;
  new Terminal().print(`lipstream: ${inCommandWords(error.message)}`);
  return error.code === 'invalid-option' ? 2 : 1;
}
