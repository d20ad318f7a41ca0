/** Results in tables. A table holds one task, one dataset and one protocol, and ranks are never given across tables. */
import { groupBy } from '../../base/collections.ts';
import { compareText, naturalOrder } from '../../base/files.ts';
import { listSome, plural } from '../../base/format.ts';
import type { Measure } from '../result.ts';
import { hasTestScores, isComparable, isProbe, labelOf, type Summary } from '../summary.ts';
import { conditionsOf, corpusAmong, differing, protocolOf, splitOf, valueOf, widthOf } from './conditions.ts';
import { entriesOf, keyOf, publishedEntries, ranked, seedOf, type Entry } from './entries.ts';

export interface Board {
  /** The question and the data's name. */
  title: string;
  /** The task, with its label. */
  question: string;
  dataName: string;
  /** What sets it apart from other tables with its title: "Head width: 64". */
  differs: string[];
  /** The same for tables that differ in nothing but the head's width. */
  family: string;
  width?: number;
  /** By metric id. The first ranks. */
  measures: Record<string, Measure>;
  /** Best first. Published figures are among them if every result follows the official protocol. */
  entries: Entry[];
  /** Published figures that this table's results cannot be ranked with. Best first. */
  unranked: Entry[];
  /** All that fall in this table, with those that a later run of the same seed stands for. */
  resultIds: string[];
  notes: string[];
}

const MOST_MEASURES = 4;

const parts = <Key>(summaries: Summary[], keyOfPart: (summary: Summary) => Key) => [
  ...groupBy(summaries, keyOfPart).values(),
];
const largest = <Group extends unknown[]>(groups: Group[]) =>
  groups.reduce((most, group) => (group.length > most.length ? group : most));

/** Divides runs of one protocol and corpus until, in each part, some split is one that every model was run on. */
function withSharedSplit(summaries: Summary[]): Summary[][] {
  // One seed gives one split, so these are different data under one name.
  if (parts(summaries, seedOf).some((same) => parts(same, splitOf).length > 1))
    return parts(summaries, splitOf);
  const models = new Set(largest(parts(summaries, splitOf).map((same) => [...new Set(same.map(keyOf))])));
  const rest = summaries.filter((summary) => !models.has(keyOf(summary)));
  const taken = summaries.filter((summary) => models.has(keyOf(summary)));
  return [taken, ...(rest.length > 0 ? withSharedSplit(rest) : [])];
}

function namesOf(summary: Summary): Pick<Board, 'title' | 'question' | 'dataName'> {
  const label = labelOf(summary);
  const question = `${summary.task.name}${label ? ` (${label})` : ''}`;
  return { title: `${question} on ${summary.data.name}`, question, dataName: summary.data.name };
}

function measuresOf(summaries: Summary[]): Board['measures'] {
  const all = summaries.flatMap(({ metrics }) => Object.entries(metrics));
  const measures = [...groupBy(all, ([id]) => id).values()].map(
    ([[id, { name, unit, lowerIsBetter }]]) => [id, { name, unit, lowerIsBetter }] as const,
  );
  return Object.fromEntries(measures.slice(0, MOST_MEASURES));
}

function boardOf(all: Summary[], family: string, withPublished: boolean) {
  const runs = parts(all, (summary) => `${keyOf(summary)} ${seedOf(summary)}`).map(([first]) => first);
  const models = parts(runs, keyOf);
  const splits = parts(runs, splitOf);
  const shared = splits.filter((same) => parts(same, keyOf).length === models.length).flat();
  const measures = measuresOf(shared);
  const [[metric, measure]] = Object.entries(measures);
  const [first] = shared;
  const own = entriesOf(models, new Set(shared), Object.keys(measures));
  const published = withPublished && isProbe(first) ? publishedEntries(first.task.id, metric) : [];
  const official = runs.every((run) => isProbe(run) && isComparable(run));
  const sharedSeeds = [...new Set(shared.map((run) => String(seedOf(run))))].sort(naturalOrder);

  const notes = [
    !hasTestScores(first) &&
      'The test clips have no labels, so these scores are dev’s, which chose the heads.',
    splits.length > 1 &&
      `The seed also draws the ${parts(runs, ({ hashes }) => hashes.testSet).length > 1 ? 'test' : 'training'} data here, so a spread includes the change of split. Scores and ranks use what every model has: ${sharedSeeds.length > 1 ? 'seeds' : 'seed'} ${listSome(sharedSeeds)}.`,
    all.length > runs.length &&
      `Left out: ${plural(all.length - runs.length, 'run')} with the model and the seed of another. One measured here is taken first, then the newest.`,
    published.length > 0 &&
      (official
        ? 'Published figures were not measured here. These results follow their protocol, so they are ranked together.'
        : 'Published figures were not measured here, and are not ranked: these results depart from their protocol.'),
  ];
  const board: Board = {
    ...namesOf(first),
    differs: [],
    family,
    width: widthOf(first),
    measures,
    entries: ranked(official ? [...own, ...published] : own, measure),
    unranked: official ? [] : ranked(published, measure).map((entry) => ({ ...entry, rank: undefined })),
    resultIds: all.map(({ id }) => id),
    notes: notes.filter((note) => note !== false),
  };
  return { board, conditions: conditionsOf(first) };
}

/** Tables with one title stand together. Those with the most results come first. */
export function boardsOf(summaries: readonly Summary[], { withPublished = true } = {}): Board[] {
  const elsewhere = ({ importedFrom, isExample }: Summary) => Number(Boolean(importedFrom || isExample));
  const preferred = summaries.toSorted(
    (a, b) => elsewhere(a) - elsewhere(b) || compareText(b.createdAt, a.createdAt) || compareText(a.id, b.id),
  );
  const corpusOf = corpusAmong(summaries);
  const families = groupBy(preferred, (summary) =>
    JSON.stringify([...protocolOf(summary), corpusOf(summary)]),
  );
  const made = [...families]
    .flatMap(([family, own]) =>
      parts(own, widthOf)
        .flatMap(withSharedSplit)
        .map((part) => boardOf(part, family, withPublished)),
    )
    .sort((a, b) => b.board.resultIds.length - a.board.resultIds.length);
  return [...groupBy(made, ({ board }) => board.title).values()].flatMap((siblings) =>
    siblings.map(({ board, conditions }) => {
      const names = new Set(siblings.flatMap((other) => differing(conditions, other.conditions)));
      return { ...board, differs: [...names].map((name) => `${name}: ${valueOf(conditions, name)}`) };
    }),
  );
}

export function measureOf({ measures }: Board): Measure {
  return Object.values(measures)[0];
}

/** "Classification (word) on clips; Head width: 64". */
export function fullTitle({ title, differs }: Board): string {
  return [title, ...differs].join('; ');
}

/** By result id: names that tell runs apart, as seen from one table. */
export function runNames(boards: readonly Board[], from?: Board): Map<string, string> {
  const nameOf = (board: Board, { name, runs }: Entry, seed?: number) => {
    const marks = [...(runs.length > 1 ? [`seed ${seed}`] : []), ...(board === from ? [] : board.differs)];
    return marks.length > 0 ? `${name} (${marks.join('; ')})` : name;
  };
  return new Map(
    boards.flatMap((board) =>
      board.entries.flatMap((entry) =>
        entry.runs.map(({ id, seed }) => [id, nameOf(board, entry, seed)] as const),
      ),
    ),
  );
}
