// test/fixtures/release-0.1.0 holds what that release saved and exported. Those files never change.
import { readdirSync, readFileSync } from 'node:fs';
import { bake } from 'lipstream/bake';
import { createRig, parseMapping, parseTuning } from 'lipstream/rigs';
import { createPlayer, readTrack, writeTrack } from 'lipstream/tracks';
import { expect, test } from 'vitest';
import { readOverlayLink, readSetup } from '../../../demo/stage/setup/setup.js';
import { fromRoot } from '../../../scripts/entries.js';
import { fixtureBytes, fixturePath } from '../../support/speech.js';

const saved = (name) => fixtureBytes(`release-0.1.0/${name}`);
const savedText = (name) => Buffer.from(saved(name)).toString().trim();
const near = (values) => values.map((value) => expect.closeTo(value, 3));
const { channels, moments } = JSON.parse(savedText('values.json'));

test('its track plays the same visemes and words, and is written back unchanged', () => {
  const track = readTrack(saved('line.lipstream.json'));
  const player = createPlayer(track);
  for (const { time, word, visemes } of moments) {
    const pose = player.sample(time);
    expect([[...pose.visemes], pose.word?.text]).toEqual([near(visemes), word]);
  }
  expect(Buffer.from(writeTrack(track, 'json')).toString().trim()).toBe(savedText('line.lipstream.json'));
});

test('its mapping and tuning give the same channels for the same visemes', () => {
  const rig = createRig(parseMapping(saved('mapping.json')), { tuning: parseTuning(saved('tuning.json')) });
  expect(rig.channels).toEqual(channels);
  for (const { visemes, values } of moments) {
    expect([...rig.apply({ visemes: Float32Array.from(visemes) })]).toEqual(near(values));
  }
});

test('its Stage setup and overlay link open whole', async () => {
  const text = savedText('stage-setup.json');
  const { settings, avatar, warning } = readSetup(text, 'It');
  expect(settings).toMatchObject(JSON.parse(text).settings);
  expect([avatar.map(({ name }) => name), warning]).toEqual([['closed.svg', 'open.png'], undefined]);
  expect([...new Uint8Array(await avatar[1].arrayBuffer())]).toEqual([0, 255, 128, 7]);
  expect(readOverlayLink(new URL(savedText('overlay-link.txt')).hash)).toMatchObject({
    settings: { face: 'own', microphone: 'USB Mic é', background: 'green', tuning: { own: { jaw: 0.6 } } },
    warning: undefined,
  });
});

test('its model still bakes', async () => {
  const { track } = await bake({ audio: fixtureBytes('a-bomb.wav'), model: saved('model.bin') });
  expect(Math.max(...track.curves.PP.values)).toBeGreaterThan(0.85);
  expect(Math.max(...track.mouth.jaw.values)).toBeGreaterThan(0.2);
});

/** Parameters that now take more than they did. */
const WIDENED = /(?<=pose: )Pick<Pose, 'visemes'>/;
/** The release had these names, unexported, for the keys of `gains`. */
const renamed = (report) => report.replaceAll('ARTICULATORS', 'DIALS').replace(/\bArticulator\b/g, 'Dial');

/** Each top-level declaration of a report, by name, as lines of tokens. */
function declarationsOf(report) {
  const blocks = report.match(/^(export |interface |type |const |class )[\s\S]*?(?=\n\n|\n```)/gm);
  const nameOf = (block) => /(?:interface|type|const|class|function|default) (\w+)/.exec(block)?.[1] ?? block;
  const tokensOf = (line) => line.replace(WIDENED, '').match(/\w+|\S/g) ?? [];
  return new Map(blocks.map((block) => [nameOf(block), block.split('\n').map(tokensOf)]));
}

const isWithin = (some, all) => all.reduce((found, token) => found + Number(token === some[found]), 0) === some.length;

function lostFrom(before, after) {
  const now = declarationsOf(after);
  return [...declarationsOf(before)].flatMap(([name, lines]) =>
    lines
      .filter((line) => !now.get(name)?.some((other) => isWithin(line, other)))
      .map((line) => `${name}: ${line.join(' ')}`),
  );
}

test.each(readdirSync(fixturePath('release-0.1.0/api')))('%s has only gained since', (name) => {
  expect(lostFrom(renamed(savedText(`api/${name}`)), readFileSync(fromRoot(`api/${name}`), 'utf8'))).toEqual([]);
});

test('a renamed member, or an export that is withdrawn, counts as a loss', () => {
  const report = savedText('api/rigs.api.md');
  expect(lostFrom(report, report.replace('stepSeconds', 'seconds'))).toHaveLength(1);
  expect(lostFrom(report, report.replace('export interface Rig ', 'interface Rig '))).toHaveLength(1);
});
