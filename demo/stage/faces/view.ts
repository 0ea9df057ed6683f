import { type Pose, VISEMES } from 'lipstream';
import type { FacePose } from 'lipstream/face';
import type { Mood, Settings } from '../setup/settings.js';

export const REST: Pose = {
  visemes: Float32Array.from(VISEMES, (name) => Number(name === 'sil')),
  level: 0,
  speaking: false,
};

/** One way to show a face. */
export interface View {
  readonly kind: 'cartoon' | 'model' | 'pictures';
  readonly element: HTMLElement;
  /** What the user should know about this face, in sentences. */
  readonly notes: readonly string[];
  /** The emotions that it can show. */
  readonly moods: readonly Mood[];
  /** Takes the settings, and the size in device pixels. */
  configure(settings: Settings, width: number, height: number): void;
  draw(pose: FacePose, deltaSeconds: number): void;
  dispose(): void;
}
