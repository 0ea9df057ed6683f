import { quote } from '../../core/errors.js';
import { VISEMES, type Viseme } from '../../core/visemes.js';
import type { JsonNode } from '../../io/json-node.js';
import { CURVE_OPTIONS, type ReadContext, type TrackFormat } from '../format.js';
import { type CurveOptions, type NamedCurve, toChannelCurves } from '../frames.js';
import { choosePuppet } from '../puppets/choose.js';
import type { Track } from '../track.js';
import { fourDecimals } from './csv-rows.js';
import { chooseShapes, KeyList, readChannelName, readTime, trackOfCurves } from './reading.js';

const FORMAT = 'openfacefx.track';

function ownCurves({ curves }: Track): NamedCurve[] {
  return VISEMES.flatMap((name) => (curves[name] ? { name, ...curves[name] } : []));
}

function writeOpenFaceFx(track: Track, options: CurveOptions): string {
  const { rig, fps, tolerance, tuning, avatar } = options;
  const still = { ...options, perform: false };
  const asIs =
    !track.held &&
    track.edits.length === 0 &&
    [rig, fps, tolerance, tuning, avatar].every((option) => option === undefined);
  const curves = asIs ? ownCurves(track) : toChannelCurves(track, choosePuppet('table', still), still);
  const header = {
    format: FORMAT,
    version: 1,
    fps: fps ?? 100,
    duration: fourDecimals(Math.max(track.duration, ...curves.map(({ times }) => times.at(-1) ?? 0))),
    viseme_set: asIs ? VISEMES : curves.map(({ name }) => name),
  };
  const fields = Object.entries(header).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  const channels = curves.map(({ name, times, values }) => {
    return `\n    ${JSON.stringify({ name, keys: times.map((time, i) => [fourDecimals(time), values[i]]) })}`;
  });
  return `{\n${fields.join('')}  "channels": [${channels.join(',')}\n  ]\n}\n`;
}

function readOpenFaceFx(root: JsonNode, context: ReadContext): Track {
  root.versionOf(FORMAT, 1);
  const set = root.get('viseme_set');
  const declared = set.present ? Array.from(set.items(), (node) => node.text()) : [];
  const channels = Array.from(root.get('channels').items(), (node) => ({ node, name: node.get('name').text() }));
  const shapes = chooseShapes([...declared, ...channels.map(({ name }) => name)], 'visemes', context);
  // Blinks, gaze and head motion may ride along with a full set of visemes.
  const others = new Set(VISEMES.every((viseme) => declared.includes(viseme)) ? declared : []);

  const curves = new Map<Viseme, KeyList>();
  for (const { node, name } of channels) {
    if (others.has(name) && shapes.find(name) === undefined) continue;
    const viseme = readChannelName(name, shapes, node.get('name'));
    if (curves.has(viseme)) node.fail(`the channel ${quote(name)} comes twice. Remove one of the two.`);
    const keys = new KeyList();
    for (const key of node.get('keys').items()) {
      if (key.list().length !== 2) key.refuse('a pair of a time and a weight');
      keys.add(readTime(key.list()[0], key), key.list()[1], key);
    }
    curves.set(viseme, keys);
  }
  const duration = root.get('duration');
  return trackOfCurves(curves, duration.present ? readTime(duration.value, duration) : 0);
}

export const openFaceFxTrack: TrackFormat = {
  label: 'openfacefx track',
  suffix: '.track.json',
  mimeType: 'application/json',
  options: CURVE_OPTIONS,
  fit: (file) => file.states(FORMAT),
  read: ({ json, context }) => readOpenFaceFx(json, context),
  write: writeOpenFaceFx,
};
