/** Completes a result with PESQ values that were computed elsewhere, from its output audio. */
import { mean } from '../../base/collections.ts';
import { fileError, InputError } from '../../base/errors.ts';
import { baseName, type InputFile } from '../../base/files.ts';
import { formatCount, listSome, plural } from '../../base/format.ts';
import { readPesq, WHY_NO_PESQ } from '../../datasets/outputs/pesq.ts';
import type { Result } from '../result.ts';
import { meanMetric } from './conclude.ts';

const PESQ = { name: 'PESQ', unit: '', lowerIsBetter: false };

/** It compares an output with a clean recording of the same moments, which a converted voice lacks. */
export function takesPesq({ details }: Pick<Result, 'details'>): boolean {
  return details.kind === 'sounds' && 'si_sdri' in details.scores;
}

/** Every output needs a value, and every value an output: a mean over other clips would be another score. */
export async function withPesq(result: Result, file: InputFile): Promise<Result> {
  const { details, predictions, task, recipe, notes } = result;
  if (details.kind !== 'sounds' || !takesPesq(result))
    throw new InputError(`${task.name} is not scored with PESQ.`);
  const names = predictions.flatMap(({ predicted }) => predicted);
  const { values, extra } = await readPesq(file, names);
  const missing = names.filter((_, at) => values[at] === undefined);
  if (missing.length > 0)
    throw fileError(
      file.path,
      `it gives no value for ${formatCount(missing.length)} of the ${plural(names.length, 'output')}: ${listSome(missing)}.`,
    );
  if (extra.length > 0)
    throw fileError(
      file.path,
      `it has values for ${plural(extra.length, 'file')} that this result did not write: ${listSome(extra)}.`,
    );

  const valueOf = new Map(names.map((name, at) => [name, Number(values[at])]));
  const pesq = predictions.map(({ predicted }) => mean(predicted.map((name) => Number(valueOf.get(name)))));
  const groups = details.bySpeaker ? predictions.map(({ speaker }) => speaker) : undefined;
  return {
    ...result,
    metrics: { ...result.metrics, pesq: meanMetric(PESQ, pesq, recipe.seed, groups, result.tallies?.strata) },
    details: { ...details, scores: { ...details.scores, pesq }, pesqFrom: baseName(file.path) },
    notes: notes.filter((note) => !note.startsWith(WHY_NO_PESQ)),
  };
}
