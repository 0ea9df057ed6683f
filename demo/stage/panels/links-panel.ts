import type { LinkStatus, VmcBridgeOptions } from 'lipstream/links';
import { byId } from '../../shared/dom.js';
import { messageOf, showError } from '../../shared/notice.js';
import { IN_STUDIO, socketAddress } from '../../shared/studio.js';
import type { Store } from '../setup/store.js';
import type { Stage } from '../stage.js';
import { showProblem } from '../status.js';

type Options = Pick<VmcBridgeOptions, 'signal' | 'wait' | 'onStatus' | 'onError' | 'onRecover'>;

const TITLES = { vtube: 'VTube Studio', vmc: 'VMC' };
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

/** Keeps a link up for as long as its setting is on, which a reload remembers. */
function mountLink(store: Store, name: keyof typeof TITLES, connect: (options: Options) => Promise<unknown>): void {
  const button = byId(`${name}-connect`);
  let running: AbortController | undefined;

  const turn = (on: boolean) =>
    store.change((settings) => {
      settings[name].on = on;
    });

  function say(text: string, isProblem = false): void {
    byId(`${name}-status`).textContent = text;
    showProblem(name, isProblem ? `${TITLES[name]}: ${text}` : undefined);
  }

  function run(signal: AbortSignal): Promise<void> {
    let status: LinkStatus = 'connecting';
    function fail(error: unknown): void {
      if (signal.aborted) return;
      turn(false);
      say(messageOf(error));
      showError(`${TITLES[name]}: ${messageOf(error)}`);
    }
    say(WORDS.connecting);
    connect({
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
    }).catch(fail);
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve()));
  }

  button.onclick = () => turn(!store.settings[name].on);
  store.watch((settings) => {
    const { on } = settings[name];
    button.textContent = on ? 'Disconnect' : 'Connect';
    byId(`${name}-options`, HTMLFieldSetElement).disabled = on;
    if (on === Boolean(running)) return;
    running?.abort();
    running = on ? new AbortController() : undefined;
    if (!running) return say(WORDS.closed);
    const { signal } = running;
    say('Another tab of the Stage has this link. This one takes over when that is closed.');
    // Two tabs would fight over the mouth. The one in which the user asked for it gets there first.
    navigator.locks.request(`lipstream.link.${name}`, { signal }, () => run(signal)).catch(() => {});
  });
}

/** Moves a model in VTube Studio, or in a VMC app, with whatever moves the face on the Stage. */
export function mountLinksPanel({ store, performer }: Stage): void {
  const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);
  byId('bridge-command').textContent = `npx lipstream bridge${isLocal ? '' : ` --allow-origin ${location.origin}`}`;

  mountLink(store, 'vtube', async (options) => {
    const { connectVTubeStudio } = await import('lipstream/links');
    return connectVTubeStudio(performer.speech, { ...options, url: store.settings.vtube.url.trim() });
  });
  mountLink(store, 'vmc', async (options) => {
    const { connectVmcBridge } = await import('lipstream/links');
    const { url, rig, wholeFace } = store.settings.vmc;
    const address = IN_STUDIO ? socketAddress('vmc') : url.trim();
    return connectVmcBridge(wholeFace ? performer.pose : performer.speech, { ...options, url: address, rig });
  });
}
