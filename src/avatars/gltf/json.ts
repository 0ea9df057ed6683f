/** The parts of a glTF document that baking reads or adds to. Everything else passes through untouched. */
export interface GltfJson {
  asset: { version: string; generator?: string };
  buffers?: { byteLength: number; uri?: string | undefined; extensions?: object }[];
  bufferViews?: BufferView[];
  accessors?: object[];
  images?: { uri?: string | undefined; mimeType?: string; bufferView?: number }[];
  meshes?: {
    weights?: number[];
    primitives?: { targets?: object[]; [other: string]: unknown }[];
    [other: string]: unknown;
  }[];
  nodes?: GltfNode[];
  animations?: { name?: string; samplers: object[]; channels: object[] }[];
  extensionsUsed?: string[] | undefined;
  extensionsRequired?: string[] | undefined;
  [other: string]: unknown;
}

export interface ByteRange {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

export interface BufferView extends ByteRange {
  target?: number | undefined;
  extensions?: Record<string, ByteRange & { count: number; byteStride: number; mode: string; filter?: string }>;
}

export interface GltfNode {
  name?: string;
  mesh?: number;
  children?: number[] | undefined;
  weights?: number[];
  matrix?: number[] | undefined;
  translation?: number[];
  rotation?: number[];
  scale?: number[];
}
