import { LipSyncError, messageOf } from '../../core/errors.js';
import { allowMicrophone } from '../context/audio-session.js';
import { missingApi } from '../context/contexts.js';
import type { Microphone, MicrophoneOptions } from '../types.js';

function explain(cause: unknown, deviceId: string | undefined): LipSyncError {
  const { name } = cause as Error;
  if (name === 'NotAllowedError' || name === 'SecurityError') {
    const cure =
      'Allow it in the site settings. An iframe needs allow="microphone"; OBS needs the --enable-media-stream flag.';
    return new LipSyncError('microphone-denied', `The microphone was denied. ${cure}`, { cause });
  }
  const missing = name === 'NotFoundError' || name === 'OverconstrainedError';
  const message = missing
    ? `No microphone${deviceId ? ` has the id "${deviceId}"` : ' was found'}. Plug it in, or pick one from enumerateDevices().`
    : `The microphone did not open (${messageOf(cause)}). Close other programs that use it.`;
  return new LipSyncError('microphone-unavailable', message, { cause });
}

export async function openMicrophone(options: MicrophoneOptions): Promise<Microphone> {
  const { deviceId, echoCancellation = false, noiseSuppression = false, autoGainControl = false } = options;
  if (!globalThis.navigator?.mediaDevices?.getUserMedia) {
    if (globalThis.isSecureContext === false) throw missingApi('The microphone');
    throw new LipSyncError(
      'unsupported',
      'This browser offers no microphone. Start OBS with --enable-media-stream, or use connect().',
    );
  }
  allowMicrophone();
  const audio = {
    echoCancellation,
    noiseSuppression,
    autoGainControl,
    ...(deviceId && { deviceId: { exact: deviceId } }),
  };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((cause) => {
    throw explain(cause, deviceId);
  });
  const [track] = stream.getAudioTracks();
  return { stream, label: track.label, deviceId: track.getSettings().deviceId ?? '' };
}

export function closeMicrophone(microphone: Microphone | undefined): void {
  for (const track of microphone?.stream.getTracks() ?? []) track.stop();
}
