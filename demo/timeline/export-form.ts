import type { DecodedAudio } from 'lipstream/bake';
import { type PresetName, presets } from 'lipstream/rigs';
import { FORMATS, type FormatName, type FormatOption, type Track, writeTrack } from 'lipstream/tracks';
import { byId } from '../shared/dom.js';
import { download } from '../shared/files.js';
import { notify } from '../shared/notice.js';
import { findLostEdits } from './checks.js';
import { encodeWav } from './scope/wav.js';

export interface Recording {
  readonly file: File;
  readonly audio: DecodedAudio;
}

const DRAWINGS = ['rhubarb', 'preston-blair', 'classic', 'vowel-drawings', 'open-closed'];
const OF_WORDS: FormatName[] = ['words', 'vtt'];

/** The user's own WAV keeps its bit depth and chunks. */
async function wavBytes({ file, audio }: Recording): Promise<ArrayBuffer | Uint8Array> {
  return /^RIFF.*WAVE$/s.test(await file.slice(0, 12).text()) ? file.arrayBuffer() : encodeWav(audio);
}

/** The choice of format, with the options that it takes. */
export class ExportForm {
  readonly form = byId('export', HTMLFormElement);
  readonly #format = byId('format', HTMLSelectElement);
  readonly #rig = byId('rig', HTMLSelectElement);

  constructor() {
    for (const [name, { label, suffix }] of Object.entries(FORMATS)) {
      this.#format.add(new Option(`${label} (${suffix})`, name));
    }
    this.#format.onchange = () => this.#showOptions();
    this.#showOptions();
  }

  /** Downloads the track, and says whether the file holds all of its edits. */
  async save(track: Track, recording: Recording): Promise<boolean> {
    const format = this.#format.value as FormatName;
    if (OF_WORDS.includes(format) && track.words.length === 0) {
      throw new Error('This format holds words, and there are none yet. Add a transcript first.');
    }
    const fields = new FormData(this.form);
    const numberOf = (name: FormatOption) => (fields.get(name) ? Number(fields.get(name)) : undefined);
    const options = {
      rig: (fields.get('rig') || undefined) as PresetName | undefined,
      fps: numberOf('fps'),
      minHold: numberOf('minHold'),
      tolerance: numberOf('tolerance'),
      extendedShapes: fields.has('extendedShapes') ? '' : undefined,
      wav: format === 'valve' ? await wavBytes(recording) : undefined,
    };
    const write = (version: Track) => writeTrack(version, format, options);
    const name = recording.file.name.replace(/(?<=.)\.[^.]*$/, '') + FORMATS[format].suffix;
    download(name, write(track), FORMATS[format].mimeType);
    if (OF_WORDS.includes(format)) {
      notify(`Downloaded “${name}”. It holds the words, and no mouth shapes.`);
      return false;
    }
    const lost = await findLostEdits(track, options, write);
    const places = lost.map(({ viseme, start }) => `${viseme} at ${start.toFixed(2)} s`).join(', ');
    const cure = 'Make them longer, raise the frame rate, or lower the shortest cue.';
    if (lost.length > 0) notify(`“${name}” leaves out edits that are too brief for it: ${places}. ${cure}`, 'warning');
    else notify(`Downloaded “${name}”.`);
    return lost.length === 0;
  }

  #showOptions(): void {
    const options: readonly string[] = FORMATS[this.#format.value as FormatName].options;
    for (const field of this.form.querySelectorAll<HTMLInputElement | HTMLSelectElement>('[name]')) {
      field.disabled = !options.includes(field.name);
      field.closest('label')?.toggleAttribute('hidden', field.disabled);
    }
    const rigs = Object.keys(presets).filter((name) => DRAWINGS.includes(name) === options.includes('minHold'));
    this.#rig.replaceChildren(new Option('Default', ''), ...rigs.map((name) => new Option(name)));
  }
}
