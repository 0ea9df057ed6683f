import { byId } from '../../shared/dom.js';
import { RANGES, type Tuning, tuningOf } from '../setup/settings.js';
import type { Stage } from '../stage.js';

/** One notch of a wheel zooms by about a tenth. */
const ZOOM_PER_PIXEL = 0.001;
const PIXELS_PER_LINE = 33;

/** Moves the avatar by dragging it, and zooms with the wheel. The sliders do the same by keyboard and by touch. */
export function mountFraming({ store }: Stage): void {
  const frame = byId('portrait');
  let grip: { x: number; y: number; tuning: Tuning } | undefined;

  const set = (values: Partial<Record<'zoom' | 'height' | 'side', number>>) =>
    store.change((settings) => {
      for (const [name, value] of Object.entries(values)) {
        const [min, max] = RANGES[name];
        Object.assign(tuningOf(settings), { [name]: Number(Math.max(min, Math.min(max, value)).toFixed(3)) });
      }
    });

  frame.onpointerdown = (event) => {
    // On a phone the picture takes a third of the screen, and a finger on it scrolls the page.
    if (event.button !== 0 || event.pointerType === 'touch') return;
    event.preventDefault();
    grip = { x: event.clientX, y: event.clientY, tuning: tuningOf(store.settings) };
    frame.setPointerCapture(event.pointerId);
  };
  frame.onpointermove = ({ clientX, clientY }) => {
    if (!grip) return;
    const { x, y, tuning } = grip;
    set({
      side: tuning.side + (2 * (clientX - x)) / frame.clientWidth,
      height: tuning.height - (2 * (clientY - y)) / frame.clientHeight,
    });
  };
  frame.onlostpointercapture = () => {
    grip = undefined;
  };
  frame.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    set({ zoom: tuningOf(store.settings).zoom * Math.exp(-ZOOM_PER_PIXEL * pixels) });
  };
}
