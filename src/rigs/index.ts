export type { Binding, BindOptions, RigChoice, RigReport } from './binding.js';
export { parseMapping } from './files/parse-mapping.js';
export { parseTuning } from './files/parse-tuning.js';
export type { Channel, ChannelTuning, Corrective, Mapping, Tuning, TuningOptions, Weights } from './mapping.js';
export { type PresetName, presets } from './presets/index.js';
export { createRangeOfMotion, type RangeOfMotion } from './range-of-motion.js';
export { createRig, type Rig, type RigOptions } from './rig.js';
export { createShapePicker, type HoldOptions, type ShapePicker, type ShapePickerOptions } from './shape-picker.js';
