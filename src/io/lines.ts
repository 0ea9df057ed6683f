export interface TextLine {
  /** Counted from 1. */
  readonly number: number;
  /** Trimmed. */
  readonly text: string;
  readonly raw: string;
}

/** A spreadsheet's error, such as `#REF!`, is a broken cell and no comment. */
const COMMENT = /^(#(?![A-Z/0]+[!?]|N\/A)|\/\/|;)/;

/** The lines of decoded text, less those that are blank or match `comment`. */
export function* contentLines(text: string, comment = COMMENT): Generator<TextLine> {
  for (let from = 0, number = 1; from < text.length; number++) {
    const found = text.indexOf('\n', from);
    const to = found < 0 ? text.length : found;
    const raw = text.slice(from, to);
    const line = raw.trim();
    if (line && !comment.test(line)) yield { number, text: line, raw };
    from = to + 1;
  }
}

/** The number of the line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** A finite number, or one written as text, perhaps with a decimal comma. Anything else gives NaN. */
export function toNumber(value: unknown): number {
  const text = typeof value === 'string' ? value.trim() : '';
  const number = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number + 0 : Number.NaN;
}
