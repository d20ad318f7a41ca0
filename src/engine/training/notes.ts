/** What a result says about how far to trust it. */
import { formatCount, plural } from '../../base/format.ts';
import { RESAMPLES } from '../../metrics/interval.ts';
import type { Result, SweepRun } from '../result.ts';

const FEW_SPEAKERS = 5;

/** An end of the sweep is worth a word only if it beat its neighbour. */
export function edgeNotes(sweeps: SweepRun[][]): string[] {
  const notes = sweeps
    .filter((sweep) => sweep.length > 1)
    .flatMap((sweep) =>
      (
        [
          [sweep, 'highest'],
          [sweep.toReversed(), 'lowest'],
        ] as const
      )
        .filter(([[edge, next]]) => edge.chosen && edge.dev !== next.dev)
        .map(
          ([[edge], end]) =>
            `The best learning rate, ${edge.lr}, was the ${end} tried. A wider sweep may score better.`,
        ),
    );
  return [...new Set(notes)];
}

/** One speaker cannot be resampled, so then the clips are. */
export function resamplesSpeakers(speakers: Set<string> | undefined): speakers is Set<string> {
  return speakers !== undefined && speakers.size > 1;
}

/** How a result's interval was made. `more` ends the sentence, before its full stop. */
export function resampling(
  speakers: Set<string> | undefined,
  otherwise = 'clips',
  more = '',
): Pick<Result, 'intervalMethod' | 'bySpeaker'> {
  const bySpeaker = resamplesSpeakers(speakers);
  const units = bySpeaker ? plural(speakers.size, 'speaker') : otherwise;
  return {
    intervalMethod: `95% bootstrap interval from ${formatCount(RESAMPLES)} resamples of the ${units} that were scored${more}.`,
    bySpeaker,
  };
}

export function speakerNotes(speakers: Set<string> | undefined): string[] {
  if (!speakers || speakers.size >= FEW_SPEAKERS) return [];
  return [
    `The score rests on ${plural(speakers.size, 'new speaker')}, too few for the interval to say how other speakers would score.`,
  ];
}
