/** How separation and enhancement score one clip. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { mean } from '../../base/collections.ts';
import { fileError } from '../../base/errors.ts';
import { MOST_DB, siSdr } from '../../metrics/signal/sdr.ts';
import { stoi } from '../../metrics/signal/stoi.ts';
import type { Core } from '../../tensor/core/core.ts';
import type { Samples } from '../features/windows.ts';
import type { Measure } from '../result.ts';
import type { SoundScores } from '../sounds/conclude.ts';

const measure = (name: string, unit: string): Measure => ({ name, unit, lowerIsBetter: false });
const SI_SDR = { si_sdri: measure('SI-SDR improvement', 'dB'), si_sdr: measure('SI-SDR', 'dB') };
const STOI = { stoi: measure('STOI', '%'), stoi_improvement: measure('STOI improvement', 'points') };

/** The headline comes first. */
export const measuresFor = (sources: number): Record<string, Measure> =>
  sources > 1 ? SI_SDR : { ...STOI, ...SI_SDR };

export interface Reading extends SoundScores {
  /** Whether an output is silent, or not a number. */
  isEmpty: boolean;
}

/** STOI is given only where there is one reference. */
function plainScores(
  core: Core,
  references: Samples[],
  outputs: Samples[],
): { si_sdr: number; stoi?: number } {
  return {
    si_sdr: mean(references.map((reference, at) => siSdr(reference, outputs[at]))),
    stoi: references.length > 1 ? undefined : 100 * stoi(core, references[0], outputs[0], SAMPLE_RATE),
  };
}

/** Refuses a clip that cannot be scored. */
export function inputScores(
  core: Core,
  name: string,
  input: Samples,
  references: Samples[],
): SoundScores['unprocessed'] {
  const { si_sdr, stoi } = plainScores(
    core,
    references,
    references.map(() => input),
  );
  if (Number.isNaN(stoi))
    throw fileError(name, 'its reference has under 0.4 s of sound, too little for STOI.');
  if (si_sdr >= MOST_DB)
    throw fileError(name, 'it is the same as its reference, so there is nothing to improve.');
  return { si_sdr, si_sdri: 0, ...(stoi !== undefined && { stoi, stoi_improvement: 0 }) };
}

const orWorst = (score: number, worst = -MOST_DB) => (Number.isNaN(score) ? worst : score);

/** One or two outputs, in the order of the references that gives the best SI-SDR. */
export function inBestOrder(outputs: Samples[], references: Samples[]): Samples[] {
  if (outputs.length === 1) return outputs;
  const fit = (order: Samples[]) => mean(order.map((output, at) => orWorst(siSdr(references[at], output))));
  return fit(outputs.toReversed()) > fit(outputs) ? outputs.toReversed() : outputs;
}

export function outputScores(
  core: Core,
  outputs: Samples[],
  references: Samples[],
  unprocessed: SoundScores['unprocessed'],
): Reading {
  const plain = plainScores(core, references, outputs);
  const si_sdr = orWorst(plain.si_sdr);
  const stoi = plain.stoi === undefined ? undefined : orWorst(plain.stoi, 0);
  return {
    scores: {
      si_sdr,
      si_sdri: si_sdr - unprocessed.si_sdr,
      ...(stoi !== undefined && { stoi, stoi_improvement: stoi - unprocessed.stoi }),
    },
    unprocessed,
    isEmpty: Number.isNaN(plain.si_sdr),
  };
}
