// What one avatar costs in each animation frame, rendering aside: npx tsx bench/avatar.ts
import { getHeapStatistics } from 'node:v8';
import { VRMExpression, VRMExpressionManager, VRMExpressionMorphTargetBind } from '@pixiv/three-vrm';
import { Bone, Group, Mesh } from 'three';
import { FACE_PARAMETERS } from '../src/avatars/live2d/face-parameters.js';
import { bindLive2D } from '../src/avatars/live2d/index.js';
import { bindSprites } from '../src/avatars/sprites/index.js';
import { bindThree } from '../src/avatars/three/index.js';
import { bindVrm } from '../src/avatars/vrm/index.js';
import { EMOTIONS, FACE_CHANNELS } from '../src/core/face-pose.js';
import { createFace } from '../src/face/face.js';
import { type Binding, createRangeOfMotion, type Mapping, presets } from '../src/rigs/index.js';
import { createTrackBuilder } from '../src/tracks/builder.js';
import { createPlayer } from '../src/tracks/player.js';

const TARGET_US = 20;
const DELTA = 1 / 60;
const SECONDS = 60;
const WARM_UP_ROUNDS = 15;
const ROUNDS = 15;

const namesOf = ({ channels }: Mapping) => channels.map(({ name }) => name);
const bone = (name: string) => Object.assign(new Bone(), { name });

function mesh(names: string[]): Mesh {
  const morphTargetDictionary = Object.fromEntries(names.map((name, index) => [name, index]));
  return Object.assign(new Mesh(), { morphTargetDictionary, morphTargetInfluences: names.map(() => 0) });
}

/** Head, teeth and two eyes that each carry every morph, as Ready Player Me exports them. */
function threeAvatar(mouth: Mapping): Binding {
  const names = [...new Set([...namesOf(mouth), ...FACE_CHANNELS])];
  return bindThree(new Group().add(bone('Head'), ...Array.from({ length: 4 }, () => mesh(names))));
}

function vrmAvatar(): Binding {
  const names = [...namesOf(presets.vrm), ...EMOTIONS, 'blinkLeft', 'blinkRight'];
  const face = mesh(names.map((_, index) => `morph${index}`));
  const expressionManager = new VRMExpressionManager();
  names.forEach((name, index) => {
    const expression = new VRMExpression(name);
    expression.addBind(new VRMExpressionMorphTargetBind({ primitives: [face], index, weight: 1 }));
    expressionManager.registerExpression(expression);
  });
  const scene = new Group().add(face, bone('head'));
  const find = (name: string) => scene.getObjectByName(name) ?? null;
  const humanoid = { autoUpdateHumanBones: true, getNormalizedBoneNode: find, getRawBoneNode: find };
  return bindVrm({ scene, expressionManager, humanoid });
}

function live2dAvatar(): Binding {
  const ids = ['ParamMouthOpenY', ...FACE_PARAMETERS.map(([id]) => id)];
  const filled = (value: number) => new Float32Array(ids.length).fill(value);
  const parameters = { ids, values: filled(0), minimumValues: filled(-30), maximumValues: filled(30) };
  return bindLive2D({ getModel: () => ({ parameters }) });
}

/** Unbroken speech at 13 shapes a second. */
function busyTrack() {
  const routine = createRangeOfMotion({ stepSeconds: 1 / 13 });
  const builder = createTrackBuilder();
  for (let frame = 0; frame <= 100 * SECONDS; frame++) builder.push(routine.sample(frame / 100));
  return builder.finish();
}

// Frozen so that the engine keeps them as objects, and the loop makes no numbers of its own.
const TIMES = Object.freeze(Array.from({ length: SECONDS / DELTA }, (_, frame) => frame * DELTA));
const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];

/** Medians, which leave out the rounds in which garbage was collected. */
function measure(avatar: Pick<Binding, 'update'>): { us: number; bytes: number } {
  const player = createPlayer(busyTrack());
  const face = createFace({ seed: 1 });
  face.emote('happy', { strength: 0.6 });
  const play = () => {
    for (let frame = 0; frame < TIMES.length; frame++)
      avatar.update(face.update(player.sample(TIMES[frame]), DELTA), DELTA);
  };
  const heap = () => getHeapStatistics().used_heap_size;
  const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, () => {
    const cpu = process.cpuUsage();
    const [idle, before] = [heap(), heap()];
    play();
    const bytes = heap() - before - (before - idle);
    const { user, system } = process.cpuUsage(cpu);
    return { us: (user + system) / TIMES.length, bytes: bytes / TIMES.length };
  }).slice(WARM_UP_ROUNDS);
  return { us: median(rounds.map(({ us }) => us)), bytes: median(rounds.map(({ bytes }) => bytes)) };
}

const kept: unknown[] = [];
const AVATARS: Record<string, () => Pick<Binding, 'update'>> = {
  'pose and face layers alone': () => ({ update() {} }),
  '+ three.js, Oculus, 4 meshes': () => threeAvatar(presets.oculus),
  '+ three.js, ARKit, 4 meshes': () => threeAvatar(presets.arkit),
  '+ VRM, five vowels': vrmAvatar,
  '+ Live2D': live2dAvatar,
  '+ sprites': () => bindSprites(() => {}),
  'control: one object a frame': () => ({ update: (pose) => kept.splice(0, 1, { pose }) }),
};

console.log(`Per frame, in CPU time. Target: at most ${TARGET_US} µs and no allocation.`);
for (const [name, create] of Object.entries(AVATARS)) {
  const { us, bytes } = measure(create());
  console.log(`${name.padEnd(30)} ${us.toFixed(2).padStart(6)} µs ${bytes.toFixed(1).padStart(7)} bytes`);
}
