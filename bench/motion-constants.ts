// The constants that bench/fit-motion.ts may move, as a point: each number is a step away from the prior.
import type { Fitted, Sound, Timing } from '../src/blend/motion-tuning.js';
import { PRIOR } from './motion-prior.js';

/** What a step of 1 costs, beside the film's misses, whose squares sum to about 0.6 for each measure. */
const [TARGET_PULL, SAY_PULL, TIME_PULL] = [0.07, 0.035, 0.04];
/** How far a sound's jaw, opening and width may stray from the prior, so that O stays round whatever one man does. */
const LEEWAY = [0.17, 0.25, 0.25];
const [LEAST_SHARE, SAY_LEEWAY] = [0.4, Math.log(6)];
const LATEST_PEAK_MS = { listening: 20, lookingAhead: 60 };

function build(next: (pull: number) => number): Fitted {
  const scaled = (value: number, pull: number) => value * Math.exp(next(pull));
  const targets = Object.entries(PRIOR.shared.targets).map(([sound, row]) => [
    sound,
    row.map((value, i) => {
      if (i % 2 === 1) return value * Math.exp(SAY_LEEWAY * Math.tanh(next(SAY_PULL) / SAY_LEEWAY));
      const step = 0.35 * next(TARGET_PULL);
      // Only the width is signed: the jaw and the opening keep a share of their prior.
      const leeway = step < 0 && i < 4 ? Math.min(LEEWAY[i / 2], (1 - LEAST_SHARE) * value) : LEEWAY[i / 2];
      return value + leeway * Math.tanh(step / leeway);
    }),
  ]);
  const mode = (name: 'listening' | 'lookingAhead') => {
    const timing = ({ aheadMs, leadInMs, leadOutMs, inertiaMs }: Timing): Timing => ({
      aheadMs: Math.max(0, Math.min(LATEST_PEAK_MS[name], aheadMs + 20 * next(TIME_PULL))),
      leadInMs: scaled(leadInMs, TIME_PULL),
      leadOutMs: scaled(leadOutMs, TIME_PULL),
      inertiaMs: scaled(inertiaMs, TIME_PULL),
    });
    const { jaw, opening, width } = PRIOR[name];
    // Whether the lips meet is decided by the phones and not by 25 frames a second, so the gestures stay as they are.
    return { ...PRIOR[name], jaw: timing(jaw), opening: timing(opening), width: timing(width) };
  };
  const { jawPerDb, openingPerDb } = PRIOR.shared.stress;
  return {
    shared: {
      targets: Object.fromEntries(targets),
      breath: {
        jaw: scaled(PRIOR.shared.breath.jaw, 2 * TARGET_PULL),
        opening: scaled(PRIOR.shared.breath.opening, 2 * TARGET_PULL),
      },
      stress: { jawPerDb: scaled(jawPerDb, 2 * TARGET_PULL), openingPerDb: scaled(openingPerDb, 2 * TARGET_PULL) },
    },
    listening: mode('listening'),
    lookingAhead: mode('lookingAhead'),
  };
}

export const PULL: number[] = [];
build((pull) => PULL.push(pull) * 0);
export const START = PULL.map(() => 0);

export function constantsAt(point: readonly number[]): Fitted {
  let at = 0;
  return build(() => point[at++]);
}

/** As the text of src/blend/fitted.ts. */
export function printConstants({ shared, listening, lookingAhead }: Fitted): string {
  const fields = (values: object) =>
    `{ ${Object.entries(values)
      .map(([name, value]) => `${name}: ${+value.toPrecision(2)}`)
      .join(', ')} }`;
  const mode = (groups: object) =>
    Object.entries(groups)
      .map(([name, values]) => `    ${name}: ${fields(values)},`)
      .join('\n');
  const row = (sound: Sound) =>
    `      ${`${sound}:`.padEnd(7)}[${shared.targets[sound].map((value) => value.toFixed(2).padStart(5)).join(', ')}],`;
  return `// Written by bench/fit-motion.ts.
import type { Fitted } from './motion-tuning.js';

export const FITTED: Fitted = {
  shared: {
    // biome-ignore format: a table
    targets: {
      //        jaw    say   open    say  width    say
${(Object.keys(shared.targets) as Sound[]).map(row).join('\n')}
    },
    breath: ${fields(shared.breath)},
    stress: ${fields(shared.stress)},
  },
  listening: {
${mode(listening)}
  },
  lookingAhead: {
${mode(lookingAhead)}
  },
};
`;
}
