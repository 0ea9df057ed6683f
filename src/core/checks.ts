import { optionError, quote } from './errors.js';

function refuse(name: string, rule: string, value: unknown): never {
  const shown = typeof value === 'string' ? quote(value) : String(value);
  throw optionError(`${name} must be ${rule}, not ${shown}.`);
}

export function checkRange(name: string, value: unknown, min: number, max: number): number {
  if (typeof value === 'number' && value >= min && value <= max) return value;
  return refuse(name, `a number from ${min} to ${max}`, value);
}

export function checkOneOf<T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  return refuse(name, `one of ${choices.join(', ')}`, value);
}

export const MIN_SAMPLE_RATE = 3000;
export const MAX_SAMPLE_RATE = 384000;

export function checkSampleRate(value: unknown): number {
  const rate = value as number;
  if (Number.isInteger(rate) && rate >= MIN_SAMPLE_RATE && rate <= MAX_SAMPLE_RATE) return rate;
  return refuse('sampleRate', `a whole number of hertz from ${MIN_SAMPLE_RATE} to ${MAX_SAMPLE_RATE}`, value);
}
