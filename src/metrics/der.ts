import { defined, range } from '../base/collections.ts';
import type { Turn } from '../datasets/manifest.ts';
import { bestAssignment } from './assignment.ts';
import { roundToDecimals } from './rounding.ts';
import type { Tallies } from './tally.ts';

const SLIVER_SECONDS = 1e-9;

/** One recording's errors, in seconds. DER is the sum of the three over `speech`, each summed over recordings. */
export interface DiarizationErrors {
  missed: number;
  falseAlarm: number;
  confusion: number;
  /** In the reference, where two speakers at once count twice. */
  speech: number;
  /** The reference's speaker for each speaker of the hypothesis that has one. */
  mapping: Map<string, string>;
}

export function speakersOf(turns: readonly Turn[]): string[] {
  return [...new Set(turns.map(({ speaker }) => speaker))].sort();
}

export interface DerOptions {
  /** Seconds left unscored on each side of every start and end in the reference. None by default. */
  collar?: number;
  /** Leaves out the time in which turns of the reference overlap. */
  skipOverlap?: boolean;
  /** The stretches to score, as a UEM file lists them. By default the whole recording, as in dscore. */
  regions?: readonly Stretch[];
}

type Stretch = Pick<Turn, 'start' | 'end'>;

/** Stretches of time under numbers. `open` counts each number's open ones, so that overlapping ones count once. */
function timeline<T extends Stretch>(stretches: readonly T[], numberOf: (stretch: T) => number = () => 0) {
  const open = new Map<number, number>();
  const changes = [];
  for (const stretch of stretches) {
    if (stretch.end <= stretch.start) continue;
    const number = numberOf(stretch);
    changes.push({ open, number, time: stretch.start, by: 1 }, { open, number, time: stretch.end, by: -1 });
  }
  return { open, changes };
}

function speakerTimeline(turns: readonly Turn[]) {
  const speakers = speakersOf(turns);
  const numbers = new Map(speakers.map((speaker, number) => [speaker, number]));
  return { speakers, ...timeline(turns, ({ speaker }) => defined(numbers.get(speaker))) };
}

/**
 * As NIST's md-eval: in continuous time, under the best mapping of speakers. That mapping is chosen over all of
 * the regions, collars and overlap included.
 */
export function diarizationErrors(
  reference: readonly Turn[],
  hypothesis: readonly Turn[],
  { collar = 0, skipOverlap = false, regions }: DerOptions = {},
): DiarizationErrors {
  const [wanted, found] = [speakerTimeline(reference), speakerTimeline(hypothesis)];
  const listed = timeline(regions ?? []);
  const edges = collar > 0 ? reference.flatMap(({ start, end }) => [start, end]) : [];
  const collars = timeline(edges.map((time) => ({ start: time - collar, end: time + collar })));
  const turns = timeline(skipOverlap ? reference : []);
  const changes = wanted.changes.concat(found.changes, listed.changes, collars.changes, turns.changes);

  const [together, scored] = range(2).map(() =>
    wanted.speakers.map(() => new Float64Array(found.speakers.length)),
  );
  const errors = { missed: 0, falseAlarm: 0, confusion: 0, speech: 0, mapping: new Map<string, string>() };
  const pass = (seconds: number) => {
    const counted = collars.open.size === 0 && (turns.open.get(0) ?? 0) < 2 ? seconds : 0;
    const both = Math.min(wanted.open.size, found.open.size);
    errors.speech += counted * wanted.open.size;
    errors.missed += counted * (wanted.open.size - both);
    errors.falseAlarm += counted * (found.open.size - both);
    errors.confusion += counted * both;
    for (const row of wanted.open.keys()) {
      for (const column of found.open.keys()) {
        together[row][column] += seconds;
        scored[row][column] += counted;
      }
    }
  };
  let now = 0;
  for (const { open, number, time, by } of changes.sort((a, b) => a.time - b.time)) {
    // Times that are equal as decimals may differ in their last bits, and such slivers are not speech.
    if (time - now > SLIVER_SECONDS && (!regions || listed.open.size > 0)) pass(time - now);
    now = time;
    const count = (open.get(number) ?? 0) + by;
    if (count > 0) open.set(number, count);
    else open.delete(number);
  }
  for (const [row, column] of bestAssignment(together)) {
    errors.confusion = Math.max(0, errors.confusion - scored[row][column]);
    if (together[row][column] > 0) errors.mapping.set(found.speakers[column], wanted.speakers[row]);
  }
  return errors;
}

/** `mean` is SURE's: every recording with speech counts the same, at the two decimals that md-eval prints. */
export type DerAverage = 'pooled' | 'mean';

/** In seconds. */
export const wrongTime = ({ missed, falseAlarm, confusion }: DiarizationErrors) =>
  missed + falseAlarm + confusion;

export function derTallies(
  recordings: readonly DiarizationErrors[],
  average: DerAverage = 'pooled',
): Tallies {
  const rows = recordings.map((errors) => [wrongTime(errors), errors.speech]);
  if (average === 'pooled') return { formula: 'ratio', rows };
  return {
    formula: 'mean',
    rows: rows.map(([wrong, speech]) =>
      speech > 0 ? [roundToDecimals((100 * wrong) / speech, 2), 1] : [0, 0],
    ),
  };
}

export function derSignature({
  collar = 0,
  skipOverlap = false,
  uem = false,
  average = 'pooled',
}: Omit<DerOptions, 'regions'> & { uem?: boolean; average?: DerAverage } = {}): string {
  const overlap = skipOverlap ? 'skipped' : 'scored';
  return `collar:${collar}|overlap:${overlap}|region:${uem ? 'uem' : 'all'}|average:${average}|rules:md-eval-22`;
}
