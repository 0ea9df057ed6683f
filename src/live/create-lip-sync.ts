import { loadModel } from '../analysis/load-model.js';
import { type Model, parseModel } from '../analysis/model.js';
import { LipSyncError, optionError } from '../core/errors.js';
import { downloadBytes } from '../io/download.js';
import { AudioClock } from './context/audio-clock.js';
import { ignoreSilentSwitch } from './context/audio-session.js';
import { BlendWorker } from './context/blend-worker.js';
import { leaseContext, loadWorklet } from './context/contexts.js';
import { resolveSettings } from './settings.js';
import type { ContextLike, LipSync, LipSyncOptions } from './types.js';
import { Voice } from './voice.js';

async function resolveModel(model: LipSyncOptions['model']): Promise<Model> {
  if (model === undefined) return loadModel();
  if (typeof model === 'string' || model instanceof URL) return parseModel(await downloadBytes(model));
  if (typeof model?.byteLength === 'number') return parseModel(new Uint8Array(model));
  throw optionError(`model must be a model file's bytes or address, not ${String(model)}.`);
}

function checkStillOpen(context: AudioContext): void {
  if (context.state !== 'closed') return;
  const message =
    'The AudioContext was closed while the voice was starting. Keep it open, or leave the context option out.';
  throw new LipSyncError('engine-failed', message);
}

/**
 * Starts one voice. Voices on a page share one worker and one copy of the model.
 *
 * @example
 * const lips = await createLipSync();
 * await lips.useMicrophone();
 * const { visemes } = lips.sample(); // each animation frame
 */
export async function createLipSync<Context extends ContextLike = AudioContext>(
  options: LipSyncOptions<Context> = {},
): Promise<LipSync<Context>> {
  const settings = resolveSettings(options);
  // standardized-audio-context mirrors all of the native interface that we use.
  const lease = leaseContext(options.context as AudioContext | undefined);
  const { context } = lease;
  const starting = () => {};
  let worker: BlendWorker | undefined;
  try {
    worker = BlendWorker.for(options.workerUrl);
    worker.join(starting);
    const [NodeClass, model] = await Promise.all([
      loadWorklet(context, options.workletUrl),
      resolveModel(options.model),
      worker.ready,
    ]);
    checkStillOpen(context);
    if (options.ignoreSilentSwitch) ignoreSilentSwitch();
    const output = context.createGain();
    output.connect(context.destination);
    const resources = { context, output, clock: new AudioClock(context), model, NodeClass, worker };
    return new Voice(resources, lease, settings) as unknown as LipSync<Context>;
  } catch (error) {
    void lease.release();
    // A closed context refuses the worklet just as a Content Security Policy does.
    checkStillOpen(context);
    throw error;
  } finally {
    worker?.leave(starting);
  }
}
