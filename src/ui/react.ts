'use client';

import { useEffect, useRef, useState } from 'react';
import { resolveBlend } from '../blend/options.js';
import type { LipSyncError } from '../core/errors.js';
import { asOurs } from '../core/errors.js';
import { createRestPose, type Pose } from '../core/pose.js';
import type { Seconds } from '../core/units.js';
import { createLipSync } from '../live/create-lip-sync.js';
import type {
  ConnectOptions,
  ContextLike,
  LipSync,
  LipSyncOptions,
  MicrophoneOptions,
  Settings,
  Source,
  Status,
} from '../live/types.js';

type SourceRef = { readonly current: Source | null | undefined };

export interface UseLipSyncOptions<Context extends ContextLike = AudioContext>
  extends LipSyncOptions<Context>,
    ConnectOptions {
  /** What to listen to, or a ref to it. */
  source?: Source | SourceRef | null | undefined;
  /** Keeps a microphone open in place of `source`. */
  microphone?: boolean | MicrophoneOptions | undefined;
  /** Called on each animation frame, with no render. The pose is reused. */
  onFrame?: ((pose: Pose, deltaSeconds: Seconds) => void) | undefined;
}

export interface LipSyncState<Context extends ContextLike = AudioContext> {
  /** Undefined until the voice has started. */
  readonly lips: LipSync<Context> | undefined;
  readonly status: Status | 'starting';
  /** What last went wrong with starting, the source or a setting. It clears when that is put right. */
  readonly error: LipSyncError | undefined;
}

const STARTING = { lips: undefined, status: 'starting', error: undefined } as const;

/** An address that is built anew on each render must not restart the voice. */
const steady = <T>(value: T | URL) => (value instanceof URL ? value.href : value);

/** An effect of this render may still hold the voice that the last cleanup disposed. */
const isUsable = (lips: LipSync<ContextLike> | undefined): lips is LipSync<ContextLike> =>
  lips !== undefined && lips.status !== 'disposed';

function useVoice<Context extends ContextLike>(options: LipSyncOptions<Context>): LipSyncState<Context> {
  const [state, setState] = useState<LipSyncState<Context>>(STARTING);
  const { context } = options;
  const model = steady(options.model);
  const workletUrl = steady(options.workletUrl);
  const workerUrl = steady(options.workerUrl);

  useEffect(() => {
    let mounted = true;
    let lips: LipSync<Context> | undefined;
    const change = (part: Partial<LipSyncState<Context>>) => mounted && setState((old) => ({ ...old, ...part }));
    async function start(): Promise<void> {
      // StrictMode unmounts within this task, and then nothing has been built.
      await Promise.resolve();
      if (!mounted) return;
      lips = await createLipSync({ context, model, workletUrl, workerUrl });
      if (!mounted) return lips.dispose();
      lips.on('status', (status) => change(status === 'active' ? { status, error: undefined } : { status }));
      lips.on('error', (error) => change({ error }));
      change({ lips, status: lips.status });
    }
    start().catch((error) => change({ status: 'failed', error: asOurs(error, 'engine-failed') }));
    return () => {
      mounted = false;
      lips?.dispose();
      setState(STARTING);
    };
  }, [context, model, workletUrl, workerUrl]);
  return state;
}

function useSettings(lips: LipSync<ContextLike> | undefined, settings: Settings): LipSyncError | undefined {
  const [error, setError] = useState<LipSyncError>();
  const { tier = 'full', offsetMs = 0, updateRate, style, intensity, smoothness, gate, lagMs } = settings;
  const gains = JSON.stringify(settings.gains ?? {});
  useEffect(() => {
    if (!isUsable(lips)) return;
    try {
      // Defaults are spelt out, so that a prop which is taken away goes back to its default.
      const blend = resolveBlend({ style, intensity, smoothness, gate, lagMs, gains: JSON.parse(gains) });
      lips.configure({ ...blend, updateRate, tier, offsetMs });
      setError(undefined);
    } catch (cause) {
      setError(asOurs(cause, 'engine-failed'));
    }
  }, [lips, tier, offsetMs, updateRate, style, intensity, smoothness, gate, lagMs, gains]);
  return error;
}

function useInput(lips: LipSync<ContextLike> | undefined, options: UseLipSyncOptions<ContextLike>) {
  const [error, setError] = useState<LipSyncError>();
  const [attached, setAttached] = useState<Source | null | undefined>();
  const { source: given, delayMs, audible } = options;
  const isRef = typeof given === 'object' && given !== null && 'current' in given;
  // A ref is filled after rendering, and may point at a new element after any render.
  useEffect(() => setAttached(isRef ? given.current : undefined));
  const microphone = options.microphone ? JSON.stringify(options.microphone === true ? {} : options.microphone) : '';
  const source = microphone ? undefined : isRef ? attached : given;

  useEffect(() => {
    setError(undefined);
    if (!isUsable(lips) || !(microphone || source)) return;
    let current = true;
    const open = async () =>
      source
        ? lips.connect(source, { delayMs, audible })
        : // biome-ignore lint/correctness/useHookAtTopLevel: a method of the voice, not a hook
          lips.useMicrophone({ delayMs, ...JSON.parse(microphone) });
    open().catch((cause) => current && setError(asOurs(cause, 'engine-failed')));
    return () => {
      current = false;
      if (isUsable(lips)) lips.disconnect();
    };
  }, [lips, source, microphone, delayMs, audible]);
  return error;
}

function useFrames(lips: LipSync<ContextLike> | undefined, onFrame: UseLipSyncOptions['onFrame']): void {
  const latest = useRef(onFrame);
  useEffect(() => {
    latest.current = onFrame;
  });
  const wanted = onFrame !== undefined;
  useEffect(() => {
    if (!wanted) return;
    // A face is drawn, at rest, while the voice starts or if it cannot.
    const rest = createRestPose();
    let last: number | undefined;
    let request = requestAnimationFrame(function frame(now) {
      request = requestAnimationFrame(frame);
      const deltaSeconds = (now - (last ?? now)) / 1000;
      last = now;
      latest.current?.(lips?.sample() ?? rest, deltaSeconds);
    });
    return () => cancelAnimationFrame(request);
  }, [lips, wanted]);
}

/** One voice for as long as the component is mounted. Changing `context`, `model` or a file's address restarts it. */
export function useLipSync<Context extends ContextLike = AudioContext>(
  options: UseLipSyncOptions<Context> = {},
): LipSyncState<Context> {
  const { lips, status, error } = useVoice(options);
  const settingsError = useSettings(lips, options);
  const inputError = useInput(lips, options);
  useFrames(lips, options.onFrame);
  return { lips, status, error: error ?? inputError ?? settingsError };
}
