import { Events } from './events.js';
import { describeEnd, LineQueue } from './line-queue.js';
import { type Page, type PageMessage, Pages } from './pages.js';
import type { SavedSetup } from './saved-setup.js';
import { SpeechServer } from './speech-server.js';

/** What is on the stream: it keeps every page in step with the setup, the emotion and the queue of lines. */
export class Show {
  readonly setup: SavedSetup;
  readonly pages: Pages;
  readonly queue: LineQueue;
  readonly speech: SpeechServer;
  readonly events = new Events();
  /** An emotion that stands in for the saved one for a while. */
  #passing: { emotion: string; timer: NodeJS.Timeout } | undefined;

  constructor(setup: SavedSetup, patienceMs: number, warn: (message: string) => void) {
    this.setup = setup;
    this.speech = new SpeechServer(setup);
    this.pages = new Pages(patienceMs);
    this.queue = new LineQueue(this.pages);
    setup.onChange = this.pages.onJoin = () => this.#update();
    this.pages.onMessage = (page, message) => this.#take(page, message);
    this.pages.onLeave = (page) => {
      this.queue.lose(page);
      this.#update();
    };
    this.queue.onStart = ({ id, request }) => this.events.send('start', { id, text: request.text });
    this.queue.onEnd = (line, outcome) => {
      this.events.send('end', describeEnd(line, outcome));
      if (!outcome.error) return;
      const problem = `A line failed. ${outcome.error.message}`;
      warn(problem);
      this.pages.send({ type: 'problem', problem });
    };
  }

  get emotion(): unknown {
    return this.#passing?.emotion ?? this.setup.settings.emotion ?? 'neutral';
  }

  /** Without `seconds`, the emotion stays and is saved. */
  emote(emotion: string, seconds?: number): void {
    this.#endPassing();
    if (seconds === undefined) {
      this.setup.change({ emotion });
      return;
    }
    const timer = setTimeout(() => {
      this.#endPassing();
      this.#update();
    }, 1000 * seconds);
    this.#passing = { emotion, timer };
    this.#update();
  }

  async close(): Promise<void> {
    this.#endPassing();
    this.queue.interrupt();
    this.pages.close();
    await this.setup.saved();
  }

  #endPassing(): void {
    clearTimeout(this.#passing?.timer);
    this.#passing = undefined;
  }

  #take(page: Page, message: PageMessage): void {
    const { type, patch } = message;
    if (type === 'start' || type === 'end') this.queue.hear(page, message);
    else if (type === 'sound') {
      page.canPlay = message.canPlay === true;
      if (!page.canPlay) this.queue.lose(page);
    } else if (type === 'key') {
      this.speech.setKey(String(message.key));
      this.#update();
    } else if (type === 'change' && patch?.constructor === Object) {
      page.lastChange = Number(message.number);
      if ('emotion' in (patch as object)) this.#endPassing();
      this.setup.change(patch);
    }
  }

  #update(): void {
    const { settings, problem } = this.setup;
    const { overlays } = this.pages;
    const state = { settings, problem, overlays, passing: this.#passing?.emotion, hasKey: this.speech.hasKey };
    for (const page of this.pages.all) page.send({ type: 'state', ...state, lastChange: page.lastChange });
  }
}
