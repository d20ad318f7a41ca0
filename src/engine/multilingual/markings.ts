/** How each task that writes characters reads a head's output and scores it, in a run and under stress. */

import { fleursGroupOf } from '../../datasets/multilingual/languages.ts';
import { splitWords, trim } from '../../metrics/tokens.ts';
import type { Alphabet, Writing } from '../../text/alphabet.ts';
import { TEXT_RULES } from '../../text/scripts.ts';
import {
  CHARACTERS,
  CHARACTERS_PER_CLIP,
  LANGUAGE,
  SCLITE_CHARACTERS,
  WORDS,
  type Heard,
  type Scoring,
} from './scores.ts';

export interface Marking {
  scoring: Scoring;
  /** Where the head names the language: where in its output the scorer looks. */
  tag?: 'anywhere' | 'opening';
}

const USUAL: Marking = { scoring: { counts: [CHARACTERS, WORDS], byLanguage: true } };
const BY_WORDS: Marking = { scoring: { counts: [WORDS, CHARACTERS], byLanguage: true } };
const SCLITE: Marking = { scoring: { counts: [SCLITE_CHARACTERS] } };

const MARKINGS = new Map<string, Marking>([
  ['ml-mono', SCLITE],
  ['ml-asr', SCLITE],
  ['ml-lid', { tag: 'anywhere', scoring: { counts: [LANGUAGE] } }],
  ['ml-joint', { tag: 'anywhere', scoring: { counts: [SCLITE_CHARACTERS, LANGUAGE] } }],
  [
    'ml-superb-2',
    { tag: 'opening', scoring: { counts: [CHARACTERS_PER_CLIP, LANGUAGE], byLanguage: true, spread: true } },
  ],
  ['fleurs-asr', { scoring: { ...USUAL.scoring, groupOf: fleursGroupOf } }],
  ['mls', BY_WORDS],
  ['voxpopuli', BY_WORDS],
  ['ood-asr', { scoring: { counts: [WORDS, CHARACTERS] } }],
]);

export const markingOf = (task: string) => MARKINGS.get(task) ?? USUAL;

export function readWriting({ tag }: Marking, alphabet: Alphabet, ids: readonly number[]): Writing {
  return tag === 'opening' ? alphabet.readOpening(ids) : alphabet.read(ids);
}

/** What is scored of a head's writing for a clip in `language`. */
export function asHeard(
  { tag }: Marking,
  { language: named, text }: Writing,
  language: string,
): Pick<Heard, 'hypothesis' | 'language' | 'named'> {
  const hypothesis =
    tag === 'opening' ? TEXT_RULES.challenge.apply(trim(text), language) : splitWords(text).join(' ');
  return { hypothesis, language, named };
}
