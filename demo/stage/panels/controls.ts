import { RANGES, type Settings } from '../setup/settings.js';
import type { Store } from '../setup/store.js';

type Control = HTMLInputElement | HTMLSelectElement;
type Group = Record<string, unknown>;

/** `tuning.*.jaw` is the jaw of the face that is showing. */
function locate(settings: Settings, path: string): [group: Group, key: string] {
  const keys = path.replace('*', settings.face).split('.');
  const key = keys.pop() as string;
  return [keys.reduce((group, name) => group[name] as Group, settings as Group), key];
}

function read(control: Control): unknown {
  if (control.type === 'checkbox') return (control as HTMLInputElement).checked;
  return control.type === 'range' ? Number(control.value) : control.value;
}

function write(control: Control, value: unknown): void {
  if (control.type === 'checkbox') Object.assign(control, { checked: value });
  else if (control.value !== String(value)) control.value = String(value);
  if (control.type !== 'range') return;
  const { unit } = control.dataset;
  control.ariaValueText = unit ? `${value} ${unit}` : `${Math.round(100 * Number(value))}%`;
  control.nextElementSibling?.replaceChildren(control.ariaValueText);
}

/** Ties each control with a `data-setting` to that setting, both ways. */
export function bindControls(store: Store): void {
  for (const control of document.querySelectorAll<Control>('[data-setting]')) {
    const path = control.dataset.setting as string;
    if (control.type === 'range') {
      const [min, max] = RANGES[locate(store.settings, path)[1]];
      Object.assign(control, { min, max, step: control.dataset.unit ? 1 : 0.05 });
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
