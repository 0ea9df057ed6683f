import { messageOf, optionError, quote } from '../core/errors.js';
import { BRIDGE_PORT } from '../links/bridge-protocol.js';
import type { VmcTarget } from '../links/vmc.js';
import { startBridge } from '../links/vmc-bridge.js';
import type { CommandDefinition } from './flags.js';
import { Terminal } from './terminal.js';

export function toPort(flag: string, text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw optionError(`${flag} needs a port number, not ${quote(text)}.`);
}

export function toTarget(text: string): VmcTarget {
  const [, bracketed, host, port] = /^(?:\[(.+)\]:|([^:]+):)?(.*)$/s.exec(text) ?? [];
  return { host: bracketed ?? host, port: toPort('--to', port) };
}

export function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

export const define: CommandDefinition = (command) => {
  const addOrigin = (origin: string, others: string[] = []) => [...others, origin];
  command
    .description('Relays blend shapes from a page on this computer to a VMC app, until you press Ctrl+C.')
    .allowExcessArguments(false)
    .option('--to <[host:]port>', 'Where the VMC app listens. Default 127.0.0.1:39539', toTarget)
    .option('--port <port>', `The port for pages, on 127.0.0.1 only. Default ${BRIDGE_PORT}`, (text) =>
      toPort('--port', text),
    )
    .option('--allow-origin <origin>', 'Let a site connect, as pages from localhost may. Can be repeated', addOrigin);
  return async () => {
    const { to, port, allowOrigin } = command.opts<{ to?: VmcTarget; port?: number; allowOrigin?: string[] }>();
    const onError = (error: unknown) => new Terminal().print(`lipstream bridge: ${messageOf(error)}`);
    const running = await startBridge({ to, port, allowOrigins: allowOrigin, onError });
    const stopped = interrupted();
    process.stdout.write(`Relaying ${running.url} to the VMC app at ${running.target}. Press Ctrl+C to stop.\n`);
    await stopped;
    await running.close();
    return 0;
  };
};
