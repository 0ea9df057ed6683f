import type { Line, LipSync } from 'lipstream';
import { type Sample, wordsOf } from '../samples/index.js';
import { byId } from '../shared/dom.js';
import { notify } from '../shared/notice.js';
import type { Voice, VoiceSettings } from '../voice/index.js';
import { EMBEDDED_VOICES, type EmbeddedVoice, SERVER_VOICE } from '../voice/names.js';
import type { Captions } from './captions.js';
import type { Stage } from './stage.js';

/** Plays samples, sound files and typed text, each in place of the one before. It loads with the first of them. */
export class Speech {
  readonly #stage: Stage;
  readonly #captions: Captions;
  #current: Line | undefined;
  #turn = 0;
  #voice: { key: string; made: Voice } | undefined;

  constructor(stage: Stage, captions: Captions) {
    this.#stage = stage;
    this.#captions = captions;
  }

  interrupt(): void {
    this.#turn++;
    this.#current?.cancel();
  }

  playSample(sample: Sample): Promise<void> {
    const { name, url, transcript } = sample;
    return this.#perform(`the sample “${name}”`, transcript, async () => (lips) => {
      const line = lips.play(url);
      line.addWords(wordsOf(sample));
      return line;
    });
  }

  playFile(file: File): Promise<void> {
    return this.#perform(`“${file.name}”`, '', async () => (lips) => lips.play(file));
  }

  say(words: string): Promise<void> {
    return this.#perform('your text', words, () => this.#loadVoice().then((made) => (lips) => made.say(lips, words)));
  }

  /** `name` says what the line is, in the status and in messages. */
  async #perform(name: string, caption: string, prepare: () => Promise<(lips: LipSync) => Line>): Promise<void> {
    const { engine, report } = this.#stage;
    this.interrupt();
    const mine = this.#turn;
    const [lips, open] = await Promise.all([engine, prepare()]);
    if (mine !== this.#turn) return;
    const line = open(lips);
    this.#current = line;
    this.#captions.show(caption);
    const say = (status: string) => () => this.#current === line && report({ line: status });
    say(`Loading ${name}…`)();
    line.on('start', say(`Playing ${name}.`));
    line.on('stall', say(`Waiting for more of ${name}…`));
    line.on('resume', say(`Playing ${name}.`));
    const { error } = await line.done;
    if (error) notify(`Could not play ${name}. ${error.message}`, 'error');
    if (this.#current !== line) return;
    this.#current = undefined;
    this.#captions.show();
    report({ line: undefined });
  }

  #voiceSettings(): VoiceSettings {
    const { name, baseUrl, model, serverVoice } = this.#stage.store.settings.voice;
    if (name !== SERVER_VOICE) {
      return { engine: 'embedded', voice: Object.hasOwn(EMBEDDED_VOICES, name) ? (name as EmbeddedVoice) : undefined };
    }
    const apiKey = byId('api-key', HTMLInputElement).value.trim() || undefined;
    return { engine: 'server', baseUrl: baseUrl.trim(), model, voice: serverVoice, apiKey };
  }

  async #loadVoice(): Promise<Voice> {
    const { createVoice } = await import('../voice/index.js');
    const settings = this.#voiceSettings();
    const key = JSON.stringify(settings);
    if (this.#voice?.key === key) return this.#voice.made;
    const made = createVoice(settings);
    this.#voice?.made.dispose();
    this.#voice = { key, made };
    return made;
  }
}
