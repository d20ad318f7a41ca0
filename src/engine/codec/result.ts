/** One codec's result on one part of the files. */
import { groupBy, mean, sum } from '../../base/collections.ts';
import { formatCount, formatDuration, listSome, plural } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import { Random } from '../../base/random.ts';
import { RESAMPLES } from '../../metrics/interval.ts';
import { tallyInterval, tallyScore, type Tallies } from '../../metrics/tally.ts';
import { RESULT_FORMAT_VERSION, type Deviation, type Measure, type Metric } from '../result.ts';
import { BIT_RATE_SOURCES, bitRateOf } from './bit-rate.ts';
import type { CodecDetails, CodecResult } from './details.ts';
import type { MeasuredPair } from './measure.ts';
import { PITCH_SUBSTITUTE } from './measures.ts';
import type { Part } from './parts.ts';
import { inWords, mentionsFor, remarksFor, type Mention } from './remarks.ts';

/** One metric's value for each pair. */
export interface Column {
  id: string;
  measure: Measure;
  values: (number | null)[];
}

export interface Findings extends Pick<CodecDetails, 'applications' | 'examples'> {
  part: Part;
  pairs: MeasuredPair[];
  codec: { name: string; kbps?: number };
  /** The codec's place among each pair's copies. */
  system: number;
  columns: Column[];
  mentions: Mention[];
}

function talliesOf({ values }: Column, strata: number[] | undefined): Tallies {
  return { formula: 'mean', rows: values.map((value) => (value === null ? [0, 0] : [value, 1])), strata };
}

function metricOf(column: Column, strata: number[] | undefined): Metric {
  const tallies = talliesOf(column, strata);
  const several = column.values.filter((value) => value !== null).length > 1;
  const interval = several ? tallyInterval(tallies, new Random('codec')) : undefined;
  return { ...column.measure, value: tallyScore(tallies), interval };
}

function deviationsOf({ part, pairs, system, columns, applications, mentions }: Findings): Deviation[] {
  const scored = new Set(pairs.map((pair) => part.setOf?.(pair).toLowerCase()));
  const missing = part.sets?.filter((set) => !scored.has(set)) ?? [];
  const has = (id: string) => columns.some((column) => column.id === id);
  const deviations: [boolean, string, boolean][] = [
    [!part.setOf, 'The files are not in the challenge’s tree, so a score is the mean over files.', true],
    [
      missing.length > 0,
      `The mean lacks ${missing.length} of the challenge’s sets: ${listSome(missing, 8)}.`,
      true,
    ],
    [has('f0_correlation'), PITCH_SUBSTITUTE, true],
    [
      applications.length > 0,
      'The recogniser and the heads are substitutes for the challenge’s fixed models.',
      true,
    ],
    [
      mentionsFor(mentions, system).some(({ leftOut }) => leftOut),
      'Files that cannot be scored are left out, where the protocol scores them as failures.',
      true,
    ],
    [true, 'A file with several channels is scored on their mean. The protocol takes the first.', false],
    [has('pesq'), 'The PESQ values were computed elsewhere, and are not checked.', false],
    [has('stoi'), 'STOI is pystoi’s, whose resampler differs from the protocol’s.', false],
  ];
  return deviations.flatMap(([applies, description, matters]) => (applies ? { description, matters } : []));
}

export async function codecResult(findings: Findings): Promise<CodecResult> {
  const { part, pairs, codec, system, columns, applications, examples, mentions } = findings;
  const remarks = remarksFor(mentions, system);
  const { setOf } = part;
  const named = groupBy(pairs.keys(), (row) => setOf?.(pairs[row]) ?? '');
  const sets = [...named.keys()];
  const strata = setOf && pairs.map((pair) => sets.indexOf(setOf(pair)));
  const byMetric = <T>(valueOf: (column: Column) => T) =>
    Object.fromEntries(columns.map((column) => [column.id, valueOf(column)]));
  const meanOf = (column: Column, rows: number[]) => {
    const known = rows.flatMap((row) => column.values[row] ?? []);
    return known.length > 0 ? mean(known) : null;
  };
  const metrics = byMetric((column) => metricOf(column, strata));
  const bitRate = bitRateOf(
    codec,
    pairs.map(({ seconds, copies }) => ({ seconds, ...copies[system] })),
  );
  const hashes = {
    testSet: await sha256(JSON.stringify(pairs.map(({ original, hash }) => [original.path, hash]))),
    system: await sha256(pairs.map(({ outcomes }) => outcomes[system].hash).join()),
  };
  const identity = [hashes, codec.name, part.name, metrics, bitRate, applications];
  return {
    formatVersion: RESULT_FORMAT_VERSION,
    id: (await sha256(JSON.stringify(identity))).slice(0, 16),
    createdAt: new Date().toISOString(),
    task: {
      id: 'codec',
      name: 'Codec-SUPERB',
      protocol: `Each resynthesis is compared with its original at the original’s rate, on the mean of the channels. A score is the mean ${part.setOf ? 'of the sets’ means' : 'over files'}.`,
    },
    system: {
      name: codec.name,
      description: bitRate
        ? `${Number(bitRate.kbps.toPrecision(3))} kbit/s, ${BIT_RATE_SOURCES[bitRate.source]}`
        : 'Bit rate not known',
    },
    data: {
      name: part.name,
      description: `${plural(pairs.length, 'file')}, ${formatDuration(sum(pairs.map(({ seconds }) => seconds)))}`,
    },
    hashes,
    signature: `metric:${columns[0].id}|mean:${part.setOf ? 'sets' : 'files'}`,
    metrics,
    bySpeaker: false,
    intervalMethod:
      pairs.length > 1
        ? `Intervals are a bootstrap of ${formatCount(RESAMPLES)} resamples of the files.`
        : 'One file gives no interval.',
    predictions: pairs.map(({ original, copies }) => ({
      id: original.path,
      expected: [original.path],
      predicted: [copies[system].audio.path],
    })),
    tallies: talliesOf(columns[0], strata),
    deviations: deviationsOf(findings),
    notes: remarks.map(inWords),
    details: {
      kind: 'codec',
      bitRate,
      values: byMetric(({ values }) => values),
      sets: Array.from(setOf ? named : [], ([name, rows]) => ({
        name,
        files: rows.length,
        scores: byMetric((column) => meanOf(column, rows)),
      })),
      ...{ applications, examples, remarks },
    },
  };
}
