import { avatarOf, defaultAvatar, RANGES, type Settings, tuningOf } from '../setup/settings.js';
import type { Store } from '../setup/store.js';

type Control = HTMLInputElement | HTMLSelectElement;
type Group = Record<string, unknown>;

/** `tuning.jaw` is the jaw of the face that is showing, and `avatar.name` its name. */
function locate(settings: Settings, path: string): [group: Group, key: string] {
  const [first, second] = path.split('.');
  if (second === undefined) return [settings, first];
  const groups: Group = { ...settings, tuning: tuningOf(settings), avatar: avatarOf(settings) ?? defaultAvatar() };
  return [groups[first] as Group, second];
}

function read(control: Control): unknown {
  if (control.type === 'checkbox') return (control as HTMLInputElement).checked;
  return control.type === 'range' ? Number(control.value) : control.value;
}

function write(control: Control, value: unknown): void {
  if (control.type === 'checkbox') Object.assign(control, { checked: value });
  else if (control.value !== String(value)) control.value = String(value);
  if (control.type !== 'range') return;
  control.ariaValueText = `${Math.round(100 * Number(value))}%`;
  control.nextElementSibling?.replaceChildren(control.ariaValueText);
}

/** Ties each control with a `data-setting` to that setting, both ways. */
export function bindControls(store: Store): void {
  for (const control of document.querySelectorAll<Control>('[data-setting]')) {
    const path = control.dataset.setting as string;
    if (control.type === 'range') {
      const [min, max] = RANGES[locate(store.settings, path)[1]];
      Object.assign(control, { min, max, step: 0.05 });
    }
    control.addEventListener('input', () =>
      store.change((settings) => {
        const [group, key] = locate(settings, path);
        group[key] = read(control);
      }),
    );
    store.watch((settings) => {
      const [group, key] = locate(settings, path);
      write(control, group[key]);
    });
  }
}
