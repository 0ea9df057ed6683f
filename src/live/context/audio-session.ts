// On iOS, a session of type `playback` ignores the ringer switch, but it refuses a microphone and ends one that is
// open. The type `play-and-record` ignores the switch too.

const session = () => (navigator as { audioSession?: { type: string } }).audioSession;
let wantsMicrophone = false;

export function ignoreSilentSwitch(): void {
  const audioSession = session();
  if (audioSession?.type === 'auto') audioSession.type = wantsMicrophone ? 'play-and-record' : 'playback';
}

export function allowMicrophone(): void {
  const audioSession = session();
  wantsMicrophone = true;
  if (audioSession?.type === 'playback') audioSession.type = 'play-and-record';
}
