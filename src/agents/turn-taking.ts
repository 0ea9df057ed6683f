import type { ConversationState } from '../face/conversation.js';

/** The pause between two sentences is still the agent's turn. */
const PAUSE_MS = 700;
/** A cough gets no reply, and some services never say that the user has stopped. */
const GIVE_UP_MS = { thinking: 12_000, listening: 60_000 };

/** Whose turn it is, from what the service says of the user and what the voice hears of the agent. */
export class TurnTaking {
  state: ConversationState = 'idle';
  readonly #onChange: (state: ConversationState) => void;
  #agentTalks = false;
  #userTalks = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(onChange: (state: ConversationState) => void) {
    this.#onChange = onChange;
  }

  user(talks: boolean): void {
    if (talks === this.#userTalks) return;
    this.#userTalks = talks;
    if (talks) this.#enter('listening');
    else this.think();
  }

  agent(talks: boolean): void {
    this.#agentTalks = talks;
    if (talks) {
      this.#userTalks = false;
      this.#enter('speaking');
    } else if (this.state === 'speaking') this.#idleAfter(PAUSE_MS);
  }

  /** A reply is being made. */
  think(): void {
    if (!this.#userTalks) this.#enter(this.#agentTalks ? 'speaking' : 'thinking');
  }

  rest(): void {
    this.#userTalks = false;
    this.#enter('idle');
  }

  #enter(state: ConversationState): void {
    clearTimeout(this.#timer);
    if (state === 'thinking' || state === 'listening') this.#idleAfter(GIVE_UP_MS[state]);
    if (state === this.state) return;
    this.state = state;
    this.#onChange(state);
  }

  #idleAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.rest(), ms);
  }
}
