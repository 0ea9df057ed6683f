import { createReadStream } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Encoding } from '../../audio/types.js';
import { MAX_SAMPLE_RATE, MIN_SAMPLE_RATE } from '../../core/checks.js';
import { optionError } from '../../core/errors.js';
import { EMOTION_NAMES } from '../../face/emotions.js';
import { statOf } from '../files.js';
import { Fields, readJson, readText } from './fields.js';
import { answer, bodyOf, HttpError, MEGABYTE } from './http.js';
import { describeEnd } from './line-queue.js';
import { type AudioSource, MAX_LINE_BYTES, PostedLine } from './posted-line.js';
import { FILE_ID } from './saved-setup.js';
import type { Show } from './show.js';

const MAX_AVATAR_BYTES = 150 * MEGABYTE;
const MAX_EMOTION_SECONDS = 3600;

interface Call {
  readonly show: Show;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly url: URL;
  /** How long a sender or a speech server may be quiet. */
  readonly patienceMs: number;
}

async function textLine({ show, request, url, patienceMs }: Call, isJson: boolean): Promise<[PostedLine, Fields]> {
  const body = isJson ? await readJson(request, '{"text": "Hello."}') : { text: await readText(request) };
  const fields = new Fields(['text', 'voice', 'emotion', 'wait'], url.searchParams, body);
  const text = fields.text('text')?.trim();
  if (!text) throw optionError('There is nothing to say. Send {"text": "Hello."} as JSON, or audio as the body.');
  const source = show.speech.sourceOf(text, fields.text('voice'), patienceMs);
  const line = new PostedLine({ format: { encoding: 'auto' }, text, emotion: fields.emotion() }, source, patienceMs);
  return [line, fields];
}

function audioLine({ request, url, patienceMs }: Call): [PostedLine, Fields] {
  const fields = new Fields(['text', 'emotion', 'wait', 'encoding', 'sampleRate', 'channels'], url.searchParams, {});
  const sampleRate = fields.number('sampleRate', MIN_SAMPLE_RATE, MAX_SAMPLE_RATE);
  const encoding = (fields.text('encoding') ?? (sampleRate ? 'pcm16' : 'auto')) as Encoding;
  const format = { encoding, sampleRate, channels: fields.number('channels', 1, 8) };
  const cure = 'For text, set Content-Type to application/json or text/plain. For raw samples, add ?sampleRate=.';
  const source: AudioSource = {
    open: () => bodyOf(request, MAX_LINE_BYTES),
    stalled: () => new HttpError(408, `No audio came for ${patienceMs / 1000} s. End the request after each line.`),
    unplayable: ({ message }) => new HttpError(415, `${message.replace(/\.?$/, '.')} ${cure}`),
  };
  return [new PostedLine({ format, text: fields.text('text'), emotion: fields.emotion() }, source, patienceMs), fields];
}

async function say(call: Call): Promise<void> {
  const { show, request, response, url } = call;
  const type = request.headers['content-type']?.toLowerCase() ?? '';
  if (type.startsWith('multipart/')) {
    throw new HttpError(415, 'Send the audio as the body, not in a form. With curl, use --data-binary @FILE.');
  }
  const isEmpty = !Number(request.headers['content-length']) && !request.headers['transfer-encoding'];
  const isJson = type.startsWith('application/json') || (isEmpty && url.searchParams.has('text'));
  const isText = isJson || type.startsWith('text/plain');
  const [line, fields] = isText ? await textLine(call, isJson) : audioLine(call);
  const waits = fields.flag('wait');
  show.queue.add(line);
  if (!isText) await line.receive();
  const outcome = waits || line.outcome ? await line.done : undefined;
  if (outcome) answer(response, outcome.error?.status ?? 200, describeEnd(line, outcome));
  else answer(response, 202, { id: line.id });
}

async function emote({ show, request, response, url }: Call): Promise<void> {
  const fields = new Fields(['emotion', 'seconds'], url.searchParams, await readJson(request, '{"emotion": "happy"}'));
  const emotion = fields.emotion();
  if (!emotion) throw optionError(`Name an emotion: ${EMOTION_NAMES.join(', ')}.`);
  show.emote(emotion, fields.number('seconds', 0.1, MAX_EMOTION_SECONDS));
  answer(response, 200, { emotion });
}

function status({ show: { pages, queue, emotion }, response }: Call): void {
  const canPlay = pages.speaker !== undefined;
  answer(response, 200, { canPlay, overlays: pages.overlays, lines: queue.lines.length, emotion });
}

const lastPartOf = ({ pathname }: URL) => pathname.slice(pathname.lastIndexOf('/') + 1);

function sendLine({ show, response, url }: Call): void {
  const line = show.queue.lines.find(({ id, outcome }) => id === lastPartOf(url) && !outcome);
  // An interrupt can come between the news of a line and the page's request for it.
  if (line) line.sendTo(response);
  else response.writeHead(204).end();
}

function fileIdOf(url: URL): string {
  const id = lastPartOf(url);
  if (id.match(FILE_ID)?.[0] !== id) throw new HttpError(404, 'There is no such file.');
  return id;
}

async function sendFile({ show, response, url }: Call): Promise<void> {
  const path = show.setup.pathOf(fileIdOf(url));
  const found = await statOf(path);
  if (!found) throw new HttpError(404, 'There is no such file.');
  response.writeHead(200, {
    'content-type': 'application/octet-stream',
    'content-length': found.size,
    'cache-control': 'max-age=31536000, immutable',
  });
  await pipeline(createReadStream(path), response);
}

async function takeFile({ show, request, response, url }: Call): Promise<void> {
  await show.setup.addFile(fileIdOf(url), bodyOf(request, MAX_AVATAR_BYTES));
  answer(response, 200, {});
}

const ROUTES: Readonly<Record<string, Readonly<Record<string, (call: Call) => unknown>>>> = {
  '/api/say': { POST: say },
  '/api/emote': { POST: emote },
  '/api/interrupt': { POST: ({ show, response }) => answer(response, 200, { stopped: show.queue.interrupt() }) },
  '/api/events': { GET: ({ show, response }) => show.events.serve(response) },
  '/api/status': { GET: status },
  // For the studio's own pages.
  '/api/lines/ID': { GET: sendLine },
  '/api/files/ID': { GET: sendFile, PUT: takeFile },
};

export async function callApi(call: Call): Promise<void> {
  const methods = ROUTES[call.url.pathname.replace(/(?<=^\/api\/\w+\/)[^/]+$/, 'ID')];
  if (!methods)
    throw new HttpError(404, 'The API has /api/say, /api/emote, /api/interrupt, /api/events and /api/status.');
  const handle = methods[call.request.method ?? ''];
  if (handle) return void (await handle(call));
  call.response.setHeader('allow', Object.keys(methods).join(', '));
  throw new HttpError(405, `Use ${Object.keys(methods).join(' or ')} here.`);
}
