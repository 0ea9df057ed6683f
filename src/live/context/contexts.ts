import { LipSyncError, messageOf, optionError } from '../../core/errors.js';
import workletSource from '../../generated/worklet.js';

export interface ContextLease {
  readonly context: AudioContext;
  /** Tries to start a context of ours. A caller's is theirs to start. */
  wake(): void;
  release(): Promise<void>;
}

const GESTURES = ['pointerup', 'touchend', 'click', 'keydown'];

let shared: { context: AudioContext; users: number } | undefined;
/** Contexts through which a media element plays. The bond is for life, so these are never closed. */
export const playsElements = new WeakSet<BaseAudioContext>();
const loaded = new WeakMap<BaseAudioContext, Promise<void>>();

/** The error for a browser API that is not there. */
export function missingApi(what: string): LipSyncError {
  return globalThis.isSecureContext === false
    ? new LipSyncError('insecure-context', `${what} needs a secure page. Serve it over https, or from localhost.`)
    : new LipSyncError(
        'unsupported',
        `${what} is not available here. Use a current browser; on a server, use lipstream/bake.`,
      );
}

function wakeShared(): void {
  const context = shared?.context;
  if (context && context.state !== 'running') context.resume().catch(() => {});
}

/** After a call or a lock screen, iOS may say "running" while the clock stands still. Stopping first cures it. */
function onGesture(): void {
  const context = shared?.context;
  const before = context?.currentTime;
  wakeShared();
  if (context?.state !== 'running') return;
  setTimeout(() => {
    if (context.state === 'running' && context.currentTime === before) context.suspend().then(wakeShared, () => {});
  }, 300);
}

/** Chromium never frees a context that is closed before its processors have had a turn to stop. */
async function letProcessorsStop(context: AudioContext): Promise<void> {
  const until = context.currentTime + 0.05;
  for (let tries = 0; tries < 50 && context.state === 'running' && context.currentTime < until; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

export function leaseContext(theirs: AudioContext | undefined): ContextLease {
  if (theirs) {
    if (typeof theirs.createMediaStreamSource !== 'function' || theirs.state === 'closed') {
      throw optionError('context must be an open, realtime AudioContext. Leave it out to use ours.');
    }
    return { context: theirs, wake() {}, release: async () => {} };
  }
  if (typeof AudioContext === 'undefined') throw missingApi('Web Audio');
  if (!shared || shared.context.state === 'closed') shared = { context: new AudioContext(), users: 0 };
  const mine = shared;
  mine.users++;
  for (const gesture of GESTURES) globalThis.addEventListener(gesture, onGesture, true);
  return {
    context: mine.context,
    wake: wakeShared,
    async release() {
      if (--mine.users > 0 || playsElements.has(mine.context)) return;
      if (shared === mine) {
        shared = undefined;
        for (const gesture of GESTURES) globalThis.removeEventListener(gesture, onGesture, true);
      }
      await letProcessorsStop(mine.context);
      await mine.context.close().catch(() => {});
    },
  };
}

export const scriptUrl = (source: string): string =>
  URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));

/**
 * Chromium refuses a blob: worklet on a page loaded from a file, as in Electron and OBS.
 * The script is an argument, as bundlers copy a constant into every place that names it.
 */
const workletAddress = (source: string): string =>
  globalThis.location?.protocol === 'file:' ? `data:text/javascript,${encodeURIComponent(source)}` : scriptUrl(source);

export function scriptFailure(name: 'worklet' | 'worker', url: string | URL | undefined, cause: unknown): LipSyncError {
  const cure = url
    ? `Check that ${url} serves lipstream/${name}.js, and that the page's Content Security Policy allows it.`
    : `If the page has a Content Security Policy, allow blob: scripts, or serve lipstream/${name}.js and pass ${name}Url.`;
  return new LipSyncError(
    url ? 'fetch-failed' : 'blocked-by-csp',
    `The ${name} did not load (${messageOf(cause)}). ${cure}`,
    { cause },
  );
}

/** Loads the processors once per context, and returns the node class that fits it. */
export async function loadWorklet(
  context: AudioContext,
  url: string | URL | undefined,
): Promise<typeof AudioWorkletNode> {
  if (!context.audioWorklet) throw missingApi('AudioWorklet');
  if (!loaded.has(context)) {
    const address = String(url || workletAddress(workletSource));
    const loading = context.audioWorklet.addModule(address).catch((cause) => {
      loaded.delete(context);
      throw scriptFailure('worklet', url, cause);
    });
    loaded.set(context, url ? loading : loading.finally(() => URL.revokeObjectURL(address)));
  }
  await loaded.get(context);
  if (context instanceof BaseAudioContext) return AudioWorkletNode;
  return (await import('standardized-audio-context')).AudioWorkletNode as unknown as typeof AudioWorkletNode;
}
