import type { Milliseconds } from '../core/units.js';

/**
 * Calls `tick` every `ms` until the returned function is called. A streamer's page is usually hidden, where
 * animation frames stop and timers slow to one a second, so the timer runs in a worker where one is allowed.
 */
export function startTicker(ms: Milliseconds, tick: () => void): () => void {
  const timer = setInterval(tick, ms);
  let worker: Worker | undefined;
  let url = '';
  if (typeof document !== 'undefined') {
    try {
      // It waits for each answer, so ticks do not pile up behind a stalled page.
      const code = `let free=true;onmessage=()=>{free=true};setInterval(()=>{if(free)postMessage(free=false)},${ms})`;
      url = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
      worker = new Worker(url);
      worker.onmessage = () => {
        clearInterval(timer);
        worker?.postMessage(0);
        tick();
      };
    } catch {
      // A Content Security Policy forbids the worker, and the page's own timer carries on.
    }
  }
  return () => {
    clearInterval(timer);
    worker?.terminate();
    if (url) URL.revokeObjectURL(url);
  };
}
