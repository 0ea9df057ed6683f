import { LipSyncError } from '../../core/errors.js';
import { openJsonFile } from '../../io/json-file.js';
import { decodeText } from '../../io/text.js';
import type { ReadBeside } from '../gltf/whole-file.js';
import { FACE_PARAMETERS } from './face-parameters.js';

const VOWELS = ['ParamA', 'ParamI', 'ParamU', 'ParamE', 'ParamO'];
export const STANDARD_PARAMETERS = ['ParamMouthOpenY', ...FACE_PARAMETERS.map(([id]) => id)];

export interface Live2DParameters {
  readonly ids: readonly string[];
  readonly lipSyncIds: readonly string[];
  readonly notes: readonly string[];
}

export const isModel3 = (head: string): boolean => /^\s*\{/.test(head) && /"(FileReferences|Moc)"\s*:/.test(head);

/** `ParamEyeLOpen` as models from Cubism 2 spell it: `PARAM_EYE_L_OPEN`. */
const oldSpelling = (id: string) => id.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase();

/** The parameters of a `.model3.json`. Its display file lists them all; without one, its groups name a few. */
export async function readModel3(file: Uint8Array, readBeside: ReadBeside): Promise<Live2DParameters> {
  const open = (bytes: Uint8Array, name: string) => openJsonFile(decodeText(bytes, name), name);
  const model = open(file, 'The Live2D model');
  const groups = [...model.get('Groups', []).items()];
  const idsOf = (name: string) =>
    groups
      .filter((group) => group.get('Name').value === name)
      .flatMap((group) => Array.from(group.get('Ids', []).items(), (id) => id.text()));
  const lipSyncIds = idsOf('LipSync');
  const display = model.get('FileReferences').optional('DisplayInfo', (node) => node.text());
  const listing =
    display &&
    (await readBeside(display).catch((error) => {
      if (!(error instanceof LipSyncError)) throw error;
    }));
  if (listing) {
    const ids = Array.from(open(listing, display).get('Parameters').items(), (node) => node.get('Id').text());
    return { ids, lipSyncIds, notes: [] };
  }
  const named = [...lipSyncIds, ...idsOf('EyeBlink')];
  const usual = [...STANDARD_PARAMETERS, ...(lipSyncIds.some((id) => /^param_?[aiueo]$/i.test(id)) ? VOWELS : [])];
  const ids = [
    ...new Set([...named, ...(named.some((id) => id.startsWith('PARAM_')) ? usual.map(oldSpelling) : usual)]),
  ];
  const note = "It has no .cdi3.json beside it, so beyond its groups it is taken to have Cubism's standard parameters.";
  return { ids, lipSyncIds, notes: [note] };
}
