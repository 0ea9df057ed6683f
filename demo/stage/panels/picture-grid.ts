import { VISEMES, type Viseme } from 'lipstream';
import { byId, element } from '../../shared/dom.js';
import { MEGABYTE, onPick } from '../../shared/files.js';
import { guarded, notify } from '../../shared/notice.js';
import { isModel } from '../faces/open-face.js';
import { bodyPlaceOf, placeOf, shapeFor, shapesOf } from '../faces/picture-layout.js';
import { guessLayout } from '../faces/picture-names.js';
import { loadPictures, releasePictures } from '../faces/pictures.js';
import { MAX_AVATAR_MEGABYTES } from '../setup/new-avatar.js';
import { type Avatar, avatarOf, MOODS, type Mood, type MouthSet } from '../setup/settings.js';
import type { Store } from '../setup/store.js';
import { capitalized } from './acting-panel.js';
import { copyFiles } from './avatar-files.js';
import './picture-grid.css';

const SOUNDS = 'silence|P B M|F V|TH|T D|K G|CH SH|S Z|N L|R|ah|eh|ih|oh|oo'.split('|');
const MAX_BYTES = MAX_AVATAR_MEGABYTES * MEGABYTE;

function soundsOf(set: MouthSet, shape: string): string {
  if (set === 'open-closed') return '';
  return SOUNDS.filter((_, at) => shapeFor(set, VISEMES[at]) === shape).join(', ');
}

const unusedIn = ({ files, pictures }: Avatar) =>
  Object.keys(files).filter((name) => !Object.values(pictures).includes(name));

/** Gives a set that has no pictures yet the closed and open mouths of the one before. */
function changeSet(avatar: Avatar, set: MouthSet): void {
  const { mouthSet: before, pictures } = avatar;
  avatar.mouthSet = set;
  if (Object.keys(pictures).some((place) => place.startsWith(`${set}/`))) return;
  for (const mood of MOODS) {
    for (const viseme of ['sil', 'aa'] satisfies Viseme[]) {
      for (const blinking of [false, true]) {
        const name = pictures[placeOf(before, mood, shapeFor(before, viseme), blinking)];
        if (name) pictures[placeOf(set, mood, shapeFor(set, viseme), blinking)] = name;
      }
    }
  }
}

/** Places new pictures by their names, but only where nothing is. `twins` gives new versions the old ones' places. */
function placeByName(avatar: Avatar, added: readonly string[], twins: ReadonlyMap<string, string>): void {
  const { pictures } = avatar;
  for (const [place, name] of Object.entries(pictures)) pictures[place] = twins.get(name) ?? name;
  const guess = guessLayout(Object.keys(avatar.files));
  const fresh = added.filter((name) => unusedIn(avatar).includes(name));
  if (avatar.mouthSet === 'open-closed' && guess.mouthSet !== 'open-closed' && fresh.length > 0) {
    changeSet(avatar, guess.mouthSet);
  }
  for (const [place, name] of Object.entries(guess.pictures)) {
    const fits = guess.mouthSet === avatar.mouthSet || place.startsWith('body/');
    if (fits && fresh.includes(name)) pictures[place] ??= name;
  }
}

/** The grid on which any picture is put on any mouth, blink and emotion. */
export class PictureGrid {
  readonly #store: Store;
  readonly #mood = byId('picture-mood', HTMLSelectElement);
  readonly #set = byId('picture-set', HTMLSelectElement);
  readonly #cells = new Map<string, { select: HTMLSelectElement; thumbnail: HTMLImageElement }>();
  #images = new Map<string, HTMLImageElement>();
  #loaded = '';
  #built = '';

  constructor(store: Store) {
    this.#store = store;
    this.#mood.append(...MOODS.map((mood) => new Option(capitalized(mood), mood)));
    this.#mood.onchange = () => this.#render();
    this.#set.onchange = () => this.#edit((avatar) => changeSet(avatar, this.#set.value as MouthSet));
    onPick(byId('add-pictures', HTMLInputElement), MAX_BYTES, (files) => this.add(files));
    byId('forget-unused').onclick = () =>
      this.#edit((avatar) => {
        for (const name of unusedIn(avatar)) delete avatar.files[name];
      });
    store.watch(() => this.#render());
  }

  /** Adds pictures to the avatar that is showing, in `place` or where their names say. */
  async add(dropped: readonly File[], place?: string): Promise<void> {
    const { settings } = this.#store;
    const present = await this.#store.filesOf(avatarOf(settings));
    releasePictures(await loadPictures(dropped, present.length));
    const files = await copyFiles(dropped, present);
    const ids = await this.#store.addFiles(files);
    const names = Object.keys(ids);
    this.#store.change(({ avatars }) => {
      const avatar = avatars[settings.avatar];
      Object.assign(avatar.files, ids);
      if (/^\d+ pictures$/.test(avatar.name)) avatar.name = `${Object.keys(avatar.files).length} pictures`;
      if (place) avatar.pictures[place] = names[0];
      else placeByName(avatar, names, new Map(dropped.map(({ name }, at) => [name, files[at].name])));
      const homeless = unusedIn(avatar).find((name) => names.includes(name));
      if (homeless) notify(`“${homeless}” was added. Give it a place under Pictures.`);
    });
  }

  #edit(edit: (avatar: Avatar) => void): void {
    this.#store.change((settings) => edit(avatarOf(settings) as Avatar));
  }

  #cell(place: string, label: string, names: string[]): HTMLElement {
    const options = [new Option('None', ''), ...names.map((name) => new Option(name, name))];
    const select = element('select', { ariaLabel: label }, ...options);
    select.onchange = () =>
      this.#edit(({ pictures }) => {
        if (select.value) pictures[place] = select.value;
        else delete pictures[place];
      });
    const input = element('input', { type: 'file', accept: 'image/*', ariaLabel: `New picture for ${label}` });
    onPick(input, MAX_BYTES, (files) => this.add(files, place));
    const thumbnail = element('img', { alt: '' });
    this.#cells.set(place, { select, thumbnail });
    const picker = element('label', { className: 'button thumbnail', title: 'Choose a file' }, thumbnail, input);
    return element('td', {}, element('div', {}, picker, select));
  }

  #build({ files, mouthSet }: Avatar): void {
    const mood = this.#mood.value as Mood;
    const names = Object.keys(files).sort();
    const row = (title: string, hint: string, place: (blinking: boolean) => string) =>
      element(
        'tr',
        {},
        element('th', { scope: 'row' }, title, element('span', { className: 'hint' }, hint)),
        this.#cell(place(false), `${title}, eyes open`, names),
        this.#cell(place(true), `${title}, blinking`, names),
      );
    const focused = byId('picture-rows').contains(document.activeElement) && document.activeElement?.ariaLabel;
    this.#cells.clear();
    const rows = shapesOf(mouthSet).map((shape) =>
      row(capitalized(shape.replace('viseme_', '')), soundsOf(mouthSet, shape), (blinking) =>
        placeOf(mouthSet, mood, shape, blinking),
      ),
    );
    byId('picture-rows').replaceChildren(
      ...rows,
      row('Body', 'optional, under the mouth', (blinking) => bodyPlaceOf(mood, blinking)),
    );
    for (const control of byId('picture-rows').querySelectorAll<HTMLElement>('input, select')) {
      if (control.ariaLabel === focused) control.focus();
    }
  }

  readonly #loadThumbnails = guarded(async (avatar: Avatar) => {
    const key = this.#loaded;
    const images = await loadPictures(await this.#store.filesOf(avatar));
    releasePictures(key === this.#loaded ? this.#images : images);
    if (key === this.#loaded) this.#images = images;
    this.#render();
  });

  #render(): void {
    const avatar = avatarOf(this.#store.settings);
    if (!avatar || Object.keys(avatar.files).some((name) => isModel({ name }))) return;
    const files = JSON.stringify(avatar.files);
    if (files !== this.#loaded) {
      this.#loaded = files;
      void this.#loadThumbnails(avatar);
    }
    const key = `${files} ${avatar.mouthSet} ${this.#mood.value}`;
    if (key !== this.#built) this.#build(avatar);
    this.#built = key;
    this.#set.value = avatar.mouthSet;
    for (const [place, { select, thumbnail }] of this.#cells) {
      select.value = select.title = avatar.pictures[place] ?? '';
      const image = this.#images.get(select.value);
      thumbnail.hidden = !image;
      if (image && thumbnail.src !== image.src) thumbnail.src = image.src;
    }
    const unused = unusedIn(avatar);
    byId('unused').hidden = unused.length === 0;
    byId('unused-names').textContent = `Not used: ${unused.join(', ')}`;
    byId('forget-unused').hidden = unused.length === Object.keys(avatar.files).length;
  }
}
