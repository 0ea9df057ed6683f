export type { Link, LinkStatus, PoseSource } from './link.js';
export type { VmcTarget } from './vmc.js';
export { connectVmc, type VmcOptions } from './vmc.js';
export { type Bridge, type BridgeOptions, startBridge } from './vmc-bridge.js';
