import type { Pose } from 'lipstream';
import type { DecodedAudio } from 'lipstream/bake';
import { EMOTIONS, type Emotion, type FacePose } from 'lipstream/face';
import type { Track } from 'lipstream/tracks';
import { byId, element } from '../../shared/dom.js';
import { download, MEGABYTE, onPick } from '../../shared/files.js';
import { guarded, notify } from '../../shared/notice.js';
import { isModel, isPicture } from '../../stage/faces/open-face.js';
import type { View } from '../../stage/faces/view.js';
import { BACKGROUNDS } from '../../stage/setup/settings.js';
import type { Recording } from '../export-form.js';
import { type Cast, openView } from './frames.js';
import './panel.css';

const MAX_AVATAR_BYTES = 200 * MEGABYTE;
const PREVIEW_PIXELS = 488;
const SOUND_PIECE = 1 << 15;

const choices = (options: Record<string, string>) =>
  element('select', {}, ...Object.entries(options).map(([value, label]) => new Option(label, value)));
const sameAsLabels = (values: readonly string[]) => Object.fromEntries(values.map((value) => [value, value]));
const field = (label: string, control: HTMLElement) => element('label', { className: 'field' }, label, control);

function readerOf({ channels, sampleRate }: DecodedAudio): () => Promise<DecodedAudio | undefined> {
  let at = 0;
  return async () => {
    const piece = channels.map((samples) => samples.subarray(at, at + SOUND_PIECE));
    at += SOUND_PIECE;
    return piece[0].length > 0 ? { channels: piece, sampleRate } : undefined;
  };
}

/** Shows the track on any face, and downloads it as the video that `lipstream render` makes. */
export class VideoPanel {
  readonly #face = choices({ cartoon: 'Cartoon', head: '3D head' });
  readonly #container = choices({ webm: 'WebM', mp4: 'MP4' });
  readonly #size = choices({
    '720x720': '720 × 720',
    '1280x720': '1280 × 720',
    '1920x1080': '1920 × 1080',
    '1080x1920': '1080 × 1920',
  });
  readonly #fps = choices(sameAsLabels(['24', '25', '30', '60']));
  readonly #background = choices({
    ...Object.fromEntries(Object.entries(BACKGROUNDS).map(([name, color]) => [color, name])),
    white: 'white',
    black: 'black',
  });
  readonly #emotion = choices(sameAsLabels(['neutral', ...EMOTIONS]));
  readonly #button = element('button', { type: 'button' }, 'Save video');
  readonly #progress = element('progress', { hidden: true, ariaLabel: 'Rendering' });
  readonly #preview = element('div', {
    id: 'preview',
    hidden: true,
    role: 'img',
    ariaLabel: 'The face at the playhead',
  });
  #cast: Cast = { face: 'cartoon', files: [] };
  #view: View | undefined;
  #pose: Pose | undefined;
  #opening: Promise<unknown> = Promise.resolve();
  #job: AbortController | undefined;

  constructor(project: () => { track: Track | undefined; recording: Recording | undefined }) {
    const picker = element('input', { type: 'file', multiple: true, id: 'avatar-files' });
    const fields = {
      Face: this.#face,
      'Video file': this.#container,
      Size: this.#size,
      'Video frame rate': this.#fps,
      Background: this.#background,
      Emotion: this.#emotion,
    };
    const card = element(
      'section',
      { className: 'card stack', ariaLabel: 'Video' },
      element('h2', {}, 'Video'),
      element('div', { className: 'grid' }, ...Object.entries(fields).map(([label, control]) => field(label, control))),
      element(
        'div',
        { className: 'row' },
        element('label', { className: 'button' }, 'Use my avatar…', picker),
        this.#button,
        this.#progress,
      ),
      element(
        'p',
        { className: 'hint' },
        'A VRM, a GLB, or pictures such as closed.png and open.png. In the video it blinks and nods too.',
      ),
    );
    byId('project').append(card);
    byId('face').after(this.#preview);
    this.#fps.value = '30';
    this.#face.onchange = guarded(() => this.#open({ ...this.#cast, face: this.#face.value as Cast['face'] }));
    onPick(picker, MAX_AVATAR_BYTES, (files) => this.take(files));
    this.#button.onclick = guarded(() => {
      const { track, recording } = project();
      return this.#job ? this.#job.abort() : track && recording && this.#save(track, recording);
    });
  }

  static isAvatar = (file: File): boolean => isModel(file) || isPicture(file);

  take(files: readonly File[]): Promise<void> {
    const stray = files.find((file) => !VideoPanel.isAvatar(file));
    if (stray) throw new Error(`“${stray.name}” is not an avatar. Choose a VRM, a GLB or some pictures.`);
    return this.#open({ face: 'own', files });
  }

  show(pose: Pose): void {
    this.#pose = pose;
    // The playhead jumps, so no drawing is held over from the pose before.
    this.#view?.draw(pose as FacePose, 1);
  }

  /** A face that does not open leaves the one before in place. */
  #open(cast: Cast): Promise<void> {
    const swap = async () => {
      const view = cast.face === 'cartoon' ? undefined : await openView(cast, PREVIEW_PIXELS, PREVIEW_PIXELS);
      this.#view?.dispose();
      this.#view = view;
      this.#cast = cast;
      this.#preview.replaceChildren(...(view ? [view.element] : []));
      this.#preview.hidden = !view;
      byId('face').style.visibility = view ? 'hidden' : '';
      if (cast.face === 'own' && this.#face.length === 2) this.#face.add(new Option('My avatar', 'own'));
      for (const note of view?.notes ?? []) notify(note, 'warning');
      if (this.#pose) this.show(this.#pose);
    };
    const opened = this.#opening.then(swap).finally(() => Object.assign(this.#face, { value: this.#cast.face }));
    this.#opening = opened.catch(() => {});
    return opened;
  }

  async #save(track: Track, { file, audio }: Recording): Promise<void> {
    const container = this.#container.value as 'webm' | 'mp4';
    const background = this.#background.value;
    if (container === 'mp4' && background === 'transparent')
      throw new Error('An MP4 cannot be transparent. Choose a background, or WebM.');
    const [width, height] = this.#size.value.split('x').map(Number);
    const look = {
      width,
      height,
      background,
      fps: Number(this.#fps.value),
      perform: { emotion: this.#emotion.value as Emotion },
    };
    this.#job = new AbortController();
    const { signal } = this.#job;
    this.#button.textContent = 'Stop';
    Object.assign(this.#progress, { hidden: false, value: 0 });
    // A Blob may be kept on disk, so a long video need not fit in memory.
    let video = new Blob();
    try {
      const { encodeVideo } = await import('./encode.js');
      await encodeVideo({
        container,
        track: { ...track, duration: audio.channels[0].length / audio.sampleRate },
        cast: this.#cast,
        look,
        nextSound: readerOf(audio),
        write({ data, position }) {
          const gap = new Uint8Array(Math.max(0, position - video.size));
          video = new Blob([video.slice(0, position), gap, data, video.slice(position + data.length)]);
        },
        onProgress: (share) => {
          this.#progress.value = share;
          signal.throwIfAborted();
        },
      });
      const name = `${file.name.replace(/(?<=.)\.[^.]*$/, '')}.${container}`;
      download(name, video, `video/${container}`);
      notify(`Downloaded “${name}”.`);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#job = undefined;
      this.#button.textContent = 'Save video';
      this.#progress.hidden = true;
    }
  }
}
