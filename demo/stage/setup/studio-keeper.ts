import mergePatch from 'json-merge-patch';
import { callStudio, type Studio, type StudioState } from '../../shared/studio.js';
import { describeDamage } from './document.js';
import type { Keeper } from './keeper.js';
import { repairSettings, type Settings } from './settings.js';

/** Keeps the setup with the command, which shares it between the Stage and the overlay in any browser. */
export async function openStudioKeeper(studio: Studio): Promise<Keeper> {
  const first = await new Promise<StudioState>((resolve) => studio.on('state', resolve));
  const { settings, damaged } = repairSettings(first.settings);
  /** Changes that the command has not confirmed. They lie over what it says, and are sent again after a restart. */
  let pending: { number: number; patch: object }[] = [];
  let count = 0;

  const keeper: Keeper = {
    settings,
    warning: describeDamage('Your saved setup', damaged),
    onChange(_: Settings) {},
    save(patch) {
      const change = { number: ++count, patch: structuredClone(patch) };
      pending.push(change);
      studio.send({ type: 'change', ...change });
    },
    async addFile(id, body) {
      await callStudio(`files/${id}`, { method: 'PUT', body });
    },
    getFile: async (id) => (await callStudio(`files/${id}`)).blob(),
  };
  studio.on('open', () => {
    for (const change of pending) studio.send({ type: 'change', ...change });
  });
  studio.on('state', (state) => {
    pending = pending.filter(({ number }) => number > state.lastChange);
    const merged = structuredClone(state.settings);
    for (const { patch } of pending) mergePatch.apply(merged, patch);
    keeper.onChange(repairSettings(merged).settings);
  });
  return keeper;
}
