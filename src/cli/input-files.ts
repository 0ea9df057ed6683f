import { createReadStream, createWriteStream, rmSync } from 'node:fs';
import { mkdtemp, open, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setFlagsFromString } from 'node:v8';
import { MAX_TRANSCRIPT_BYTES, readTranscript } from '../bake/read-transcript.js';
import { type Recording, recordingOfFile } from '../bake/recording.js';
import { timingKindOf } from '../bake/timings/read-timings.js';
import { decodeCueFile } from '../io/text.js';
import { needsFfmpeg, recordingByFfmpeg } from './ffmpeg.js';
import { accessError, checkSize, readInput, STANDARD_STREAM, statOf } from './files.js';

const MAX_AUDIO_BYTES = 2 ** 35;
const LONG_AUDIO_BYTES = 2 ** 24;
const CHUNK_BYTES = 1 << 18;
const HEAD_BYTES = 8192;

/** Yields one reused buffer. */
export async function* chunksOf(path: string, size = CHUNK_BYTES): AsyncGenerator<Uint8Array> {
  const failed = (cause: unknown) => Promise.reject(accessError('read', path, cause));
  const file = await open(path).catch(failed);
  try {
    const buffer = Buffer.allocUnsafe(size);
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, size, null).catch(failed);
      if (!bytesRead) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

export async function headOf(path: string): Promise<Uint8Array> {
  for await (const chunk of chunksOf(path, HEAD_BYTES)) return chunk;
  return new Uint8Array(0);
}

export function holdsTimings(head: Uint8Array): boolean {
  try {
    return timingKindOf(decodeCueFile(head, '')) !== undefined;
  } catch {
    return false;
  }
}

export async function openRecording(path: string): Promise<Recording> {
  const { size } = await stat(path).catch((cause) => Promise.reject(accessError('read', path, cause)));
  checkSize(path, size, MAX_AUDIO_BYTES);
  // On a long run V8 grows its young generation to 48 MB, which a stream of short-lived pieces has little use for.
  if (size > LONG_AUDIO_BYTES) setFlagsFromString('--semi-space-growth-factor=1');
  return needsFfmpeg(path, await headOf(path)) ? recordingByFfmpeg(path) : recordingOfFile(size, () => chunksOf(path));
}

/** A path that can be read more than once. Standard input or a pipe is copied to a file that lasts until exit. */
export async function rereadable(path: string): Promise<string> {
  const found = path === STANDARD_STREAM ? undefined : await statOf(path);
  if (path !== STANDARD_STREAM && !found?.isFIFO() && !found?.isSocket()) return path;
  const folder = await mkdtemp(join(tmpdir(), 'lipstream-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const copy = join(folder, 'input');
  const name = found ? path : 'standard input';
  async function* limited(chunks: AsyncIterable<Uint8Array>) {
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      checkSize(name, size, MAX_AUDIO_BYTES);
      yield chunk;
    }
  }
  await pipeline(found ? createReadStream(path) : process.stdin, limited, createWriteStream(copy)).catch((cause) =>
    Promise.reject(accessError('read', name, cause)),
  );
  return copy;
}

export async function openTranscript(path: string, encoding?: string): Promise<string> {
  return readTranscript(await readInput(path, MAX_TRANSCRIPT_BYTES), { name: path, encoding });
}

/** Whether `--text` was meant as a path, whether or not there is such a file. */
async function looksLikePath(text: string): Promise<boolean> {
  if (/\.(txt|srt|vtt|lab)$/i.test(text) || (await statOf(text))?.isDirectory() === false) return true;
  if (/^(\.{0,2}|~|[a-z]:)[/\\][^/\s]/i.test(text) || /^[\w/\\.-]+\w\.[a-z]{2,4}$/.test(text)) return true;
  return /^\S+[/\\]\S+$/.test(text) && (await statOf(dirname(text))) !== undefined;
}

/** `--text` is the words themselves, or a file of them. */
export async function readTextFlag(text: string | undefined, encoding?: string): Promise<string | undefined> {
  if (text === undefined) return undefined;
  return text === STANDARD_STREAM || (await looksLikePath(text)) ? openTranscript(text, encoding) : text;
}
