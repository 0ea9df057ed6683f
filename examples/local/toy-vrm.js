// A VRM 1.0 made of four balls, so that the example needs no download.
import { SphereGeometry } from 'three';

const BONES = ['hips', 'spine', 'head'];
const LIMBS = ['UpperLeg', 'LowerLeg', 'Foot', 'UpperArm', 'LowerArm', 'Hand'];
/** Each shape's width and height, as multiples of the part's own. */
const MOUTH = { aa: [1.1, 9], ih: [1.4, 3], ou: [0.45, 4], ee: [1.3, 5], oh: [0.7, 8] };
const EYE = { blink: [1.1, 0.1] };
const PARTS = [
  { size: [0.12, 0.13, 0.11], at: [0, 0, 0], color: [0.9, 0.6, 0.4, 1], shapes: {} },
  { size: [0.03, 0.003, 0.015], at: [0, -0.045, 0.1], color: [0.2, 0.01, 0.03, 1], shapes: MOUTH },
  { size: [0.012, 0.018, 0.01], at: [-0.04, 0.025, 0.1], color: [0.01, 0.01, 0.03, 1], shapes: EYE },
  { size: [0.012, 0.018, 0.01], at: [0.04, 0.025, 0.1], color: [0.01, 0.01, 0.03, 1], shapes: EYE },
];

export function toyVrm() {
  const gltf = { asset: { version: '2.0' }, buffers: [], bufferViews: [], accessors: [], scene: 0 };
  function store(values, fields) {
    const bytes = Buffer.from(values.buffer);
    const buffer = gltf.buffers.push({ byteLength: bytes.length, uri: `data:;base64,${bytes.toString('base64')}` }) - 1;
    gltf.bufferViews.push({ buffer, byteLength: bytes.length });
    return gltf.accessors.push({ bufferView: buffer, ...fields }) - 1;
  }
  const bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
  const points = (values) => store(values, { componentType: 5126, type: 'VEC3', count: values.length / 3, ...bounds });

  const preset = {};
  gltf.materials = PARTS.map(({ color }) => ({ pbrMetallicRoughness: { baseColorFactor: color, metallicFactor: 0 } }));
  gltf.meshes = PARTS.map(({ size, shapes }, node) => {
    const { index, attributes } = new SphereGeometry(1, 32, 24).scale(...size);
    const { position, normal } = attributes;
    const targets = Object.entries(shapes).map(([name, [wide, high]], index) => {
      preset[name] ??= { morphTargetBinds: [] };
      preset[name].morphTargetBinds.push({ node, index, weight: 1 });
      return { POSITION: points(position.array.map((value, i) => value * [wide - 1, high - 1, 0][i % 3])) };
    });
    const indices = store(index.array, { componentType: 5123, type: 'SCALAR', count: index.count });
    const primitive = { attributes: { POSITION: points(position.array), NORMAL: points(normal.array) }, indices };
    return { primitives: [{ ...primitive, material: node, ...(targets.length > 0 && { targets }) }] };
  });

  const names = [...BONES, ...['left', 'right'].flatMap((side) => LIMBS.map((limb) => side + limb))];
  const nodeOf = (name) => PARTS.length + names.indexOf(name);
  gltf.nodes = [...PARTS.map(({ at }, mesh) => ({ mesh, translation: at })), ...names.map((name) => ({ name }))];
  gltf.nodes[nodeOf('hips')].children = names.slice(1).map(nodeOf);
  Object.assign(gltf.nodes[nodeOf('head')], { translation: [0, 1.4, 0], children: [...PARTS.keys()] });
  const humanBones = Object.fromEntries(names.map((name) => [name, { node: nodeOf(name) }]));
  const meta = { name: 'Toy', authors: ['lipstream'], licenseUrl: 'https://vrm.dev/licenses/1.0/' };
  return JSON.stringify({
    ...gltf,
    scenes: [{ nodes: [nodeOf('hips')] }],
    extensionsUsed: ['VRMC_vrm'],
    extensions: { VRMC_vrm: { specVersion: '1.0', meta, humanoid: { humanBones }, expressions: { preset } } },
  });
}
