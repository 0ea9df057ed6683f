import type { Source } from '../types.js';
import { ElementTap, type ElementUse } from './element-tap.js';
import { refuse, type Tap, tapNode, tapStream } from './tap.js';

/** Sources are told apart by shape, since they may come from another frame or library. */
export function tapSource(context: AudioContext, source: Source, use: ElementUse): Tap {
  if (typeof source === 'object' && source !== null) {
    if ('getAudioTracks' in source) {
      if (source.getAudioTracks().length === 0)
        refuse('This stream has no audio track. Ask for audio, or connect the track when it comes.');
      return tapStream(context, source);
    }
    if ('kind' in source && 'readyState' in source) {
      if (source.kind !== 'audio') refuse(`This is a ${source.kind} track. Pass an audio track.`);
      return tapStream(context, new MediaStream([source]));
    }
    if ('canPlayType' in source) return new ElementTap(context, source, use);
    if ('numberOfOutputs' in source) return tapNode(context, source as AudioNode);
  }
  return refuse(`Pass a MediaStream, an audio track, a media element or an AudioNode, not ${String(source)}.`);
}
