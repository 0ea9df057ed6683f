import { byId, element } from '../../shared/dom.js';
import { guarded, showError } from '../../shared/notice.js';
import { FaceLoader } from '../faces/face-loader.js';
import { openFace } from '../faces/open-face.js';
import { listAvatars, removeAvatar } from '../setup/avatars.js';
import { avatarOf, defaultSettings, type Settings, tuningOf } from '../setup/settings.js';
import type { Stage } from '../stage.js';
import { markEmotions } from './acting-panel.js';

type Edit = (settings: Settings) => void;

const BUILT_IN = { cartoon: 'Cartoon', head: '3D head' };

/** Chooses the face. One that fails to load changes nothing: the one before stays, and stays saved. */
export class FacePanel {
  readonly #stage: Stage;
  readonly #loader: FaceLoader;
  #listed = '';
  #choosing = false;
  #turn = 0;

  /** Nothing is loaded until `ready`, before which a saved avatar may seem to be missing. */
  constructor(stage: Stage, ready: Promise<unknown>) {
    const { store, performer } = stage;
    this.#stage = stage;
    this.#loader = new FaceLoader(performer, (avatar) => store.filesOf(avatar));
    this.#loader.onChange = () => this.#render();
    store.watch(() => this.#render());
    const follow = () => store.watch((settings) => void this.#loader.follow(settings).catch(showError));
    if (store.settings.face === 'own') void ready.then(follow);
    else follow();

    byId('remove-avatar').onclick = () => {
      store.change((settings) => removeAvatar(settings, settings.avatar));
      byId('restore-avatar').focus();
    };
    byId('restore-avatar').onclick = () => {
      store.change((settings) => {
        const id = Object.keys(settings.avatars).find((one) => settings.avatars[one].removed) as string;
        settings.avatars[id].removed = false;
        Object.assign(settings, { face: 'own', avatar: id });
      });
      byId('remove-avatar').focus();
    };
    byId('reset-tuning').onclick = () =>
      store.change((settings) => {
        const { intensity, smoothness, motion, tuning, colors } = defaultSettings();
        Object.assign(settings, { intensity, smoothness, motion }, settings.face === 'cartoon' && { colors });
        Object.assign(tuningOf(settings), tuning.own);
      });
  }

  /**
   * Opens the face that `edit` chooses, and only then makes the edit. `files` are those of an avatar that is not
   * saved yet, and `save` saves them once they have proved to be one.
   */
  async choose(edit: Edit, files?: readonly File[], save?: () => Promise<void>): Promise<void> {
    const { store } = this.#stage;
    const edited = () => {
      const settings = structuredClone(store.settings);
      edit(settings);
      return settings;
    };
    const turn = ++this.#turn;
    this.#choosing = true;
    this.#render();
    try {
      const wanted = edited();
      const avatar = avatarOf(wanted);
      const view = await openFace(wanted.face, files ?? (await store.filesOf(avatar)), avatar);
      await save?.().catch((error) => {
        view.dispose();
        throw error;
      });
      if (turn === this.#turn) {
        this.#loader.take(edited(), view);
        store.change(edit);
        return;
      }
      // A later choice has the screen, but an avatar that was dropped meanwhile is kept.
      view.dispose();
      if (save) store.change((settings) => Object.assign(settings, { avatars: edited().avatars }));
    } finally {
      if (turn === this.#turn) this.#choosing = false;
      this.#render();
    }
  }

  #list(names: Record<string, string>): void {
    if (JSON.stringify(names) === this.#listed) return;
    this.#listed = JSON.stringify(names);
    const choices = Object.entries(names).map(([value, name]) => {
      const choice = Object.hasOwn(BUILT_IN, value) ? { face: value } : { face: 'own', avatar: value };
      const onchange = guarded(() => this.choose((settings) => Object.assign(settings, choice)));
      const radio = element('input', { type: 'radio', name: 'face', value, onchange });
      return element('label', { className: 'button choice', title: name }, radio, element('span', {}, name));
    });
    byId('faces').replaceChildren(...choices);
  }

  #render(): void {
    const { store, performer } = this.#stage;
    const { settings } = store;
    const avatar = avatarOf(settings);
    const own = listAvatars(settings).map(([id, { name }]) => [id, name || 'No name']);
    this.#list({ ...BUILT_IN, ...Object.fromEntries(own) });
    const showing = this.#loader.hasFailed ? 'cartoon' : avatar ? settings.avatar : settings.face;
    for (const radio of byId('faces').querySelectorAll('input')) {
      if (!this.#choosing) radio.checked = radio.value === showing;
    }

    const removed = Object.values(settings.avatars).find((one) => one.removed);
    byId('removed').hidden = !removed;
    byId('removed-name').textContent = `“${removed?.name}” was removed.`;
    byId('own').hidden = !avatar;
    byId('loading').hidden = !this.#choosing && !this.#loader.isLoading;
    const { kind, notes = [], moods } = performer.view ?? {};
    byId('face-notes').textContent = notes.join(' ');
    byId('colors').hidden = kind !== 'cartoon';
    byId('pictures').hidden = kind !== 'pictures';
    if (moods) markEmotions(moods);
  }
}
