export type Seconds = number;
export type Milliseconds = number;
export type Hertz = number;
/** Relative to full scale, so 0 or less. */
export type Decibels = number;

/**
 * The first value of a field that will hold fractions, and is set before it is read. A field that starts as a whole
 * number makes V8 rebuild the object, and drop its optimised code, when the first fraction is stored.
 */
export const ANY_FRACTION = 0.5;
