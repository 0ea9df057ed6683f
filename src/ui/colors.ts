import { checkOneOf } from '../core/checks.js';
import { optionError } from '../core/errors.js';

export type Context2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

const DEFAULTS = { skin: '#f9cfae', hair: '#6a4bb0', eyes: '#1f9c95', lips: '#e0626c', clothes: '#ffbe45' };

export type Palette = typeof DEFAULTS;

/** Any CSS colours. */
export type Face2DColors = { [Part in keyof Palette]?: string | undefined };

export const COLOR_NAMES = Object.keys(DEFAULTS) as (keyof Palette)[];

export const INK = '#35203f';
export const WHITE = '#fffdfa';
/** Shading is see-through, so that it suits any colour under it. */
export const SHADE = 'rgba(110, 30, 60, 0.17)';
export const DEEP_SHADE = 'rgba(25, 5, 50, 0.3)';
export const SHINE = 'rgba(255, 255, 255, 0.28)';

/** A canvas ignores a colour that it cannot read, so it keeps whichever came before. */
function isColor(context: Context2D, color: string): boolean {
  const [first, second] = ['#000', '#fff'].map((before) => {
    context.fillStyle = before;
    context.fillStyle = color;
    return context.fillStyle;
  });
  return first === second;
}

export function resolveColors(context: Context2D, colors: Face2DColors, base: Palette = DEFAULTS): Palette {
  const palette = { ...base };
  for (const [name, color] of Object.entries(colors)) {
    const part = checkOneOf('A key of the colours', name, COLOR_NAMES);
    if (color !== undefined && !isColor(context, color)) {
      throw optionError(`${part} must be a CSS colour, not ${JSON.stringify(color)}.`);
    }
    palette[part] = color ?? DEFAULTS[part];
  }
  return palette;
}
