/** `full` updates at 100 Hz and `mouth` at 30 Hz. `jaw` follows loudness alone, at 15 Hz, with no network. */
export type Tier = 'full' | 'mouth' | 'jaw';

export const TIERS: readonly Tier[] = ['full', 'mouth', 'jaw'];
