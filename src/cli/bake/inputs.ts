import { readdir } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { sniff } from '../../audio/sniff.js';
import { LipSyncError } from '../../core/errors.js';
import { findFfmpeg, OTHER_AUDIO_NAME, VIDEO_NAME } from '../ffmpeg.js';
import { accessError, identify, STANDARD_STREAM, statOf } from '../files.js';
import { headOf, holdsTimings, rereadable } from '../input-files.js';

const TIMING_SUFFIXES = ['.textgrid', '.pho', '.marks', '.marks.ndjson', '.marks.json', '.timings.json', '.lab'];
const TRANSCRIPT_SUFFIXES = ['.txt', '.srt'];
/** A file with such a name is meant as audio, so it is reported if it cannot be baked. */
const AUDIO_NAME = /\.(wave?|bwf|rf64|flac|mp[23]|og[ga]|opus)$/i;
const AUDIO_CONTENT = ['WAV', 'ID3', 'MP3', 'Ogg', 'FLAC'];

/** One line of dialogue: its main file, and those beside it. */
export interface Input {
  readonly name: string;
  readonly path: string;
  /** Where its output goes under the output folder, without a suffix. */
  readonly stem: string;
  readonly transcript?: string | undefined;
  readonly timings?: string | undefined;
}

export interface Problem {
  readonly name: string;
  readonly error: unknown;
}

const timingSuffixOf = (path: string) => TIMING_SUFFIXES.find((suffix) => path.toLowerCase().endsWith(suffix));
const stemOf = (path: string) => basename(path).slice(0, -(timingSuffixOf(path) ?? extname(path)).length || undefined);

/** Some aligners keep a plain transcript in a `.lab`. */
const isProse = async (path: string) => /\.lab$/i.test(path) && !(await headOf(path).then(holdsTimings, () => true));

export async function isAudio(path: string): Promise<boolean> {
  if (AUDIO_NAME.test(path) || OTHER_AUDIO_NAME.test(path)) return true;
  const head = await headOf(path).catch(() => new Uint8Array(0));
  return AUDIO_CONTENT.includes(sniff(head, true, false) ?? '');
}

/** Turns files, folders and `-` into lines of dialogue, in a fixed order. */
export class InputFinder {
  readonly problems: Problem[] = [];
  /** A sentence for each media file in a folder that is not baked. */
  readonly passedOver: string[] = [];
  readonly #found = new Map<string, Input>();
  readonly #listings = new Map<string, Map<string, string>>();
  readonly #outputFolder: string | undefined;

  /** `outputFolder` is never searched unless it is named. */
  constructor(outputFolder: string | undefined) {
    this.#outputFolder = outputFolder;
  }

  async add(argument: string): Promise<void> {
    if (argument === STANDARD_STREAM) {
      const input = this.#found.get(argument) ?? {
        name: 'standard input',
        path: await rereadable(argument),
        stem: 'stdin',
      };
      this.#found.set(argument, input);
    } else if ((await statOf(argument))?.isDirectory()) {
      const visited = new Set(this.#outputFolder === undefined ? [] : [await identify(this.#outputFolder)]);
      if (await this.#addFolder(argument, '', visited)) return;
      const error = new LipSyncError('invalid-file', 'This folder holds no audio and no timing file. Check the path.');
      this.problems.push({ name: argument, error });
    } else {
      await this.#addFile(argument, '');
    }
  }

  /** A transcript or timing file that belongs to some audio is no line of its own, even where a wildcard named it. */
  async inputs(useSidecars: boolean): Promise<Input[]> {
    const lines: Input[] = [];
    const belonging = new Set<string>();
    for (const input of this.#found.values()) {
      const { name, path } = input;
      const isMain = path === name && !TRANSCRIPT_SUFFIXES.includes(extname(name).toLowerCase());
      const transcripts = isMain ? await this.#beside(path, TRANSCRIPT_SUFFIXES) : [];
      const timings = isMain && !timingSuffixOf(path) ? await this.#beside(path, TIMING_SUFFIXES) : [];
      if (await isProse(timings.at(-1) ?? '')) transcripts.push(...timings.splice(-1));
      for (const sidecar of [...transcripts, ...timings]) belonging.add(resolve(sidecar));
      lines.push(useSidecars ? { ...input, transcript: transcripts[0], timings: timings[0] } : input);
    }
    return lines.filter(({ path }) => !belonging.has(resolve(path)));
  }

  async #addFile(name: string, subfolder: string): Promise<void> {
    if (this.#found.has(resolve(name))) return;
    this.#found.set(resolve(name), { name, path: await rereadable(name), stem: join(subfolder, stemOf(name)) });
  }

  /** Returns how many files, and folders that cannot be read, it came upon. */
  async #addFolder(folder: string, subfolder: string, visited: ReadonlySet<string>): Promise<number> {
    let names: string[];
    try {
      names = await readdir(folder);
    } catch (cause) {
      return this.problems.push({ name: folder, error: accessError('read', folder, cause) });
    }
    const above = new Set(visited).add(await identify(folder));
    const sounds = new Set(names.filter((name) => AUDIO_NAME.test(name) || OTHER_AUDIO_NAME.test(name)).map(stemOf));
    let count = 0;
    for (const name of names.filter((each) => !each.startsWith('.') && each !== 'node_modules').sort()) {
      const path = join(folder, name);
      const entry = await statOf(path);
      if (entry?.isDirectory()) {
        if (!above.has(await identify(path))) count += await this.#addFolder(path, join(subfolder, name), above);
      } else if (entry?.isFile() === false) {
        if (AUDIO_NAME.test(name)) this.passedOver.push(`${path} is passed over: it is not a plain file.`);
      } else if (VIDEO_NAME.test(name) && (sounds.has(stemOf(name)) || !findFfmpeg())) {
        const why = sounds.has(stemOf(name))
          ? 'the sound file of that name is baked instead'
          : 'it needs ffmpeg on the PATH';
        this.passedOver.push(`${path} is passed over: ${why}.`);
      } else if (timingSuffixOf(name) ? !(await isProse(path)) : VIDEO_NAME.test(name) || (await isAudio(path))) {
        await this.#addFile(path, subfolder);
        count++;
      }
    }
    return count;
  }

  /** The files with the stem of `path` and one of `suffixes`, in any letter case. */
  async #beside(path: string, suffixes: readonly string[]): Promise<string[]> {
    const folder = dirname(path);
    let listing = this.#listings.get(folder);
    if (!listing) {
      const names = (await readdir(folder).catch(() => [])).sort();
      listing = new Map([
        ...names.map((name) => [name.toLowerCase(), name] as const),
        ...names.map((name) => [name, name] as const),
      ]);
      this.#listings.set(folder, listing);
    }
    const stem = stemOf(path);
    const names = suffixes.map((suffix) => listing.get(stem + suffix) ?? listing.get(stem.toLowerCase() + suffix));
    return names.flatMap((name) => (name === undefined ? [] : join(folder, name)));
  }
}
