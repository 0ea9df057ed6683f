import { byId } from '../../shared/dom.js';
import { messageOf, showError } from '../../shared/notice.js';
import type { Stage } from '../stage.js';
import { showProblem } from '../status.js';
import type { LinkName } from './link.js';

const TITLES = { vtube: 'VTube Studio', vmc: 'VMC' };

/** Keeps a link up for as long as its setting is on, which a reload remembers. */
function mountLink(stage: Stage, name: LinkName): void {
  const { store } = stage;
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
    function fail(error: unknown): void {
      if (signal.aborted) return;
      turn(false);
      say(messageOf(error));
      showError(`${TITLES[name]}: ${messageOf(error)}`);
    }
    say('Connecting…');
    import('./link.js').then(({ openLink }) => openLink(stage, name, signal, { say, fail })).catch(fail);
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
    if (!running) return say('Not connected.');
    const { signal } = running;
    say('Another tab of the Stage has this link. This one takes over when that is closed.');
    // Two tabs would fight over the mouth. The one in which the user asked for it gets there first.
    navigator.locks.request(`lipstream.link.${name}`, { signal }, () => run(signal)).catch(() => {});
  });
}

export function mountLinksPanel(stage: Stage): void {
  const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);
  byId('bridge-command').textContent = `npx lipstream bridge${isLocal ? '' : ` --allow-origin ${location.origin}`}`;

  mountLink(stage, 'vtube');
  mountLink(stage, 'vmc');
}
