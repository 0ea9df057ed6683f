interface Item {
  /** Seconds until it is due. */
  readonly wait: () => number;
  readonly run: () => void;
}

const LONGEST_SLEEP_MS = 50;

/** Holds events back until they are heard. The wait is asked again on waking, as output latency may change. */
export class DelayedEvents {
  #items: Item[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  add(wait: () => number, run: () => void): void {
    this.#items.push({ wait, run });
    this.#check();
  }

  clear(): void {
    this.#items = [];
    clearTimeout(this.#timer);
  }

  #check(): void {
    clearTimeout(this.#timer);
    while (this.#items.length > 0) {
      const waits = this.#items.map((item) => item.wait());
      const due = waits.findIndex((wait) => wait <= 0.001);
      if (due < 0) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#check(), Math.min(LONGEST_SLEEP_MS, 1000 * Math.min(...waits)));
        return;
      }
      this.#items.splice(due, 1)[0].run();
    }
  }
}
