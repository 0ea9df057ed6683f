import { createLipSync, type LipSync } from 'lipstream';
import { byId } from '../shared/dom.js';
import { messageOf } from '../shared/notice.js';
import { IN_STUDIO, Studio } from '../shared/studio.js';
import { Captions } from '../stage/captions.js';
import { FaceLoader } from '../stage/faces/face-loader.js';
import { NamedMicrophone } from '../stage/microphone.js';
import { MOOD_CHANNEL, onMoodKey, Performer } from '../stage/performer.js';
import { playPostedLines } from '../stage/posted-lines.js';
import { BACKGROUNDS, defaultSettings, MOODS, type Settings } from '../stage/setup/settings.js';
import { readOverlayLink, readSetup, type Setup } from '../stage/setup/setup.js';
import { Store } from '../stage/setup/store.js';
import { openStudioKeeper } from '../stage/setup/studio-keeper.js';
import { fileAddressOf, SYNC_OFFSET_MS } from './obs.js';

/** Viewers see the overlay, so a problem that the avatar survives does not stay on it. */
const WARNING_MS = 20_000;

function warn(text: string): void {
  const box = byId('setup-problem');
  box.append(`${text} `);
  setTimeout(() => box.replaceChildren(), WARNING_MS);
}

const showSoundProblem = (text: string) => byId('sound-problem').replaceChildren(...(text ? [text] : []));

function findSetup(): Setup {
  try {
    const embedded = document.getElementById('setup');
    embedded?.remove();
    const found = embedded ? readSetup(embedded.textContent, 'This file') : readOverlayLink(location.hash);
    if (found) return found;
  } catch (error) {
    warn(`${messageOf(error)} Get a new one from the Stage.`);
  }
  return { settings: defaultSettings(), avatar: [] };
}

/** Starts the sound. `listenTo` takes a microphone's name, or nothing to close it. */
async function startSound(performer: Performer): Promise<{ lips: LipSync; listenTo(name?: string): void } | undefined> {
  const lips = await createLipSync().catch((error) => showSoundProblem(messageOf(error)));
  if (!lips) return undefined;
  performer.follow(lips);
  let wanted: string | undefined;
  const explain = () => {
    const { state } = microphone;
    if ('problem' in state) showSoundProblem(state.problem);
    else showSoundProblem(lips.status === 'failed' ? 'The sound engine stopped. Refresh this source.' : '');
  };
  const microphone = new NamedMicrophone(lips, explain);
  lips.on('status', explain);
  function listenTo(name?: string): void {
    if (name === wanted) return;
    wanted = name;
    if (name === undefined) microphone.stop();
    else microphone.start(name);
  }
  return { lips, listenTo };
}

function present(performer: Performer, faces: FaceLoader, settings: Settings): void {
  // Not on the body, whose background OBS overrides.
  byId('portrait').style.background = BACKGROUNDS[settings.background];
  performer.configure(settings);
  faces.follow(settings).catch((error) => warn(messageOf(error)));
}

/** A downloaded overlay, opened in an ordinary browser, tells its own address. Resolves if the user tries it there. */
function guideToObs(): Promise<void> {
  const address = byId('address', HTMLInputElement);
  address.value = location.href;
  byId('sync-offset').textContent = `${SYNC_OFFSET_MS} ms`;
  byId('guide').hidden = false;
  byId('copy').onclick = async () => {
    address.select();
    const copied = await navigator.clipboard.writeText(address.value).then(
      () => true,
      () => false,
    );
    byId('copy').textContent = copied ? 'Copied' : 'Selected: copy it yourself';
  };
  return new Promise((resolve) => {
    byId('try').onclick = () => {
      byId('guide').hidden = true;
      resolve();
    };
  });
}

/** A link or a file, which carries its setup. */
async function showFixedSetup(): Promise<void> {
  const { settings, avatar, warning } = findSetup();
  if (warning) warn(warning);
  const performer = new Performer(byId('portrait'), settings);
  present(performer, new FaceLoader(performer, async () => avatar), settings);
  onMoodKey((mood) => performer.overrule('passing', mood));
  new BroadcastChannel(MOOD_CHANNEL).onmessage = ({ data }) =>
    MOODS.includes(data) && performer.overrule('passing', data);

  const address = fileAddressOf(location);
  if (address)
    return showSoundProblem(`OBS gives local files no microphone. Turn off “Local file”, and use this URL: ${address}`);
  if (location.protocol === 'file:' && !('obsstudio' in window)) await guideToObs();
  (await startSound(performer))?.listenTo(settings.microphone);
}

/** The address of `lipstream studio`. While the command is away, it goes on as it was, and viewers see no message. */
async function followStudio(): Promise<void> {
  const studio = new Studio('obsstudio' in window ? 'obs' : 'overlay');
  const store = new Store(await openStudioKeeper(studio));
  const performer = new Performer(byId('portrait'), store.settings);
  const faces = new FaceLoader(performer, (avatar) => store.filesOf(avatar));
  const captions = new Captions(byId('captions'));
  performer.onFrame = ({ word }) => captions.follow(word);
  store.watch((settings) => {
    present(performer, faces, settings);
    byId('captions').toggleAttribute('data-off', !settings.overlay.captions);
  });
  studio.on('state', ({ passing }) => performer.overrule('passing', passing));
  studio.on('open', () => {
    faces.forgetFailure();
    present(performer, faces, store.settings);
  });
  onMoodKey((emotion) => store.change((settings) => Object.assign(settings, { emotion })));

  const sound = await startSound(performer);
  if (!sound) return;
  store.watch(({ overlay, microphone }) => sound.listenTo(overlay.listens ? microphone : undefined));
  playPostedLines({ studio, lips: sound.lips, performer, captions });
}

addEventListener('hashchange', () => location.reload());
void (IN_STUDIO && !location.hash ? followStudio() : showFixedSetup());
