import type { Command } from 'commander';
import { checkOneOf, checkRange } from '../core/checks.js';
import { FACE_LAYERS } from '../core/face-pose.js';
import { EMOTION_NAMES } from '../face/emotions.js';
import type { PerformOptions } from '../tracks/actor.js';
import { numberOption } from './flags.js';

export interface PerformFlags {
  perform?: boolean;
  emotion?: string;
  seed?: number;
  mask?: string;
}

export const addPerformOptions = (command: Command): Command =>
  command
    .option('--emotion <name>', `Until the transcript's first tag: ${EMOTION_NAMES.join(', ')}`)
    .addOption(numberOption('--seed <n>', 'Another seed gives another take. Default 0'))
    .option('--mask <layers>', `Leave some still, with commas between: ${FACE_LAYERS.join(', ')}`);

/** Each of the flags asks for a performance. */
export function readPerform({ perform, emotion, seed, mask }: PerformFlags): PerformOptions | undefined {
  if (!perform && (emotion ?? seed ?? mask) === undefined) return undefined;
  return {
    emotion: checkOneOf('--emotion', emotion?.toLowerCase() ?? 'neutral', EMOTION_NAMES),
    seed: checkRange('--seed', seed ?? 0, 0, 2 ** 32),
    mask: mask?.split(',').map((layer) => checkOneOf('A layer in --mask', layer.trim(), FACE_LAYERS)),
  };
}
