// The page that `lipstream render` opens in Chromium. src/cli/render/page-server.ts answers its requests.
import type { RigChoice } from 'lipstream/rigs';
import { readTrack } from 'lipstream/tracks';
import { messageOf } from '../../shared/notice.js';
import { encodeVideo, type Video } from './encode.js';
import { type Cast, drawFrames, type Look } from './frames.js';

const PROGRESS_MS = 200;

interface Order {
  readonly container: Video['container'] | 'png';
  readonly face: Cast['face'];
  readonly fileNames: readonly string[];
  readonly choice: RigChoice;
  readonly look: Look;
}

async function ask(path: string, body?: BodyInit): Promise<Response> {
  const response = await fetch(path, { method: 'POST', body: body ?? null });
  if (!response.ok) throw new Error(`The command refused ${path}.`);
  return response;
}

/** A body that is never read would be kept. */
const tell = async (path: string, body?: BodyInit) => void (await (await ask(path, body)).arrayBuffer());

async function nextSound() {
  const samples = new Float32Array(await (await ask('sound')).arrayBuffer());
  if (samples.length === 0) return undefined;
  const [sampleRate, count] = samples;
  const length = (samples.length - 2) / count;
  return {
    sampleRate,
    channels: Array.from({ length: count }, (_, c) => samples.subarray(2 + c * length, 2 + (c + 1) * length)),
  };
}

async function render(): Promise<void> {
  const { container, face, fileNames, choice, look }: Order = await (await ask('order')).json();
  const track = readTrack(await (await ask('track')).arrayBuffer());
  const files: File[] = [];
  for (const [at, name] of fileNames.entries())
    files.push(new File([await (await ask(`file?at=${at}`)).arrayBuffer()], name));
  const cast = { face, files, choice };
  let quietUntil = 0;
  const onProgress = async (share: number) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + PROGRESS_MS;
    await tell(`progress?at=${share}`);
  };
  if (container !== 'png') {
    const write: Video['write'] = ({ data, position }) => tell(`bytes?at=${position}`, data);
    return encodeVideo({ container, track, cast, look, nextSound, write, onProgress });
  }
  const canvas = document.createElement('canvas');
  for await (const time of drawFrames(canvas, track, cast, look)) {
    const picture = await new Promise<Blob | null>((done) => canvas.toBlob(done));
    if (!picture) throw new Error('The browser ran out of memory. Use a smaller size.');
    await tell(`frame?at=${Math.round(time * look.fps)}`, await picture.arrayBuffer());
    await onProgress(time / track.duration);
  }
}

// Never answered: its end tells the command that the page has crashed.
ask('alive').catch(() => {});
render().then(
  () => tell('done'),
  (error) => tell('failed', messageOf(error)),
);
