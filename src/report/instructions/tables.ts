/** The standings as tables of text, for the page and the terminal. */
import { formatCount, listSome } from '../../base/format.ts';
import { MISHAPS } from '../../engine/instructions/details.ts';
import {
  ALL_TASKS,
  phaseOneAverages,
  publishedFor,
  relativeScores,
  type Mean,
  type TaskStanding,
} from '../../engine/instructions/standings.ts';
import { headline } from '../../engine/summary.ts';
import type { Leaderboard } from '../../tasks/dynamic/leaderboard.ts';
import { formatScore } from '../format.ts';

export interface TextTable {
  title: string;
  about: string;
  columns: string[];
  rows: { cells: string[]; marked?: boolean }[];
}

const percent = ({ value }: Mean) => formatScore(value, '%');
const counted = (mean: Mean) => (mean.tasks > 0 ? `${percent(mean)} (${mean.tasks})` : '–');
const signed = ({ value }: Mean) => `${value !== null && value > 0 ? '+' : ''}${formatScore(value, '%')}`;
const publishedColumns = (board?: Leaderboard) => board?.models.map((model) => `${model} (published)`) ?? [];

export function scoreOf(standing: TaskStanding): string {
  const { value, unit } = headline(standing);
  return formatScore(value, unit);
}

/** Rows whose reply or verdict never came. */
export function lostRows({ outcomes }: TaskStanding): number {
  return outcomes.reduce((total, [outcome, count]) => total + (MISHAPS.includes(outcome) ? count : 0), 0);
}

function taskTable(standings: TaskStanding[], board?: Leaderboard): TextTable {
  const published = standings.map((standing) => publishedFor(standing, board));
  const shown = published.some(Boolean) ? board : undefined;
  return {
    title: 'Tasks',
    about: `Lost rows had no reply or no verdict, and count against the score.${shown ? ` Published scores are from ${shown.fileName}. They were not measured here, and their judge and prompt differ.` : ''}`,
    columns: ['Task', 'Score', 'Metric', 'Rows', 'Lost', ...publishedColumns(shown)],
    rows: standings.map((standing, at) => ({
      cells: [
        standing.task,
        scoreOf(standing),
        headline(standing).name,
        [standing.rows, standing.sampleOf ?? []].flat().map(formatCount).join(' of '),
        formatCount(lostRows(standing)),
        ...(shown?.models.map((_, model) =>
          formatScore(published[at]?.scores[model], headline(standing).unit),
        ) ?? []),
      ],
    })),
  };
}

/** For one system's results, one of each task. */
export function standingTables(standings: TaskStanding[], board?: Leaderboard): TextTable[] {
  const { dimensions, instructions } = phaseOneAverages(standings);
  const { domains, leftOut } = relativeScores(standings, board);
  const reasons = listSome(leftOut.map(({ task, reason }) => `${task} (${reason})`));
  const tables: TextTable[] = [
    taskTable(standings, board),
    {
      title: 'Phase 1: accuracy by dimension',
      about:
        'Exact match, as a mean over tasks, with their number in brackets. A task is seen if you marked it so.',
      columns: [
        'Dimension',
        'Accuracy',
        'Seen tasks',
        'Unseen tasks',
        'Untrimmed',
        'Random',
        'Out of option',
      ],
      rows: dimensions.map(
        ({ dimension, accuracy, seenTasks, unseenTasks, untrimmed, random, outOfOption }) => ({
          cells: [
            dimension,
            ...[accuracy, seenTasks, unseenTasks].map(counted),
            ...[untrimmed, random, outOfOption].map(percent),
          ],
          marked: dimension === ALL_TASKS,
        }),
      ),
    },
    {
      title: 'Phase 1: seen and unseen instructions',
      about: 'Exact match on the rows whose instruction is, or is not, among those that you listed.',
      columns: ['Instructions', 'Seen tasks', 'Unseen tasks'],
      rows: instructions.map(({ kind, seenTasks, unseenTasks }) => ({
        cells: [kind === 'seen' ? 'Seen' : 'Unseen', counted(seenTasks), counted(unseenTasks)],
      })),
    },
    {
      title: 'Phase 2: relative score by domain',
      about: `The mean improvement over Whisper-LLaMA’s published score. Published models are averaged over the same tasks.${reasons && ` Left out: ${reasons}.`}`,
      columns: ['Domain', 'Tasks', standings[0].system.name, ...publishedColumns(board)],
      rows: domains.map(({ domain, relative, published }) => ({
        cells: [
          domain,
          String(relative.tasks),
          signed(relative),
          ...published.map(
            (mean) =>
              signed(mean) + (mean.tasks > 0 && mean.tasks < relative.tasks ? ` (${mean.tasks})` : ''),
          ),
        ],
      })),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}
