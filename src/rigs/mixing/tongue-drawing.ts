import { TONGUE_TIP } from '../../core/articulators.js';
import { DD, NN, type Viseme } from '../../core/visemes.js';
import type { ShownMouth } from './shown-mouth.js';

/** The tongue's tip rises past this on L, and stays below it on T, D and N. */
const LIFTED = 0.5;

/** Whether a set has a drawing for the lifted tongue, as Rhubarb's H is. Its mapping files that one under `nn`. */
export const drawsTongue = (shapes: Readonly<Record<Viseme, string | undefined>>): boolean =>
  shapes.DD === shapes.SS && shapes.nn !== shapes.DD;

/** The visemes cannot tell L from T, D and N, but the tongue can. */
export function redrawTongue({ visemes, mouth, articulated }: ShownMouth): void {
  if (!articulated) return;
  const both = visemes[DD] + visemes[NN];
  visemes[NN] = mouth[TONGUE_TIP] > LIFTED ? both : 0;
  visemes[DD] = both - visemes[NN];
}
