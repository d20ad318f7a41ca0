/** Evaluates one system on instruction tasks. */
import { range } from '../../base/collections.ts';
import { fileError, InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import type { Job } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { plainNumber } from '../../datasets/instructions/options.ts';
import type { InstructionRow, InstructionTask } from '../../datasets/instructions/task.ts';
import type { System } from '../../systems/system.ts';
import { TASK_METRICS, type TaskMetric } from '../../tasks/dynamic/metrics.ts';
import type { NormaliserId } from '../../text/normalisers/registry.ts';
import { RESULT_FORMAT_VERSION } from '../result.ts';
import { scoreClassification } from './classification.ts';
import {
  DYNAMIC_SUPERB,
  type InstructionDetails,
  type InstructionResult,
  type RowDetails,
} from './details.ts';
import { checkJudge, judgeCases, PROMPT_VERSION, type JudgedType } from './judge.ts';
import { onlyNumber, scoreRegression } from './regression.ts';
import { deviationsOf, notesOf } from './remarks.ts';
import type { Respondent } from './respondents.ts';
import { textOf, type Answered, type Mark, type Scored } from './scored.ts';
import { scoreSequence } from './sequence.ts';

export interface ChosenTask {
  task: InstructionTask;
  metric: TaskMetric;
  /** Whether the system was trained on it. */
  seen?: boolean;
}

export interface InstructionSettings {
  /** Runs a seeded sample of each task's rows. */
  mostRows?: number;
  /** For sequence metrics. */
  normaliser?: NormaliserId;
  /** The instructions that the system was trained on. */
  seenInstructions?: string[];
}

export interface InstructionRun extends InstructionSettings {
  tasks: ChosenTask[];
  respondent: Respondent;
  judge?: System;
}

/** Of the rows' ids, questions and labels, in any order. */
function hashRows(rows: readonly InstructionRow[]): Promise<string> {
  const lines = rows.map(({ id, instruction, texts, label }) =>
    JSON.stringify([id, instruction, texts, label]),
  );
  return sha256(lines.sort().join('\n'));
}

function placesOf({ rows }: InstructionTask, mostRows = Infinity): number[] {
  const all = range(rows.length);
  if (mostRows >= rows.length) return all;
  const drawn = new Random('sample of rows').shuffled(all).slice(0, mostRows);
  return drawn.sort((a, b) => a - b);
}

/** Gives each task's result as it is finished. Whatever is wrong with any task is found before the first request. */
export async function* runTasks(run: InstructionRun, job: Job = {}): AsyncGenerator<InstructionResult> {
  const { tasks, respondent, judge, mostRows } = run;
  if (mostRows !== undefined && !(Number.isInteger(mostRows) && mostRows > 0))
    throw new InputError('The number of rows is a whole number, 1 or more.');
  try {
    if (judge && !judge.takes.instructions)
      throw fileError(judge.name, 'it only transcribes, and cannot judge.');
    const answerers = tasks.map(({ task, metric }) => {
      const isNumeric = TASK_METRICS[metric].type === 'regression';
      const odd = isNumeric && task.rows.find(({ label }) => Number.isNaN(onlyNumber(label)));
      if (odd)
        throw fileError(
          task.name,
          `${metric} needs one number as a label, and ${odd.id} has "${odd.label}".`,
        );
      return respondent.prepare(task, tasks.length === 1);
    });
    for (const [at, chosen] of tasks.entries()) {
      const onProgress: Job['onProgress'] = (progress) =>
        job.onProgress?.({ ...progress, stage: `${progress.stage} (task ${at + 1} of ${tasks.length})` });
      yield await runTask(run, chosen, answerers[at], tasks.length > 1 ? { ...job, onProgress } : job);
    }
  } finally {
    await Promise.all([respondent.close(), judge?.close()]);
  }
}

async function runTask(
  run: InstructionRun,
  chosen: ChosenTask,
  answer: ReturnType<Respondent['prepare']>,
  job: Job,
): Promise<InstructionResult> {
  const { task, metric, seen = false } = chosen;
  const { respondent } = run;
  const { type } = TASK_METRICS[metric];
  const judging = run.judge && type !== 'sequence' ? { judge: run.judge, type } : undefined;
  const places = placesOf(task, run.mostRows);

  // The check comes first, so that a judge that cannot be reached costs no hours. Two models are never loaded at once.
  const planted = judging && (await checkJudge(judging.judge, judging.type, task.rows, job));
  await judging?.judge.close();
  const { replies, audioHash, notes } = await answer(places, job);
  const answered: Answered[] = places.map((place, at) => ({ row: task.rows[place], reply: replies[at] }));
  if (judging) {
    await respondent.close();
    await addJudgements(judging.judge, judging.type, answered, `Judging ${task.name}`, job);
  }

  const {
    marks,
    protocol,
    signature: own,
    ...scores
  } = await score(run, chosen, answered, judging !== undefined);
  const signature = judging
    ? `${own}|judge:${judging.judge.hash.slice(0, 12)}|prompt:${PROMPT_VERSION}`
    : own;
  const wordings = new Map<string, number>();
  for (const { row } of answered)
    wordings.set(row.instruction, wordings.get(row.instruction) ?? wordings.size);
  const details: InstructionDetails = {
    kind: 'instructions',
    metric,
    version: task.version,
    sampleOf: places.length < task.rows.length ? task.rows.length : undefined,
    seen,
    wordings: [...wordings.keys()],
    rows: answered.map((one, at) => rowDetails(one, wordings.get(one.row.instruction) ?? 0, marks[at])),
    judge: judging &&
      planted && { name: judging.judge.name, description: judging.judge.description, planted },
  };
  const testSet = await hashRows(answered.map(({ row }) => row));
  const identity = [DYNAMIC_SUPERB, respondent.hash, task.name, testSet, audioHash, signature];
  return {
    formatVersion: RESULT_FORMAT_VERSION,
    id: (await sha256(JSON.stringify(identity))).slice(0, 16),
    createdAt: new Date().toISOString(),
    task: { id: DYNAMIC_SUPERB, name: 'Dynamic-SUPERB', protocol },
    system: { name: respondent.name, description: respondent.description },
    data: {
      name: task.name,
      description: `${task.origin} ${plural(task.rows.length, 'row')}. ${task.description}`.trim(),
    },
    hashes: { system: respondent.hash, testSet },
    signature,
    ...scores,
    bySpeaker: false,
    intervalMethod:
      type === 'classification'
        ? 'The interval is Wilson’s, over rows. The random baseline is the expected score of guessing by the labels’ shares.'
        : 'The interval is a bootstrap over rows.',
    predictions: answered.map(({ row, reply }) => ({
      id: row.id,
      expected: [row.label],
      predicted: [textOf(reply)],
    })),
    details,
    deviations: deviationsOf(task, details),
    notes: [...notesOf(details, replies), ...notes, ...task.notes],
  };
}

async function addJudgements(judge: System, type: JudgedType, answered: Answered[], stage: string, job: Job) {
  const asked = answered.filter(({ reply }) => {
    const text = textOf(reply);
    return text.trim() && (type === 'classification' || Number.isNaN(plainNumber(text)));
  });
  const cases = asked.map(({ row, reply }) => ({ ...row, reply: textOf(reply) }));
  const judgements = await judgeCases(judge, type, cases, stage, job);
  asked.forEach((one, at) => (one.judgement = judgements[at]));
}

function score(
  { normaliser, seenInstructions }: InstructionSettings,
  { task, metric }: ChosenTask,
  answered: Answered[],
  judged: boolean,
): Scored | Promise<Scored> {
  switch (metric) {
    case 'accuracy':
      return scoreClassification(
        answered,
        task.rows.map(({ label }) => label),
        judged,
        seenInstructions,
      );
    case 'mse':
    case 'mae':
    case 'pearson':
    case 'spearman':
      return scoreRegression(answered, metric, judged);
    default:
      return scoreSequence(answered, metric, normaliser);
  }
}

function rowDetails({ row, reply, judgement }: Answered, wording: number, mark: Mark): RowDetails {
  const failed = [reply, judgement?.reply].find((one) => one?.ok === false);
  return {
    key: row.key,
    wording,
    texts: row.texts.length > 0 ? row.texts : undefined,
    clips: row.clips.length,
    ...mark,
    message: failed?.message,
    transcripts: reply.ok ? reply.transcripts : undefined,
    judgeReply: judgement?.reply.ok ? judgement.reply.text : undefined,
  };
}
