import { openStream } from '../../io/streams.js';
import { HttpError } from './http.js';
import type { AudioSource } from './posted-line.js';
import type { SavedSetup } from './saved-setup.js';

const MAX_QUOTE = 300;

/** The OpenAI-compatible server that was chosen on the Stage. */
export class SpeechServer {
  readonly #setup: SavedSetup;
  /** A key goes only to the server that was chosen when it was given. */
  #key: { value: string; origin: string | undefined } | undefined;

  constructor(setup: SavedSetup) {
    this.#setup = setup;
  }

  get hasKey(): boolean {
    return this.#keyFor(this.#endpoint()) !== undefined;
  }

  setKey(key: string): void {
    this.#key = key.trim() ? { value: key.trim(), origin: this.#endpoint()?.origin } : undefined;
  }

  /** The audio of `text`, which is asked for when the source is opened. */
  sourceOf(text: string, voice: string | undefined, patienceMs: number): AudioSource {
    const endpoint = this.#endpoint();
    if (!endpoint) {
      const cure = 'Give its address on the Stage, such as http://localhost:8880/v1, or post audio.';
      throw new HttpError(409, `Text needs a speech server. ${cure}`);
    }
    const key = this.#keyFor(endpoint);
    const { model, serverVoice } = this.#setup.settings.voice ?? {};
    const body = JSON.stringify({ model, voice: voice ?? serverVoice, input: text, response_format: 'wav' });
    const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
    const failure = (problem: string, status = 502) =>
      new HttpError(status, `The speech server at ${endpoint.origin} ${problem}`);
    // Some servers repeat the key in their refusal.
    const quote = (reply: string) =>
      (key ? reply.replaceAll(key, '…') : reply).replace(/\s+/g, ' ').slice(0, MAX_QUOTE);

    return {
      async *open(signal) {
        try {
          const response = await fetch(endpoint, { method: 'POST', headers, body, signal });
          if (!response.ok || /json|^text/.test(response.headers.get('content-type') ?? '')) {
            throw failure(`answered with HTTP ${response.status} and no audio: ${quote(await response.text())}`);
          }
          yield* openStream<Uint8Array>(response.body) ?? [];
        } catch (error) {
          throw error instanceof HttpError ? error : failure('did not answer, or broke off. Check that it is running.');
        }
      },
      stalled: () => failure(`sent nothing for ${patienceMs / 1000} s. Check it, or send shorter text.`, 504),
      unplayable: () => failure('sent something that is not audio. Check its address, the model and the voice.'),
    };
  }

  #endpoint(): URL | undefined {
    const address = String(this.#setup.settings.voice?.baseUrl).trim();
    if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
    const url = new URL(address);
    url.pathname = `${url.pathname.replace(/(\/audio\/speech)?\/*$/, '') || '/v1'}/audio/speech`;
    return url;
  }

  #keyFor(endpoint: URL | undefined): string | undefined {
    return endpoint && endpoint.origin === this.#key?.origin ? this.#key.value : undefined;
  }
}
