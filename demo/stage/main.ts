import { createLipSync } from 'lipstream';
import modelUrl from '../generated/model.bin?url';
import { byId } from '../shared/dom.js';
import { mountHeader } from '../shared/header.js';
import { messageOf, notify, showError } from '../shared/notice.js';
import { fetchPacked } from '../shared/packed.js';
import { IN_STUDIO, Studio } from '../shared/studio.js';
import { Captions } from './captions.js';
import { mountEmotions, mountMouthTest } from './panels/acting-panel.js';
import { bindControls } from './panels/controls.js';
import { FacePanel } from './panels/face-panel.js';
import { loadAvatarFiles, mountFiles } from './panels/files-panel.js';
import { mountFraming } from './panels/framing-panel.js';
import { mountLinksPanel } from './panels/links-panel.js';
import { mountMicrophonePanel } from './panels/microphone-panel.js';
import { mountObsPanel } from './panels/obs-panel.js';
import { mountSpeechPanel } from './panels/speech-panel.js';
import { Performer } from './performer.js';
import { createPlot } from './plot.js';
import { BrowserKeeper } from './setup/browser-keeper.js';
import { Store } from './setup/store.js';
import { openStudioKeeper } from './setup/studio-keeper.js';
import type { Stage } from './stage.js';
import { createStatusLine } from './status.js';

mountHeader('Stage');

for (const part of document.querySelectorAll<HTMLElement>('[data-only]')) {
  part.hidden = part.dataset.only !== (IN_STUDIO ? 'studio' : 'site');
}

async function start(studio: Studio | undefined): Promise<void> {
  const keeper = studio ? await openStudioKeeper(studio) : new BrowserKeeper();
  if (keeper.warning) notify(keeper.warning, 'warning');
  const store = new Store(keeper);
  // The command knows no speech server until it has been told the one that the page shows.
  if (studio) keeper.save({ voice: store.settings.voice });

  const performer = new Performer(byId('portrait'), store.settings);
  const report = createStatusLine();
  const engine = fetchPacked(modelUrl, 'its model').then(
    (model) => createLipSync({ model }),
    (cause) => Promise.reject(new Error(`The mouth cannot start: ${messageOf(cause)}. Reload the page.`, { cause })),
  );
  const stage: Stage = { store, performer, engine, report };

  engine.then(
    (lips) => {
      performer.follow(lips);
      lips.on('status', (status) => report({ engine: status }));
      report({ engine: lips.status });
    },
    (error) => report({ failure: messageOf(error) }),
  );
  store.watch((settings) => {
    performer.configure(settings);
    report({ intensity: settings.intensity });
  });

  const captions = new Captions(byId('captions'));
  mountEmotions(stage);
  const upgrading =
    keeper instanceof BrowserKeeper &&
    keeper.takeOldAvatar(async (files) => (await loadAvatarFiles()).keepOldAvatar(store, files));
  const faces = new FacePanel(stage, Promise.resolve(upgrading).catch(showError));
  const showLevel = mountMicrophonePanel(stage);
  mountFiles(stage, faces, mountSpeechPanel(stage, captions));
  mountFraming(stage);
  mountMouthTest(stage);
  mountObsPanel(stage);
  mountLinksPanel(stage);
  bindControls(store);

  const plot = createPlot(byId('plot', HTMLCanvasElement), byId('plot-labels'));
  performer.onFrame = (pose, deltaSeconds) => {
    plot(pose, deltaSeconds);
    showLevel(pose);
    captions.follow(pose.word);
  };
  if (studio) (await import('./panels/studio-panel.js')).mountStudioPanel(stage, studio, captions);
}

// An await at the top level would make the bundler cut the first load into many more files.
start(IN_STUDIO ? new Studio('stage') : undefined).catch(showError);
