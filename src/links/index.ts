export type { Link, LinkOptions, LinkStatus, PoseSource } from './link.js';
export { connectVmcBridge, type VmcBridgeOptions } from './vmc-bridge-client.js';
export type { VmcShapeOptions } from './vmc-shapes.js';
export { connectVTubeStudio, type VTubeStudioOptions } from './vtube-studio.js';
