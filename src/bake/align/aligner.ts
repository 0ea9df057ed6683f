import type { TimedWord } from '../../core/pose.js';
import { PHONES } from '../../offline/index.js';
import { toVisemeSpans } from '../../phonemes/spans.js';
import type { VisemeSpan } from '../../phonemes/types.js';
import type { Pronouncer } from './pronounce.js';
import { PAUSE, SILENCE, type Step, UNSCRIPTED_FRAME, Viterbi } from './viterbi.js';

const FRAME_RATE = 100;

/** Ordinary English sounds. Cut to the lengths of a transcript's words, they show what a wrong transcript costs. */
const DECOY = (
  'DH AH L AY T W AH Z F EY D IH NG AE N D SH IY K EH P T HH ER M AY N D AA N S AH M TH IH NG ' +
  'EH L S B IH F AO R G OW IH NG T UW R IY D IH N AH V IH L IH JH'
)
  .split(' ')
  .map((phone) => PHONES.indexOf(phone));
const DECOY_STRIDE = 5;
/**
 * A transcript fits if it costs under this share of its decoy. A fixed cost would not do: noise and accents raise it
 * for the right words and lower it for wrong ones.
 */
const MISFIT = 0.72;
/** A transcript that leaves more than this share of the speech unaccounted for does not fit either. */
const MOST_UNSCRIPTED = 0.35;

// Costs per frame, in nats.
/** Above these, a word, a phone or a pause is doubtful, and the sound alone shapes the mouth there. */
const DOUBTFUL_WORD = 3.5;
const DOUBTFUL_PHONE = 5.5;
const DOUBTFUL_PAUSE = 1;
/** Added to the decoy's cost, so that a lucky decoy does not condemn a line of one word. */
const BENEFIT = 15;

export interface Alignment {
  readonly fits: boolean;
  /** Near 0 for a perfect fit, and near 1 for unrelated words. */
  readonly misfit: number;
  readonly words: TimedWord[];
  readonly spans: VisemeSpan[];
}

function meanCost(steps: readonly Step[]): number {
  return steps.reduce((sum, { cost }) => sum + cost, 0) / (steps[steps.length - 1].end - steps[0].start);
}

/** Aligns English words to the phone log-probabilities of each 10 ms. */
export class Aligner {
  readonly #viterbi: Viterbi;
  readonly #decoy: Viterbi;
  #speechFrames = 0;
  readonly #words: readonly string[];

  constructor(words: readonly string[], pronouncer: Pronouncer) {
    this.#words = words;
    const waysOf = (word: number) =>
      pronouncer.pronounce(words[word]).map((phones) => phones.map((phone) => PHONES.indexOf(phone)));
    const decoyOf = (word: number) =>
      waysOf(word)
        .slice(0, 1)
        .map((phones) => phones.map((_, i) => DECOY[(DECOY_STRIDE * word + i) % DECOY.length]));
    this.#viterbi = new Viterbi(words.length, waysOf);
    this.#decoy = new Viterbi(words.length, decoyOf, true);
  }

  push(logProbabilities: ArrayLike<number>): void {
    if (logProbabilities[SILENCE] < -Math.LN2) this.#speechFrames++;
    this.#viterbi.push(logProbabilities);
    this.#decoy.push(logProbabilities);
  }

  finish(): Alignment {
    const { steps, cost } = this.#viterbi.finish();
    const stepsByWord = this.#words.map((): Step[] => []);
    for (const step of steps) stepsByWord[step.word]?.push(step);
    const trustedWords = stepsByWord.map((own) => own.length > 0 && meanCost(own) <= DOUBTFUL_WORD);
    const trusted = (step: Step) =>
      step.word === PAUSE
        ? meanCost([step]) <= DOUBTFUL_PAUSE
        : trustedWords[step.word] && meanCost([step]) <= DOUBTFUL_PHONE;
    const phonemes = steps
      .filter(trusted)
      .map(({ phone, start, end }) => ({ symbol: PHONES[phone], start: start / FRAME_RATE, end: end / FRAME_RATE }));

    // A word that was not said keeps its place in the text, and takes no time.
    let end = 0;
    const words = stepsByWord.map((own, word) => {
      const start = own.length ? own[0].start / FRAME_RATE : end;
      end = own.length ? own[own.length - 1].end / FRAME_RATE : end;
      return { text: this.#words[word], start, end };
    });
    const misfit = cost / (this.#decoy.finish().cost + BENEFIT);
    const unscripted = steps.reduce((sum, step) => sum + (step.word === PAUSE ? step.cost / UNSCRIPTED_FRAME : 0), 0);
    const fits = misfit <= MISFIT && unscripted <= MOST_UNSCRIPTED * this.#speechFrames && trustedWords.includes(true);
    return { fits, misfit, words, spans: toVisemeSpans(phonemes, 'arpabet').spans };
  }
}
