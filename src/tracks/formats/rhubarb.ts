import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { fileError, quote } from '../../core/errors.js';
import type { JsonNode } from '../../io/json-node.js';
import { lineAt } from '../../io/lines.js';
import { type CueOptions, createPicker, toCues } from '../cues.js';
import { CUE_OPTIONS, Fit, type ReadContext, type TrackFormat } from '../format.js';
import type { Cue, Track } from '../track.js';
import { rhubarbDefaults, twoDecimals } from './cue-lines.js';
import { chooseShapes, type Place, type RawCue, readSpan, readTime, trackOfCues } from './reading.js';

const MAX_XML_LENGTH = 16 * 1024 * 1024;

/** As in Rhubarb, a cue of no length stands in for none. */
function rhubarbCues(track: Track, options: CueOptions): { cues: Cue[]; duration: string } {
  const settings = rhubarbDefaults(options);
  const cues = toCues(track, settings);
  if (cues.length === 0) cues.push({ start: 0, end: 0, shape: createPicker(settings).shapes.sil });
  return { cues, duration: twoDecimals(cues[cues.length - 1].end) };
}

function writeRhubarbJson(track: Track, options: CueOptions): string {
  const { cues, duration } = rhubarbCues(track, options);
  const lines = cues.map(({ start, end, shape }) => {
    return `    { "start": ${twoDecimals(start)}, "end": ${twoDecimals(end)}, "value": ${JSON.stringify(shape)} }`;
  });
  return `{
  "metadata": {
    "soundFile": ${JSON.stringify(track.audio ?? '')},
    "duration": ${duration}
  },
  "mouthCues": [
${lines.join(',\n')}
  ]
}
`;
}

export function escapeMarkup(text: string): string {
  return text
    .replace(/[^\t\n\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, '\uFFFD')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

function writeRhubarbXml(track: Track, options: CueOptions): string {
  const { cues, duration } = rhubarbCues(track, options);
  const lines = cues.map(({ start, end, shape }) => {
    return `    <mouthCue start="${twoDecimals(start)}" end="${twoDecimals(end)}">${escapeMarkup(shape)}</mouthCue>`;
  });
  return `<?xml version="1.0" encoding="utf-8"?>
<rhubarbResult>
  <metadata>
    <soundFile>${escapeMarkup(track.audio ?? '')}</soundFile>
    <duration>${duration}</duration>
  </metadata>
  <mouthCues>
${lines.join('\n')}
  </mouthCues>
</rhubarbResult>
`;
}

function finish(raw: RawCue[], stated: number, audio: string | undefined, context: ReadContext): Track {
  const shapes = chooseShapes(
    raw.map(({ shape }) => shape),
    'rhubarb',
    context,
  );
  const duration = context.duration ?? Math.max(stated, raw.at(-1)?.end ?? 0);
  return { ...trackOfCues(raw, shapes, duration), audio: audio || undefined };
}

function readRhubarbJson(root: JsonNode, context: ReadContext): Track {
  const raw = Array.from(root.get('mouthCues').items(), (place) => ({
    ...readSpan(place.get('start').value, place.get('end').value, place),
    shape: place.get('value').text(),
    place,
  }));
  const duration = root.get('metadata').get('duration');
  const audio = root.get('metadata').get('soundFile');
  return finish(
    raw,
    duration.present ? readTime(duration.value, duration) : 0,
    audio.present ? audio.text() : undefined,
    context,
  );
}

function parseDocument(text: string, name: string): XmlElement | null {
  if (text.length > MAX_XML_LENGTH) {
    throw fileError(name, undefined, 'it is over the limit of 16 MB for XML. Split it into parts.', 'limit-exceeded');
  }
  // XML allows nothing before the declaration, but people leave blank lines and comments there.
  const start = text.search(/<\?xml\s/i);
  const end = start < 0 ? -1 : text.indexOf('?>', start);
  const blanked =
    end < 0 ? text : text.slice(0, start) + text.slice(start, end + 2).replace(/./g, ' ') + text.slice(end + 2);
  try {
    return parseXml(blanked, { includeOffsets: true }).root;
  } catch (error) {
    if (!(error instanceof XmlError)) throw fileError(name, undefined, 'the XML is nested too deeply to be cues.');
    const cause = error.message.split(' (line ')[0].slice(0, 100);
    throw fileError(name, error.line, `the XML is broken or cut off (${cause}).`);
  }
}

const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
const elementsOf = (parent: XmlElement | undefined) =>
  parent?.children.filter((node) => node instanceof XmlElement) ?? [];
const childOf = (parent: XmlElement | undefined, name: string) =>
  elementsOf(parent).find((child) => sameName(child.name, name));
const attributeOf = ({ attributes }: XmlElement, name: string) =>
  Object.entries(attributes).find(([key]) => sameName(key, name))?.[1];

function readRhubarbXml(text: string, context: ReadContext): Track {
  const root = parseDocument(text, context.name) ?? undefined;
  const list = childOf(root, 'mouthCues');
  if (!list) throw fileError(context.name, undefined, "it has no <mouthCues>, so it is not Rhubarb's XML.");
  const placeOf = ({ start }: XmlElement): Place => ({
    fail(cause) {
      throw fileError(context.name, lineAt(text, start), cause);
    },
  });
  const textOf = (element: XmlElement) => {
    return elementsOf(element).length > 0
      ? placeOf(element).fail(`<${element.name}> may hold only text.`)
      : element.text;
  };
  const raw = elementsOf(list).map((cue) => {
    const place = placeOf(cue);
    if (!sameName(cue.name, 'mouthCue')) place.fail(`expected a mouthCue, but found ${quote(cue.name)}.`);
    return { ...readSpan(attributeOf(cue, 'start'), attributeOf(cue, 'end'), place), shape: textOf(cue), place };
  });
  const duration = childOf(childOf(root, 'metadata'), 'duration');
  const audio = childOf(childOf(root, 'metadata'), 'soundFile');
  return finish(
    raw,
    duration ? readTime(textOf(duration), placeOf(duration)) : 0,
    audio && textOf(audio).trim(),
    context,
  );
}

export const rhubarbXml: TrackFormat = {
  label: 'Rhubarb XML',
  suffix: '.xml',
  mimeType: 'application/xml',
  options: CUE_OPTIONS,
  fit: ({ firstLine }) => (firstLine.startsWith('<') ? Fit.signature : Fit.none),
  read: ({ text, context }) => readRhubarbXml(text, context),
  write: writeRhubarbXml,
};

export const rhubarbJson: TrackFormat = {
  label: 'Rhubarb JSON',
  suffix: '.json',
  mimeType: 'application/json',
  options: CUE_OPTIONS,
  fit: (file) => (file.isJson && file.json.get('mouthCues').present ? Fit.signature : Fit.none),
  read: ({ json, context }) => readRhubarbJson(json, context),
  write: writeRhubarbJson,
};
