/** What a head makes of one clip. Plain data. */
import type { Turn } from '../../datasets/manifest.ts';
import type { Writing } from '../../text/alphabet.ts';
import type { Samples } from '../features/windows.ts';
import type { Result } from '../result.ts';

export interface SlotReading {
  name: string;
  /** Every class, the likeliest first. */
  classes: { name: string; probability: number }[];
}

/** A word or a phone, with the seconds in which the head gave it. */
export interface Piece {
  text: string;
  start: number;
  end: number;
  /** The probability of its least likely token. */
  confidence: number;
  /** The type of the slot whose brackets it lies in. */
  slot?: string;
}

export type Reading =
  | { kind: 'classes'; slots: SlotReading[] }
  | { kind: 'number'; name: string; value: number }
  /** The score is the logit of bona fide speech. */
  | { kind: 'spoof'; score: number; threshold: number; bonaFide: boolean }
  /** `written` is from a head that writes in any script: the language that it names, and the text without that. */
  | { kind: 'transcript'; text: string; pieces: Piece[]; withLanguageModel?: string; written?: Writing }
  /** `confidence` is the geometric mean of its characters' probabilities. `cutShort` if it never came to an end. */
  | { kind: 'translation'; text: string; confidence: number; cutShort?: true }
  /** Of unit length. It says nothing until it is compared with another. */
  | { kind: 'voice'; embedding: number[] }
  | { kind: 'turns'; turns: Turn[] }
  /** At 16 kHz: one output, or one for each voice. */
  | { kind: 'sound'; sounds: Samples[] };

export interface Verdict {
  /** The cosine of the two embeddings. */
  score: number;
  same: boolean;
}

export function compareVoices(first: number[], second: number[], threshold: number): Verdict {
  const score = Math.fround(first.reduce((total, value, i) => total + value * second[i], 0));
  return { score, same: score >= threshold };
}

/** Where the test trials' two error rates meet: midway between the last score that is accepted and the next. */
export function voiceThreshold({ details }: Pick<Result, 'details'>): number | undefined {
  if (details.kind !== 'verification') return undefined;
  const sorted = details.trials.toSorted((a, b) => b.score - a.score);
  const targets = sorted.filter(({ same }) => same).length;
  let hits = 0;
  const at = sorted.findIndex(({ same }, rank) => {
    hits += Number(same);
    return (targets - hits) * (sorted.length - targets) <= (rank + 1 - hits) * targets;
  });
  return (sorted[at].score + (sorted[at + 1] ?? sorted[at]).score) / 2;
}
