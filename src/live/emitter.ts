import { checkOneOf } from '../core/checks.js';

type Listener<Detail> = (detail: Detail) => void;

export class Emitter<Events> {
  readonly #names: readonly (keyof Events & string)[];
  readonly #listeners = new Map<keyof Events, Set<Listener<never>>>();

  constructor(names: readonly (keyof Events & string)[]) {
    this.#names = names;
  }

  on<K extends keyof Events>(event: K, listener: Listener<Events[K]>): () => void {
    checkOneOf('The event', event, this.#names);
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  has(event: keyof Events): boolean {
    return Boolean(this.#listeners.get(event)?.size);
  }

  emit<K extends keyof Events>(event: K, detail: Events[K]): void {
    for (const listener of [...(this.#listeners.get(event) ?? [])]) {
      try {
        (listener as Listener<Events[K]>)(detail);
      } catch (error) {
        // The page hears of a listener's fault, and our own state stays whole.
        setTimeout(() => {
          throw error;
        });
      }
    }
  }
}
