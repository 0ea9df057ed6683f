// Moves a model in VTube Studio, or in a VMC app, with whatever moves the face on the Stage. It loads on Connect.

import { connectVmcBridge, connectVTubeStudio, type LinkStatus, type VmcBridgeOptions } from 'lipstream/links';
import { IN_STUDIO, socketAddress } from '../../shared/studio.js';
import type { Stage } from '../stage.js';

type Options = Pick<VmcBridgeOptions, 'signal' | 'wait' | 'onStatus' | 'onError' | 'onRecover'>;

export type LinkName = 'vtube' | 'vmc';

interface Listener {
  say(text: string, isProblem?: boolean): void;
  fail(error: unknown): void;
}

const KEEP_OPEN = 'Keep this page open; it can be in the background.';
const CONNECTED = {
  vtube: `Connected. ${KEEP_OPEN}`,
  vmc: `Connected to the bridge, and sending. VMC apps do not answer, so check that yours moves. ${KEEP_OPEN}`,
};
const WORDS: Record<Exclude<LinkStatus, 'connected'>, string> = {
  connecting: 'Connecting…',
  authorizing: 'Switch to VTube Studio and choose Allow.',
  failed: 'The connection failed.',
  closed: 'Not connected.',
};

function connect({ store, performer }: Stage, name: LinkName, options: Options): Promise<unknown> {
  if (name === 'vtube')
    return connectVTubeStudio(performer.speech, { ...options, url: store.settings.vtube.url.trim() });
  const { url, rig, wholeFace } = store.settings.vmc;
  const address = IN_STUDIO ? socketAddress('vmc') : url.trim();
  return connectVmcBridge(wholeFace ? performer.pose : performer.speech, { ...options, url: address, rig });
}

/** The link stays up until `signal` aborts. */
export function openLink(stage: Stage, name: LinkName, signal: AbortSignal, { say, fail }: Listener): Promise<unknown> {
  let status: LinkStatus = 'connecting';
  return connect(stage, name, {
    signal,
    wait: true,
    onStatus(now) {
      const wasConnected = status === 'connected';
      status = now;
      if (signal.aborted) return;
      if (now === 'connected') say(CONNECTED[name]);
      else if (now === 'connecting' && wasConnected) say('The connection was lost. Trying again…', true);
      else say(WORDS[now], now === 'authorizing');
    },
    onError: (error) => (status === 'failed' ? fail(error) : signal.aborted || say(error.message, true)),
    onRecover: () => signal.aborted || say(CONNECTED[name]),
  });
}
