import { PERFORMANCE_OPTIONS, type TrackFormat } from '../format.js';
import { type CurveOptions, toChannelCurves } from '../frames.js';
import { choosePuppet } from '../puppets/choose.js';
import type { Track } from '../track.js';
import { fourDecimals } from './csv-rows.js';

const LINEAR = 0;

function writeLive2d(track: Track, options: CurveOptions): string {
  const curves = toChannelCurves(track, choosePuppet('live2d', options), options);
  const points = curves.reduce((sum, { times }) => sum + times.length, 0);
  const motion = {
    Version: 3,
    Meta: {
      Duration: fourDecimals(curves[0].times.at(-1) ?? 0),
      Fps: options.fps ?? 30,
      Loop: false,
      AreBeziersRestricted: true,
      FadeInTime: 0,
      FadeOutTime: 0,
      CurveCount: curves.length,
      TotalSegmentCount: points - curves.length,
      TotalPointCount: points,
      UserDataCount: 0,
      TotalUserDataSize: 0,
    },
    Curves: curves.map(({ name, times, values }) => ({
      Target: 'Parameter',
      Id: name,
      Segments: times.flatMap((time, i) => [LINEAR, fourDecimals(time), values[i]]).slice(1),
    })),
  };
  // Cubism's native parser ends a number only at a comma or a line end, so the file cannot be compact.
  return `${JSON.stringify(motion, null, '\t')}\n`;
}

export const live2dMotion: TrackFormat = {
  label: 'Live2D motion',
  suffix: '.motion3.json',
  mimeType: 'application/json',
  options: PERFORMANCE_OPTIONS,
  write: writeLive2d,
};
