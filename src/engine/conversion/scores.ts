/** How voice conversion scores a clip, and a test set. */
import { listSome, plural } from '../../base/format.ts';
import { melCepstralDistortion, pitchErrors, type Utterance } from '../../metrics/signal/mcd.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Conclusion } from '../frames/objective.ts';
import type { Breakdown, Measure } from '../result.ts';
import { groupBy, mean } from '../../base/collections.ts';
import { concludeSounds, meanMetric, type SoundScores, type SoundTest } from '../sounds/conclude.ts';

const MEASURES: Record<string, Measure> = {
  mcd: { name: 'Mel-cepstral distortion', unit: 'dB', lowerIsBetter: true },
  mcd_improvement: { name: 'MCD improvement', unit: 'dB', lowerIsBetter: false },
  duration_difference: { name: 'Duration difference', unit: 's', lowerIsBetter: true },
};
/** A clip has these only if both it and its reference have a pitch. */
const PITCH_MEASURES: Record<string, Measure> = {
  f0_rmse: { name: 'F0 error', unit: 'Hz', lowerIsBetter: true },
  f0_correlation: { name: 'F0 correlation', unit: '', lowerIsBetter: false },
};

export function compareReadings(reference: Utterance, other: Utterance): Record<string, number> {
  const pitch = pitchErrors(reference, other);
  return {
    mcd: melCepstralDistortion(reference, other),
    duration_difference: Math.abs(reference.seconds - other.seconds),
    ...(pitch && { f0_rmse: pitch.rmse, f0_correlation: pitch.correlation }),
  };
}

function bySource(test: readonly Excerpt[], readings: SoundScores[]): Breakdown[] {
  const groups = groupBy(test.keys(), (at) => test[at].clip.speaker ?? '');
  if (groups.size < 2) return [];
  const rows = [...groups].map(([name, own]) => ({
    name,
    clips: own.length,
    scores: Object.fromEntries(
      Object.keys(MEASURES).map((id) => [id, mean(own.map((at) => readings[at].scores[id]))]),
    ),
  }));
  return [{ by: 'Source speaker', measures: MEASURES, rows }];
}

export function concludeConversion(
  setting: Pick<SoundTest, 'test' | 'speakers' | 'seed'>,
  compared: SoundScores[],
): Conclusion {
  const { test, seed } = setting;
  const readings = compared.map(({ scores, unprocessed }): SoundScores => ({
    scores: { ...scores, mcd_improvement: unprocessed.mcd - scores.mcd },
    unprocessed: { ...unprocessed, mcd_improvement: 0 },
  }));
  const conclusion = concludeSounds({ ...setting, measures: MEASURES, outputsPerClip: 1 }, readings);
  const { metrics, details, notes } = conclusion;
  if (details.kind !== 'sounds') throw new Error('These details hold no sounds.');
  for (const [id, measure] of Object.entries(PITCH_MEASURES)) {
    const having = (side: keyof SoundScores) => [...readings.keys()].filter((at) => id in readings[at][side]);
    const [outputs, inputs] = [having('scores'), having('unprocessed')];
    if (outputs.length === 0) continue;
    const values = outputs.map((at) => readings[at].scores[id]);
    const groups = details.bySpeaker ? outputs.map((at) => test[at].clip.speaker) : undefined;
    metrics[id] = meanMetric(measure, values, seed, groups);
    if (outputs.length === test.length) details.scores[id] = values;
    if (inputs.length > 0) details.unprocessed[id] = mean(inputs.map((at) => readings[at].unprocessed[id]));
  }
  const unvoiced = test.filter((_, at) => !('f0_rmse' in readings[at].scores)).map(({ id }) => id);
  if (unvoiced.length > 0)
    notes.push(
      `The F0 scores leave out ${plural(unvoiced.length, 'clip')} whose output or reference has no pitch: ${listSome(unvoiced)}.`,
    );
  return { ...conclusion, breakdowns: bySource(test, readings) };
}
