import type { Performer } from '../performer.js';
import { type Avatar, avatarOf, type Settings } from '../setup/settings.js';
import { openFace } from './open-face.js';
import type { View } from './view.js';

/** Differs between settings whose faces need different views. */
function keyOf(settings: Settings): string {
  const { files, mouthSet, pictures } = avatarOf(settings) ?? {};
  return JSON.stringify([settings.face, files, mouthSet, pictures]);
}

/** Has a performer show the face that the settings name. */
export class FaceLoader {
  /** Whether that face would not load, so that the cartoon stands in for it. */
  hasFailed = false;
  isLoading = false;
  onChange = () => {};
  readonly #performer: Performer;
  readonly #filesOf: (avatar: Avatar | undefined) => Promise<readonly File[]>;
  #key = '';
  #turn = 0;

  constructor(performer: Performer, filesOf: (avatar: Avatar | undefined) => Promise<readonly File[]>) {
    this.#performer = performer;
    this.#filesOf = filesOf;
  }

  /** Loads the face, unless it is the one that was asked for last. The old face stays until the new one is ready. */
  async follow(settings: Settings): Promise<void> {
    if (keyOf(settings) === this.#key) return;
    this.#key = keyOf(settings);
    const turn = ++this.#turn;
    this.isLoading = true;
    this.onChange();
    try {
      const avatar = avatarOf(settings);
      const view = await openFace(settings.face, await this.#filesOf(avatar), avatar);
      if (turn === this.#turn) this.#show(view);
      else view.dispose();
    } catch (error) {
      if (turn !== this.#turn) return;
      this.#show(undefined);
      throw error;
    }
  }

  /** Takes a view that is already open for these settings. */
  take(settings: Settings, view: View): void {
    this.#key = keyOf(settings);
    this.#turn++;
    this.#show(view);
  }

  /** Has the next `follow` try a failed face again. */
  forgetFailure(): void {
    if (this.hasFailed) this.#key = '';
  }

  #show(view: View | undefined): void {
    this.#performer.show(view);
    this.hasFailed = view === undefined;
    this.isLoading = false;
    this.onChange();
  }
}
