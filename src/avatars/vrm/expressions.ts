import { joinFootprints, scaleFootprint } from '../detection/flaws.js';
import type { Expression } from '../detection/plan.js';
import type { Control, LivePart } from '../driving/driver.js';
import { type MorphMesh, meshPart, morphFootprint } from '../three/scene.js';

export interface VrmExpression extends Expression {
  readonly expressionName: string;
  readonly binds: readonly object[];
  weight: number;
}

export interface VrmExpressionManager {
  readonly expressions: readonly VrmExpression[];
  readonly mouthExpressionNames: string[];
  registerExpression(expression: never): void;
  unregisterExpression(expression: never): void;
}

interface MorphBind {
  readonly primitives?: readonly MorphMesh[];
  readonly index?: number;
  readonly weight?: number;
}

/** A bind with no meshes changes a material or a texture, which cannot be measured. */
function bindFootprints({ primitives, index = 0, weight }: MorphBind): (string | undefined)[] {
  return primitives?.map((mesh) => scaleFootprint(morphFootprint(mesh, index), weight)) ?? [undefined];
}

let created = 0;

/**
 * Values for bare morphs, as an expression of their own. The manager clears every morph that an expression
 * binds, so direct writes would be lost; this way they add up with the others and obey their overrides.
 */
class BareMorphs {
  readonly expressionName = `lipstream${++created}`;
  readonly name = this.expressionName;
  readonly binds = [];
  readonly isBinary = false;
  readonly overrideMouth = 'none';
  readonly overrideBlinkAmount = 0;
  readonly overrideLookAtAmount = 0;
  readonly overrideMouthAmount = 0;
  weight = 0;
  readonly morphs: { influences: number[]; index: number; value: Float32Array }[] = [];

  clearAppliedWeight(): void {
    const { morphs } = this;
    for (let i = 0; i < morphs.length; i++) morphs[i].influences[morphs[i].index] = 0;
  }

  applyWeight(options: { multiplier: number }): void {
    for (let i = 0; i < this.morphs.length; i++) {
      const { influences, index, value } = this.morphs[i];
      influences[index] += value[0] * options.multiplier;
    }
  }
}

/** The controls of a VRM that has an expression manager. */
export class VrmControls {
  readonly #speech = new BareMorphs();
  readonly #face = new BareMorphs();
  readonly #listed: string[] = [];
  readonly #manager: VrmExpressionManager;

  constructor(manager: VrmExpressionManager) {
    this.#manager = manager;
  }

  expressionPart(): LivePart & { details: readonly Expression[] } {
    // Exporters list every preset, bound to something or not.
    const details = this.#manager.expressions.filter(({ binds }) => binds.length > 0);
    return {
      name: 'expressions',
      names: details.map(({ expressionName }) => expressionName),
      details,
      footprint: (index) => joinFootprints(details[index].binds.flatMap(bindFootprints)),
      control: (index, spoken) => {
        const expression = details[index];
        if (spoken) this.#listAsMouth(expression.expressionName);
        return {
          read(value) {
            value[0] = expression.weight;
          },
          write(value) {
            expression.weight = Math.max(0, Math.min(1, value[0]));
          },
        };
      },
    };
  }

  meshPart(mesh: MorphMesh): LivePart {
    const bare = meshPart(mesh);
    return {
      ...bare,
      control: (index, spoken) => {
        if (spoken) this.#listAsMouth(this.#speech.expressionName);
        if (spoken || this.#isBound(mesh, index)) return this.#route(spoken ? this.#speech : this.#face, mesh, index);
        return bare.control(index, spoken);
      },
    };
  }

  dispose(): void {
    const names = this.#manager.mouthExpressionNames;
    names.splice(0, names.length, ...names.filter((name) => !this.#listed.includes(name)));
    for (const bare of [this.#speech, this.#face]) {
      bare.clearAppliedWeight();
      if (bare.morphs.length > 0) this.#manager.unregisterExpression(bare as never);
    }
  }

  #isBound(mesh: MorphMesh, index: number): boolean {
    const binds: MorphBind[] = this.#manager.expressions.flatMap((e) => e.binds);
    return binds.some((bind) => bind.index === index && bind.primitives?.includes(mesh));
  }

  #route(bare: BareMorphs, mesh: MorphMesh, index: number): Control {
    if (bare.morphs.length === 0) this.#manager.registerExpression(bare as never);
    const held = new Float32Array(1);
    bare.morphs.push({ influences: mesh.morphTargetInfluences, index, value: held });
    return {
      read(value) {
        value[0] = held[0];
      },
      write(value) {
        held[0] = value[0];
      },
    };
  }

  #listAsMouth(name: string): void {
    if (this.#manager.mouthExpressionNames.includes(name)) return;
    this.#manager.mouthExpressionNames.push(name);
    this.#listed.push(name);
  }
}
