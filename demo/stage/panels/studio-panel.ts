import { byId } from '../../shared/dom.js';
import { notify } from '../../shared/notice.js';
import type { Studio, StudioState } from '../../shared/studio.js';
import type { Captions } from '../captions.js';
import { playPostedLines } from '../posted-lines.js';
import type { Stage } from '../stage.js';
import { showProblem } from '../status.js';

const AWAY = 'The studio has stopped. Run “lipstream studio” again. Keep this page open, and your changes follow then.';

/** What the Stage does only when `lipstream studio` serves it. */
export function mountStudioPanel({ engine, performer, report }: Stage, studio: Studio, captions: Captions): void {
  const key = byId('api-key', HTMLInputElement);
  const overlays = byId('overlay-status');
  byId('say-command').textContent = `curl --data-binary @hello.wav ${location.origin}/api/say`;

  function showState(state: StudioState): void {
    showProblem('studio', state.problem);
    performer.overrule('passing', state.passing);
    overlays.textContent =
      state.overlays > 0 ? 'The overlay is open, and follows this page.' : 'No overlay is open yet.';
    key.placeholder = state.hasKey ? 'The studio has a key for this server' : '';
  }
  studio.on('state', showState);
  showState(studio.state as StudioState);
  studio.on('close', () => {
    showProblem('studio', AWAY);
    overlays.textContent = 'The overlay cannot follow this page while the studio is stopped.';
  });
  studio.on('problem', ({ problem }) => notify(problem, 'error'));

  const sendKey = () => studio.send({ type: 'key', key: key.value });
  key.onchange = sendKey;
  studio.on('open', () => key.value && sendKey());
  // A key that is still in its box is meant for the server beside it.
  byId('server-address').addEventListener('change', () => key.value && sendKey());

  engine.then(
    (lips) =>
      playPostedLines({
        studio,
        lips,
        performer,
        captions,
        onLine: (line) =>
          report({ posted: line && `Saying a line, heard ${line.isHeard ? 'here' : 'on another page'}.` }),
      }),
    () => {},
  );
}
