import { openAvatar } from 'lipstream/tracks';

const MAX_SETTINGS_BYTES = 2 ** 20;

async function lipParametersOf(file: File): Promise<string[]> {
  if (file.size > MAX_SETTINGS_BYTES) return [];
  const avatar = await openAvatar(await file.arrayBuffer());
  return Object.values(avatar.inspect().bound).flat();
}

/** What to tell someone who drops a Live2D model, which the Stage cannot draw. */
export async function adviceOnLive2d(files: readonly File[]): Promise<string> {
  const settings = files.find(({ name }) => /\.model3\.json$/i.test(name));
  // The advice holds for a model that we cannot read, too.
  const parameters = settings ? await lipParametersOf(settings).catch(() => []) : [];
  const name = settings ? `“${settings.name}”` : 'That';
  const lips = parameters.length > 0 ? `, whose lips move by ${parameters.join(', ')}` : '';
  return `${name} is a Live2D model${lips}. Open it in VTube Studio, then press Connect under VTube Studio on this page.`;
}
