import type { Seconds } from '../../core/units.js';
import { VISEMES } from '../../core/visemes.js';

function cell(name: string): string {
  // A spreadsheet would run a name that starts like a formula.
  const text = /^[=+\-@\t\r]/.test(name) ? `'${name}` : name;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function fourDecimals(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}

/** The first line of a CSV file, line end included. */
export function csvHeader(channels: readonly string[] = VISEMES): string {
  return `time,${channels.map(cell).join(',')}\n`;
}

/** One frame, line end included. `time` is in seconds. */
export function csvRow(time: Seconds, values: ArrayLike<number>): string {
  const cells = [fourDecimals(time)];
  for (let i = 0; i < values.length; i++) cells.push(fourDecimals(values[i]));
  return `${cells.join(',')}\n`;
}
