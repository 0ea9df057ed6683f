import type { WebSocket } from 'ws';
import type { LipSyncError } from '../core/errors.js';
import { parseMessage } from '../io/json.js';
import { FRAME_RULE, GREETING, readFrame } from './bridge-protocol.js';
import { linkError } from './link.js';
import { openVmcSender, type VmcTarget } from './vmc.js';

export interface Relay {
  /** Where frames go, as `host:port`. */
  readonly target: string;
  /** Passes on the frames of a page that was let in. */
  serve(page: WebSocket): void;
  close(): Promise<void>;
}

/** A page that froze must not leave the mouth open. Longer than the one second of a throttled timer. */
const STALL_MS = 1500;
const POLICY_VIOLATION = 1008;

/** The part of a bridge that lies between its pages and the VMC app. */
export async function openRelay(to: VmcTarget, onError: (error: LipSyncError) => void): Promise<Relay> {
  const pages = new Set<WebSocket>();
  let problem: string | undefined;
  const sender = await openVmcSender(to, (error) => {
    problem = error?.message;
    for (const page of pages) page.send(JSON.stringify({ problem }));
    if (error) onError(error);
  });
  const stall = setTimeout(sender.rest, STALL_MS);

  function serve(page: WebSocket): void {
    pages.add(page);
    page.on('error', (error) => onError(linkError(`Dropped a page: ${error.message}.`, error)));
    page.on('close', () => {
      pages.delete(page);
      sender.rest();
    });
    page.on('message', (data) => {
      if (page.readyState !== page.OPEN) return;
      const shapes = readFrame(parseMessage(data));
      if (shapes) {
        sender.send(shapes);
        stall.refresh();
        return;
      }
      onError(linkError(`Dropped a page that sent something other than a frame. ${FRAME_RULE}`));
      page.close(POLICY_VIOLATION, 'Not a frame');
    });
    page.send(JSON.stringify(GREETING));
    if (problem) page.once('message', () => page.send(JSON.stringify({ problem })));
  }

  return {
    target: sender.target,
    serve,
    close() {
      clearTimeout(stall);
      for (const page of pages) page.terminate();
      return sender.close();
    },
  };
}
