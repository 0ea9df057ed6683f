import { VISEMES } from '../../core/visemes.js';
import type { Channel, Mapping } from '../mapping.js';
import { define, oneEach, spelt } from './define.js';

/** `shapes` names the drawing of each viseme, in the order of `VISEMES`. */
function drawings(name: string, channels: readonly (string | Channel)[], shapes: string): Mapping {
  const list = shapes.split(' ');
  return define(
    name,
    { sprites: 1 },
    channels,
    oneEach((viseme) => list[VISEMES.indexOf(viseme)]),
  );
}

export const rhubarb = drawings('rhubarb', [...'ABCDEFGHX'], 'X A G B B B B B H E D C B E F');

export const prestonBlair = drawings(
  'preston-blair',
  ['AI', 'O', 'E', 'U', 'etc', 'L', 'WQ', 'MBP', 'FV', 'rest'],
  'rest MBP FV L etc etc etc etc L WQ AI E E O U',
);

export const classic = drawings('classic', [...'AEFMOTUX'], 'X M F T T T T T T U A E E O U');

const CLOSED = spelt('closed', 'close', 'shut', 'idle', 'rest', 'silent', 'sil', 'N');

export const openClosed = drawings(
  'open-closed',
  [CLOSED, spelt('open', 'talk', 'talking', 'speaking')],
  'closed closed closed open open open open open open open open open open open open',
);

export const vowelDrawings = drawings(
  'vowel-drawings',
  [CLOSED, spelt('A', 'aa'), spelt('I', 'ih'), spelt('U', 'ou'), spelt('E', 'ee'), spelt('O', 'oh')],
  'closed closed closed I I E U I I U A E I O U',
);
