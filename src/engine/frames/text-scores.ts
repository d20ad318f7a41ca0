/** The metrics of the tasks that give text. Each is a sum over clips, divided by another. */
import { sum } from '../../base/collections.ts';
import { Random } from '../../base/random.ts';
import { editDistance } from '../../metrics/edits.ts';
import { ratioInterval } from '../../metrics/interval.ts';
import { scoreSlots } from '../../metrics/slots.ts';
import { splitWords } from '../../metrics/tokens.ts';
import type { Measure, Metric } from '../result.ts';

export interface TextMeasure extends Measure {
  id: string;
  count(reference: string, hypothesis: string): { part: number; whole: number };
}

export interface TextPair {
  reference: string;
  hypothesis: string;
  /** Set where speakers are resampled. */
  speaker?: string;
}

function errorRate(id: string, name: string, split: (text: string) => string[]): TextMeasure {
  const count = (reference: string, hypothesis: string) => ({
    part: editDistance(split(reference), split(hypothesis)),
    whole: split(reference).length,
  });
  return { id, name, unit: '%', lowerIsBetter: true, count };
}

export const PER = errorRate('per', 'Phone error rate', splitWords);
export const WER = errorRate('wer', 'Word error rate', splitWords);
export const CER = errorRate('cer', 'Character error rate', (text) => [...text]);
export const WER_LM = errorRate('wer_lm', 'Word error rate with the language model', splitWords);

export const SLOT_F1: TextMeasure = {
  id: 'slot_type_f1',
  name: 'Slot-type F1',
  unit: '%',
  lowerIsBetter: false,
  count: (reference, hypothesis) => ({ part: scoreSlots(reference, hypothesis).typeF1, whole: 1 }),
};

export const SLOT_CER: TextMeasure = {
  id: 'slot_value_cer',
  name: 'Slot-value character error rate',
  unit: '%',
  lowerIsBetter: true,
  count(reference, hypothesis) {
    const { valueEdits, valueLength } = scoreSlots(reference, hypothesis);
    return { part: valueEdits, whole: valueLength };
  },
};

/** With an interval if there is a seed for it. */
export function textMetric(
  { name, unit, lowerIsBetter, count }: TextMeasure,
  pairs: TextPair[],
  seed?: number,
): Metric {
  const units = pairs.map(({ reference, hypothesis, speaker }) => ({
    ...count(reference, hypothesis),
    group: speaker,
  }));
  const value = (100 * sum(units.map(({ part }) => part))) / sum(units.map(({ whole }) => whole));
  return {
    name,
    unit,
    lowerIsBetter,
    value,
    interval: seed === undefined ? undefined : ratioInterval(units, new Random('bootstrap', seed)),
  };
}
