import type { Scene } from './page.js';
import type { Stage } from './stage.js';
import { fixed, table } from './table.js';
import { measureInTurns, type Take } from './turns.js';

/** The share of the audio thread that a scene may take. */
const BUDGET = 0.25;

const PEER: Record<string, Scene> = {
  HeadAudio: { kind: 'headaudio', full: 1 },
  '1 source, no analysis': { kind: 'sources', full: 1 },
};

export const CROWDS: Record<string, Scene> = {
  '8 full + 50 jaw, speaking': { kind: 'speaking', full: 8, jaw: 50 },
  '8 full + 50 jaw, listening': { kind: 'listening', full: 8, jaw: 50 },
  '58 full, their lines over': { kind: 'speaking', full: 58, silent: true },
  '58 full, listening to silence': { kind: 'listening', full: 58, silent: true },
  '58 sources, no analysis': { kind: 'sources', full: 58 },
  ...PEER,
};

export const PEERS: Record<string, Scene> = {
  'lipstream, listening': { kind: 'listening', full: 1 },
  'lipstream, speaking': { kind: 'speaking', full: 1 },
  ...PEER,
  'lipstream, listening, isolated': { kind: 'listening', full: 1, isolated: true },
  'lipstream, speaking, isolated': { kind: 'speaking', full: 1, isolated: true },
  'an empty worklet': { kind: 'empty', full: 1 },
};

const voicesOf = ({ full, jaw = 0 }: Scene) => full + jaw;
const hasMouths = ({ kind }: Scene) => kind !== 'sources' && kind !== 'empty';

/** Adds to one round's takes what each costs above as many bare sources, and that against HeadAudio's. */
function compare(scenes: Scene[], takes: Take[]) {
  const above = scenes.map((scene, i) => {
    const floor = takes[scenes.findIndex((bare) => bare.kind === 'sources' && voicesOf(bare) === voicesOf(scene))];
    return { audio: takes[i].share - floor.share, all: takes[i].processShare - floor.processShare };
  });
  const peer = scenes.findIndex(({ kind }) => kind === 'headaudio');
  return takes.map((take, i) => ({
    ...take,
    shareAbove: above[i].audio,
    shareToPeer: above[i].audio / above[peer].audio,
    processShareToPeer: above[i].all / above[peer].all,
    p99QuantumToPeer: take.p99QuantumUs / takes[peer].p99QuantumUs,
  }));
}

type Compared = ReturnType<typeof compare>[number];

/** Each round has fresh pages. A figure is its median over the rounds, and a ratio is taken within each round. */
export async function measureScenes(stage: Stage, named: Record<string, Scene>, seconds: number, rounds: number) {
  const scenes = Object.values(named);
  const compared: Compared[][] = [];
  while (compared.length < rounds) compared.push(compare(scenes, await measureInTurns(stage, scenes, seconds)));
  const sorted = (i: number, key: keyof Compared) => compared.map((round) => round[i][key]).sort((a, b) => a - b);
  const figures = Object.entries(named).map(([name, scene], i) => {
    const keys = Object.keys(compared[0][i]) as (keyof Compared)[];
    const medians = Object.fromEntries(keys.map((key) => [key, sorted(i, key)[rounds >> 1]])) as Compared;
    return { name, ...medians, sounding: scene.silent || !hasMouths(scene) ? 0 : voicesOf(scene) };
  });
  const shares = table(
    [
      '',
      'audio thread',
      'less no analysis',
      'p99 quantum µs',
      'worst quantum µs',
      'all threads',
      'underruns',
      'mouths moved',
    ],
    figures.map((row) => [
      row.name,
      `${fixed(100 * row.share, 2)}%`,
      `${fixed(100 * row.shareAbove, 2)}%`,
      fixed(row.p99QuantumUs, 0),
      fixed(row.worstQuantumUs, 0),
      `${fixed(100 * row.processShare)}%`,
      fixed(row.underruns, 0),
      `${row.moved} of ${row.sounding}`,
    ]),
  );
  const ratio = (i: number, key: keyof Compared) => {
    const values = sorted(i, key).map((value) => fixed(value, 2));
    return rounds > 1 ? `${values[rounds >> 1]} (${values[0]} to ${values[rounds - 1]})` : values[0];
  };
  const ratios = table(
    ['ratio', 'audio thread', 'all threads', 'p99 quantum'],
    figures.flatMap(({ name }, i) =>
      ['sources', 'headaudio'].includes(scenes[i].kind)
        ? []
        : [
            [
              `${name} / HeadAudio`,
              ratio(i, 'shareToPeer'),
              ratio(i, 'processShareToPeer'),
              ratio(i, 'p99QuantumToPeer'),
            ],
          ],
    ),
  );
  const problems = figures.flatMap(({ name, share, moved, sounding }) => [
    ...(share > BUDGET ? [`"${name}" takes over a quarter of the audio thread.`] : []),
    ...(moved !== sounding ? [`In "${name}", ${moved} mouths moved for ${sounding} voices. Is the machine busy?`] : []),
  ]);
  return { figures, problems, text: `Shares of one core. A quantum lasts 2667 µs.\n\n${shares}\n\n${ratios}` };
}
