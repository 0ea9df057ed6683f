import type { Pose } from 'lipstream';
import { byId } from '../../shared/dom.js';
import { guarded } from '../../shared/notice.js';
import { listMicrophones, type MicrophoneState, NamedMicrophone } from '../microphone.js';
import { RANGES } from '../setup/settings.js';
import type { Store } from '../setup/store.js';
import type { Stage } from '../stage.js';

const isOn = ({ is }: MicrophoneState) => is !== 'off' && is !== 'refused';

/** The level, in dBFS, at the meter's left end. */
const METER_FLOOR = -60;

/** The gate is a handle on the meter, and is off at its left end. */
function mountGate(store: Store): void {
  const handle = byId('gate', HTMLInputElement);
  Object.assign(handle, { min: METER_FLOOR, max: 0 });
  handle.oninput = () =>
    store.change((settings) => {
      settings.gate = handle.valueAsNumber > METER_FLOOR ? handle.valueAsNumber : RANGES.gate[0];
    });
  store.watch(({ gate }) => {
    handle.valueAsNumber = gate;
    handle.ariaValueText = gate > RANGES.gate[0] ? `${gate} dB` : 'nothing';
    byId('gate-value').textContent =
      gate > RANGES.gate[0]
        ? `Level. What stays below ${gate} dB is ignored.`
        : 'Level. Drag the handle to ignore quieter sounds.';
  });
}

/** Returns the function that moves the level meter. */
export function mountMicrophonePanel({ store, engine, report }: Stage): (pose: Pose) => void {
  const button = byId('listen');
  const select = byId('microphone', HTMLSelectElement);
  const meter = byId('level', HTMLMeterElement);
  let microphone: NamedMicrophone | undefined;
  let chosen: string | undefined;
  mountGate(store);

  async function listNames(): Promise<void> {
    const names = new Set(['', ...(await listMicrophones()).map(({ label }) => label), store.settings.microphone]);
    // Rebuilding the list would close it under the user's pointer.
    if (names.size !== select.length || [...select.options].some(({ value }) => !names.has(value))) {
      select.replaceChildren(...[...names].map((name) => new Option(name || 'System default', name)));
    }
    select.value = store.settings.microphone;
  }

  function onChange(state: MicrophoneState): void {
    button.textContent = isOn(state) ? 'Stop microphone' : 'Start microphone';
    button.classList.toggle('primary', !isOn(state));
    report({ microphone: state });
    void listNames();
  }

  button.onclick = guarded(async () => {
    const lips = await engine;
    microphone ??= new NamedMicrophone(lips, onChange);
    if (isOn(microphone.state)) microphone.stop();
    else microphone.start(store.settings.microphone);
  });
  navigator.mediaDevices?.addEventListener('devicechange', listNames);
  store.watch((settings) => {
    if (settings.microphone === chosen) return;
    chosen = settings.microphone;
    if (microphone && isOn(microphone.state)) microphone.start(chosen);
    void listNames();
  });

  return ({ level }) => {
    const shown = microphone?.state.is === 'open' ? level : 0;
    if (Math.abs(shown - meter.value) > 0.01) meter.value = shown;
  };
}
