/** The signal metrics of paired files, at each original's own rate. */
import { changeRate } from '../../audio/change-rate.ts';
import { loadAtOwnRate } from '../../audio/decode.ts';
import { fileError, isBadInput } from '../../base/errors.ts';
import { formatCount } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import { Stage, type Job } from '../../base/job.ts';
import { spectralDistances, waveformDistance } from '../../metrics/signal/distances.ts';
import { f0Correlation, pitchContour } from '../../metrics/signal/f0.ts';
import { MOST_DB, sdr, siSdr } from '../../metrics/signal/sdr.ts';
import { stoi } from '../../metrics/signal/stoi.ts';
import type { Core } from '../../tensor/core/core.ts';
import { SIGNAL_MEASURES, type SignalId } from './measures.ts';
import type { Pair } from './pairs.ts';
import { inWords, remarksFor, type Mention } from './remarks.ts';

/** Dither of one step in 16 bits stays below it. */
const SILENT_PEAK = 5e-5;
/** A codec drops at most a frame or two, and may pad to a whole block. Past both bounds, it is other audio. */
const SHORTER = { seconds: 0.25, share: 0.05 };
const LONGER = { seconds: 1, share: 0.25 };

const TOO_SHORT = 'it has 1,024 samples or fewer';
const SILENT_OUTPUT = 'an output is silent';
const WHY_UNDEFINED: Record<SignalId, string> = {
  mel: TOO_SHORT,
  stft: TOO_SHORT,
  waveform: 'it is empty',
  sdr: SILENT_OUTPUT,
  si_sdr: SILENT_OUTPUT,
  stoi: 'it has under 0.4 s of sound',
  f0_correlation: 'one side has no pitch, or it lasts over 2 minutes',
};

export interface MeasuredPair extends Pair {
  seconds: number;
  /** Of the original's samples. */
  hash: string;
  /** For each system. A score is NaN where it is undefined. */
  outcomes: { hash: string; scores: Partial<Record<SignalId, number>> }[];
}

export interface Measuring {
  core: Core;
  /** Of the originals, and of each system. */
  name: string;
  systems: string[];
  /** A pair is left out unless the first is defined for every system. */
  ids: readonly SignalId[];
  /** It is added to. */
  mentions: Mention[];
}

/** Why a pair cannot be scored. Its message is a remark's cause. */
class Unfit extends Error {
  constructor(
    cause: string,
    readonly detail = '',
  ) {
    super(`Left out, as ${cause}`);
  }
}

function scorerFor(core: Core, whole: Float32Array, rate: number, ids: readonly SignalId[]) {
  let contour: Float64Array | undefined;
  return (copy: Float32Array) => {
    const length = Math.min(whole.length, copy.length);
    const [original, output] = [whole, copy].map((wave) => wave.subarray(0, length));
    let distances: ReturnType<typeof spectralDistances> | undefined;
    const spectral = () => (distances ??= spectralDistances(core, original, output, rate));
    const own = () => pitchContour(core, original, rate);
    const formulas: Record<SignalId, () => number> = {
      mel: () => spectral().mel,
      stft: () => spectral().stft,
      waveform: () => waveformDistance(original, output),
      sdr: () => sdr(original, output),
      si_sdr: () => siSdr(original, output),
      stoi: () => 100 * stoi(core, original, output, rate),
      f0_correlation: () =>
        f0Correlation(length < whole.length ? own() : (contour ??= own()), pitchContour(core, output, rate)),
    };
    return Object.fromEntries(ids.map((id) => [id, formulas[id]()]));
  };
}

async function measurePair(
  pair: Pair,
  { core, name, systems, ids, mentions }: Measuring,
): Promise<MeasuredPair> {
  const { path } = pair.original;
  const load = (file: Pair['original'], from: string) =>
    loadAtOwnRate(file).catch((error: unknown) => {
      if (!isBadInput(error)) throw error;
      throw new Unfit(
        `it cannot be read in ${from}`,
        `:${error.message.replace(/^.*?:/, '').replace(/\.$/, '')}`,
      );
    });
  const { samples, rate } = await load(pair.original, name);
  if (samples.every((sample) => Math.abs(sample) < SILENT_PEAK)) throw new Unfit('the original is silent');
  const seconds = samples.length / rate;
  const score = scorerFor(core, samples, rate, ids);
  const outcomes: MeasuredPair['outcomes'] = [];
  const changes: Mention[] = [];
  for (const [system, { audio }] of pair.copies.entries()) {
    const copy = await load(audio, systems[system]);
    const mention = (cause: string, file: string) => changes.push({ cause, file, system });
    const gap = copy.samples.length / copy.rate - seconds;
    const most = gap < 0 ? SHORTER : LONGER;
    if (Math.abs(gap) > Math.max(most.seconds, most.share * seconds)) {
      const lengths = ` lasts ${(seconds + gap).toFixed(2)} s, not ${seconds.toFixed(2)} s`;
      throw new Unfit(`its length in ${systems[system]} is far from the original’s`, lengths);
    }
    if (copy.rate !== rate)
      mention(`Resampled from ${formatCount(copy.rate)} Hz to the original’s ${formatCount(rate)} Hz`, path);
    const output = changeRate(core, copy.samples, copy.rate, rate);
    const surplus = output.length - samples.length;
    // Resampling rounds a length up.
    if (surplus < 0 || surplus > Number(copy.rate !== rate))
      mention(
        'Of unequal lengths, and cut to the shorter',
        `${path} ${surplus > 0 ? '+' : ''}${surplus} samples`,
      );
    const scores = score(output);
    if (Number.isNaN(scores[ids[0]])) throw new Unfit(WHY_UNDEFINED[ids[0]]);
    if ([scores.sdr, scores.si_sdr].includes(MOST_DB))
      mention(`An exact copy, counted as ${MOST_DB} dB`, path);
    outcomes.push({ hash: await sha256(copy.samples), scores });
  }
  mentions.push(...changes);
  return { ...pair, seconds, hash: await sha256(samples), outcomes };
}

/** Each original is read once, however many systems there are. Refuses a set of which nothing can be scored. */
export async function measurePairs(
  pairs: readonly Pair[],
  measuring: Measuring,
  job: Job,
): Promise<MeasuredPair[]> {
  const stage = new Stage(job, `Measuring ${measuring.name}`, pairs.length, 'files');
  const measured: MeasuredPair[] = [];
  for (const pair of pairs) {
    try {
      measured.push(await measurePair(pair, measuring));
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      measuring.mentions.push({
        cause: error.message,
        file: pair.original.path + error.detail,
        leftOut: true,
      });
    }
    await stage.advance();
  }
  if (measured.length > 0) return measured;
  const reasons = remarksFor(measuring.mentions, 0).map(inWords);
  throw fileError(measuring.name, `no file can be scored. ${reasons.join(' ')}`);
}

/** Why some files have no value for a metric. */
export function undefinedCause(id: SignalId): string {
  return `Left out of ${SIGNAL_MEASURES[id].name}, as ${WHY_UNDEFINED[id]}`;
}
