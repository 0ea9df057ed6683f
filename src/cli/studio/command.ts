import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import open from 'open';
import type { VmcTarget } from '../../links/vmc.js';
import { interrupted, toPort, toTarget } from '../bridge.js';
import type { CommandDefinition } from '../flags.js';
import { Terminal } from '../terminal.js';
import { startStudio } from './server.js';

const STUDIO_PORT = 39560;

interface Flags {
  port?: number;
  open: boolean;
  to?: VmcTarget;
  data?: string;
}

export const define: CommandDefinition = (command) => {
  command
    .description('Serves the Stage, an overlay for OBS and a local API on this computer, until you press Ctrl+C.')
    .allowExcessArguments(false)
    .option('--port <port>', `The port, on 127.0.0.1 only. Default ${STUDIO_PORT}`, (text) => toPort('--port', text))
    .option('--no-open', 'Do not open the Stage in a browser')
    .option('--to <[host:]port>', 'Where a VMC app listens. Default 127.0.0.1:39539', toTarget)
    .option('--data <folder>', "Where the setup and the avatars are kept. Default: your system's place for app data")
    .addHelpText('after', "\nLIPSTREAM_SPEECH_KEY in the environment gives the speech server's key.");
  return async () => {
    const flags = command.opts<Flags>();
    const { port = STUDIO_PORT, to = {}, data = envPaths('lipstream', { suffix: '' }).data } = flags;
    const warn = (message: string) => new Terminal().print(`lipstream studio: ${message}`);
    const site = join(dirname(createRequire(import.meta.url).resolve('lipstream/package.json')), 'dist-studio');
    const studio = await startStudio({ port, to, data, site, speechKey: process.env.LIPSTREAM_SPEECH_KEY, warn });
    const stopped = interrupted();
    const lines = [
      `Stage    ${studio.url}/`,
      `Overlay  ${studio.url}/overlay.html   (the URL for a Browser source in OBS)`,
      `Speak    curl --data-binary @hello.wav ${studio.url}/api/say`,
      `Your setup is kept in ${data}. Press Ctrl+C to stop.`,
    ];
    process.stdout.write(`${lines.join('\n')}\n`);
    if (flags.open) open(studio.url).catch(() => warn('No browser opened. Open the address of the Stage yourself.'));
    await stopped;
    await studio.close();
    return 0;
  };
};
