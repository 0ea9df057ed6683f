import type { Seconds } from '../core/units.js';
import { bytesOf } from '../io/bytes.js';
import { openJsonFile } from '../io/json-file.js';
import type { JsonNode } from '../io/json-node.js';
import { contentLines } from '../io/lines.js';
import { decodeCueFile, type FileData } from '../io/text.js';
import type { CueOptions } from './cues.js';
import type { CurveOptions } from './frames.js';
import type { ShapeSet, Track } from './track.js';

/** The options of `writeTrack` that only some formats take. */
export type FormatOption =
  'rig' | 'style' | 'fps' | 'minHold' | 'tolerance' | 'extendedShapes' | 'wav' | 'tuning' | 'avatar' | 'perform';

export const CUE_OPTIONS: readonly FormatOption[] = ['rig', 'fps', 'minHold', 'extendedShapes'];
export const CURVE_OPTIONS: readonly FormatOption[] = ['rig', 'style', 'fps', 'tolerance', 'tuning', 'avatar'];
export const PERFORMANCE_OPTIONS: readonly FormatOption[] = [...CURVE_OPTIONS, 'perform'];

export interface ValveOptions {
  /** For `'valve'`: the WAV file that gets the phonemes. */
  wav?: ArrayBuffer | ArrayBufferView | undefined;
  minHold?: Seconds | undefined;
}

/** Each format takes those that `FORMATS[format].options` lists, and ignores the rest. */
export type WriteOptions = CueOptions & CurveOptions & ValveOptions;

export interface FormatInfo {
  /** A short description, fit for a menu. */
  readonly label: string;
  readonly suffix: string;
  readonly mimeType: string;
  readonly readable: boolean;
  readonly options: readonly FormatOption[];
}

/** How sure a format is that a file is its own. The surest reads it. */
export const Fit = { none: 0, lastResort: 1, rows: 2, sharedSuffix: 3, header: 4, ownSuffix: 5, signature: 6 } as const;

export interface TrackFormat extends Omit<FormatInfo, 'readable'> {
  write(track: Track, options: WriteOptions): string | Uint8Array<ArrayBuffer>;
  read?(file: TrackFile): Track;
  /** Gives a `Fit`. `named` is whether the file has this format's suffix. */
  fit?(file: TrackFile, named: boolean): number;
  /** Whether these bytes, which need not be text, are of this format. */
  holds?(bytes: Uint8Array): boolean;
}

/** The checked options of `readTrack`. */
export interface ReadContext {
  readonly name: string;
  readonly fps: number;
  readonly duration: Seconds | undefined;
  readonly shapes: ShapeSet | undefined;
  readonly speaker: string | undefined;
}

/** A file that is being read. Its text and its JSON are made once, when a format first asks for them. */
export class TrackFile {
  readonly context: ReadContext;
  readonly bytes: Uint8Array;
  readonly #data: FileData;
  #text: string | undefined;
  #json: JsonNode | undefined;

  constructor(data: FileData, context: ReadContext) {
    this.context = context;
    this.bytes = typeof data === 'string' ? new Uint8Array() : bytesOf(data);
    this.#data = data;
  }

  get text(): string {
    this.#text ??= decodeCueFile(this.#data, this.context.name);
    return this.#text;
  }

  /** The first line that is neither blank nor a comment. */
  get firstLine(): string {
    return contentLines(this.text).next().value?.text ?? '';
  }

  get isJson(): boolean {
    return /^([{[]|\/\*)/.test(this.firstLine);
  }

  get json(): JsonNode {
    this.#json ??= openJsonFile(this.text, this.context.name);
    return this.#json;
  }

  /** The fit of a JSON format that names itself in the field `format`. */
  states(format: string): number {
    const stated = this.isJson && this.json.get('format').value;
    return typeof stated === 'string' && stated.toLowerCase() === format ? Fit.signature : Fit.none;
  }
}
