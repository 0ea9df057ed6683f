import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { refuse } from '../audio/chunks.js';
import { createDecoder } from '../audio/decoder.js';
import { sniff } from '../audio/sniff.js';
import { checkDuration, type Recording } from '../bake/recording.js';
import { LipSyncError, messageOf } from '../core/errors.js';
import { findProgram } from './programs.js';

export const VIDEO_NAME = /\.(mp4|m4v|mov|webm|mkv|avi|wmv|flv|mpe?g|m2?ts|ogv|3gp)$/i;
export const OTHER_AUDIO_NAME = /\.(m4[ab]|aac|aif[fc]?|caf|wma|weba|mka|amr|ac3|au|wv)$/i;
const OTHER_CONTENT = ['MP4', 'WebM', 'AIFF', 'CAF', 'AAC', 'big-endian WAV'];
/** Without this list, a playlist under another name could have ffmpeg open other files. */
const CONTAINERS = 'mov,matroska,aiff,caf,aac,wav,mp3,avi,asf,flv,mpeg,mpegts,ogg,amr,ac3,au,wv';
const KEPT_LOG = 1 << 16;

export const findFfmpeg = (): string | undefined => findProgram(['ffmpeg']);

export function needsFfmpeg(path: string, head: Uint8Array): boolean {
  const content = sniff(head, true, false) ?? 'unknown';
  const isNamed = VIDEO_NAME.test(path) || OTHER_AUDIO_NAME.test(path);
  return (
    OTHER_CONTENT.includes(content) || (isNamed && head.length > 0 && (content === 'unknown' || content === 'ID3'))
  );
}

/** The first sound track of a file, on the clock of its picture. */
export function recordingByFfmpeg(path: string): Recording {
  const ffmpeg = findFfmpeg();
  if (!ffmpeg) {
    const message = 'This kind of file needs ffmpeg, which is not on the PATH. Install it, or convert the file to WAV.';
    throw new LipSyncError('missing-dependency', message);
  }
  const args = [
    ...`-nostdin -hide_banner -nostats -loglevel level+info -xerror -format_whitelist ${CONTAINERS} -i`.split(' '),
    `file:${resolve(path)}`,
    ...'-map 0:a:0 -af aresample=async=1:first_pts=0 -c:a pcm_f32le -f wav -'.split(' '),
  ];
  return async function* (onAudio) {
    const child = spawn(ffmpeg, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    const ended = new Promise((done) => child.on('close', done).on('error', done));
    let log = '';
    let seconds = 0;
    child.stderr.on('data', (text) => {
      if (log.length < KEPT_LOG) log += text;
    });
    const decoder = createDecoder({ encoding: 'wav' }, (audio) => {
      seconds += audio.channels[0].length / audio.sampleRate;
      onAudio(audio);
    });
    try {
      for await (const chunk of child.stdout) {
        await decoder.write(chunk);
        checkDuration(seconds, 'Split the audio into parts: it is');
        const clock = /Duration: (\d+):(\d+):([\d.]+)/.exec(log)?.slice(1) ?? [];
        const length = clock.reduce((sum, part) => sum * 60 + Number(part), 0);
        yield length > 0 ? Math.min(1, seconds / length) : 0;
      }
      const status = await ended;
      if (/matches no streams/.test(log)) refuse('It has no sound track. Export it again with its sound.');
      const fault = /\[(?:error|fatal)\] (.*)/.exec(log)?.[1];
      // ffmpeg succeeds on a WebM that is cut off.
      if (status !== 0 || /ended prematurely/.test(log)) {
        refuse(`ffmpeg cannot read all of it (${fault?.trim() ?? messageOf(status)}). Copy or export it again.`);
      }
      await decoder.end();
    } finally {
      decoder.abort();
      child.kill('SIGKILL');
    }
  };
}
