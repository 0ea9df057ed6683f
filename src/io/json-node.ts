import { type ErrorCode, quote } from '../core/errors.js';

export type JsonPath = readonly (string | number)[];

/** Throws the error for a fault at one place in a document. */
export type Refusal = (cause: string, path: JsonPath, code?: ErrorCode) => never;

/** A value in a JSON document, with checks whose errors say where it is. */
export class JsonNode {
  readonly value: unknown;
  readonly #refusal: Refusal;
  readonly #path: JsonPath;

  constructor(value: unknown, refusal: Refusal, path: JsonPath = []) {
    this.value = value;
    this.#refusal = refusal;
    this.#path = path;
  }

  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** As in `channels[2].name`. */
  get place(): string {
    const steps = this.#path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key.slice(0, 40)}`));
    return steps.join('').replace(/^\./, '') || 'the top level';
  }

  /** A field, in any letter case, or `fallback` if there is none. */
  get(key: string, fallback?: unknown): JsonNode {
    const fields = this.#fields();
    const isKey = (other: string) => other.toLowerCase() === key.toLowerCase();
    const found = Object.hasOwn(fields, key) ? key : Object.keys(fields).find(isKey);
    return this.#child(found ?? key, (found === undefined ? undefined : fields[found]) ?? fallback);
  }

  /** What `read` makes of a field, if it is there. */
  optional<T>(key: string, read: (node: JsonNode) => T): T | undefined {
    const node = this.get(key);
    return node.present ? read(node) : undefined;
  }

  entries(): [string, JsonNode][] {
    return Object.entries(this.#fields()).map(([key, value]) => [key, this.#child(key, value)]);
  }

  /** Refuses any other key, since a misspelt one would silently do nothing. Keys that start with `$` are notes. */
  only(keys: readonly string[]): this {
    const stray = Object.keys(this.#fields()).find((key) => !keys.includes(key) && !key.startsWith('$'));
    if (stray !== undefined) this.fail(`${this.place} has the unknown key ${quote(stray)}. Use ${keys.join(', ')}.`);
    return this;
  }

  /** The raw items of a list. */
  list(): unknown[] {
    return Array.isArray(this.value) ? this.value : this.refuse('a list');
  }

  item(index: number): JsonNode {
    return this.#child(index, this.list()[index]);
  }

  *items(): Generator<JsonNode> {
    for (let i = 0; i < this.list().length; i++) yield this.item(i);
  }

  text(): string {
    return typeof this.value === 'string' ? this.value : this.refuse('text');
  }

  number(min: number, max: number): number {
    const { value } = this;
    return typeof value === 'number' && value >= min && value <= max
      ? value
      : this.refuse(`a number from ${min} to ${max}`);
  }

  /** Checks the `format` and `version` of a whole document, and returns the version. */
  versionOf(format: string, latest: number): number {
    const [stated, node] = [this.get('format'), this.get('version')];
    if (typeof stated.value !== 'string' || stated.value.toLowerCase() !== format) stated.refuse(`"${format}"`);
    const version = typeof node.value === 'object' ? Number.NaN : Number(node.value);
    const tooNew = `it has version ${version}, and this lipstream reads up to version ${latest}. Update lipstream.`;
    if (version > latest) node.fail(tooNew, 'unsupported-version');
    return Number.isInteger(version) && version > 0 ? version : node.refuse('a whole number such as 1');
  }

  refuse(rule: string): never {
    return this.fail(`${this.place} must be ${rule}, ${this.present ? `not ${quote(this.value)}` : 'but is missing'}.`);
  }

  fail(cause: string, code?: ErrorCode): never {
    return this.#refusal(cause, this.#path, code);
  }

  #fields(): Record<string, unknown> {
    if (!this.present) return {};
    const isObject = typeof this.value === 'object' && !Array.isArray(this.value);
    return isObject ? (this.value as Record<string, unknown>) : this.refuse('an object');
  }

  #child(key: string | number, value: unknown): JsonNode {
    return new JsonNode(value, this.#refusal, [...this.#path, key]);
  }
}
