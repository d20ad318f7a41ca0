import { groupBy } from '../../base/collections.ts';
import { compareText } from '../../base/files.ts';
import { align, type AlignmentStep } from '../../metrics/edits.ts';
import { splitWords } from '../../metrics/tokens.ts';

export interface Alignment {
  steps: AlignmentStep<string>[];
  errors: number;
  /** Of the reference. */
  tokens: number;
  by?: keyof typeof SPLITTERS;
}

const SPLITTERS = {
  words: splitWords,
  // A combining mark by itself is drawn on a dotted circle.
  characters(text: string) {
    const letters = [...text.replaceAll(' ', '␣')];
    return /\p{M}/u.test(text) ? letters.map((one) => one.replace(/\p{M}/u, '◌$&')) : letters;
  },
};

export function alignTexts(
  reference: string,
  hypothesis: string,
  by: keyof typeof SPLITTERS = 'words',
): Alignment {
  const [wanted, given] = [reference, hypothesis].map(SPLITTERS[by]);
  const steps = align(wanted, given);
  return { steps, errors: steps.filter(({ kind }) => kind !== 'hit').length, tokens: wanted.length, by };
}

export function errorRate({ errors, tokens }: Alignment): number {
  return (100 * errors) / Math.max(1, tokens);
}

/** Every distinct edit, commonest first. */
export function commonestEdits(alignments: readonly Alignment[]) {
  const edits = alignments.flatMap(({ steps }) => steps.filter(({ kind }) => kind !== 'hit'));
  const nameOf = ({ reference, hypothesis }: AlignmentStep<string>) =>
    `${reference ?? '∅'} → ${hypothesis ?? '∅'}`;
  return [...groupBy(edits, nameOf)]
    .map(([name, same]) => ({ name, kind: same[0].kind, count: same.length }))
    .sort((a, b) => b.count - a.count || compareText(a.name, b.name));
}
