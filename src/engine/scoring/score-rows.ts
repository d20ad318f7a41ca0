/** Scores references and predictions that are in memory, and makes a result of them. */
import { groupBy, range } from '../../base/collections.ts';
import { fileError, InputError } from '../../base/errors.ts';
import { compareText } from '../../base/files.ts';
import { formatCount, listSome, plural } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import type { Job } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { RESAMPLES } from '../../metrics/interval.ts';
import { tallyInterval, tallyScore } from '../../metrics/tally.ts';
import { findSureTask, languageOf } from '../../tasks/sure/tasks.ts';
import { RESULT_FORMAT_VERSION } from '../result.ts';
import { deviationsOf } from './benchmark.ts';
import type { ScoringDetails, ScoringResult, ShownRow } from './details.ts';
import { normaliserId, sureNormaliser } from './normalise.ts';
import { METRICS, metricId, TASK_NAMES } from './registry.ts';
import { failuresById, PAGE_ROWS, rankWrong } from './rows.ts';
import { pickRows, type Entry, type Part, type Rows, type Scored, type Scorer } from './scorer.ts';
import type { Settings } from './settings.ts';

const MOST_ROWS_PER_NORMALISER = 20_000;
const MOST_ROWS_FOR_COMMONEST = 3000;
const MOST_COMMONEST = 10;

export interface Depth {
  /** Also finds the worst rows and the commonest errors, which a report shows. */
  explain?: boolean;
  /** Also scores under each other normaliser. */
  compareNormalizers?: boolean;
}

export interface RowsRequest<Value> extends Entry<Value>, Depth {
  /** The test set's name. */
  data: string;
  settings: Part['settings'];
}

/** With canonical names, and without what the metric does not take. */
function applied(settings: Part['settings']): Part['settings'] {
  const metric = metricId(settings.metric);
  const { task, language, benchmark } = settings;
  const given = { ...settings, normalizer: normaliserId(settings.normalizer) };
  return {
    metric,
    task,
    language,
    benchmark,
    ...Object.fromEntries(METRICS[metric].takes.map((name) => [name, given[name]])),
  };
}

/** For text, `rows` needs only `ids`, `references` and `predictions`. */
export async function scoreRows<Value>(request: RowsRequest<Value>, job: Job = {}): Promise<ScoringResult> {
  const { name, data, rows, formats, extra = [] } = request;
  const { ids, speakers } = rows;
  const settings = applied(request.settings);
  const { task, load } = METRICS[settings.metric];
  const scorer = await load();
  const { noun } = scorer;
  const scored = await scorer.score(rows, settings, named(job, `Scoring ${name}`)).catch((error: unknown) => {
    throw error instanceof InputError && /^[a-z]/.test(error.message)
      ? fileError(data, error.message)
      : error;
  });
  const { expected, predicted, tallies } = scored;
  const [[id, headline]] = Object.entries(scored.metrics);
  if (!Number.isFinite(headline.value))
    throw fileError(data, `${headline.name} is undefined, because the reference has nothing that it counts.`);

  const failures = failuresOf(rows, scored);
  const causes = failuresById(failures);
  const failed = (row: number) => causes.size > 0 && causes.has(ids[row]);
  const context = { ...scored.findings, ...(request.explain ? scored.explain?.() : {}), settings };
  const rowAt = (row: number) => ({
    expected: expected[row],
    predicted: predicted[row],
    tally: tallies?.rows[row] ?? [],
  });
  const wrong = rankWrong(ids.length, rowAt, failed, scorer, context);
  const shown = (request.explain ? wrong : [])
    .slice(0, noun === 'row' ? MOST_ROWS_FOR_COMMONEST : PAGE_ROWS)
    .map((row) => ({
      id: ids[row],
      ...scorer.show(rowAt(row), context, [rows.references[row], rows.predictions[row]]),
    }));
  const sound =
    tallies && causes.size > 0
      ? tallyScore({ ...tallies, rows: tallies.rows.filter((_, row) => !failed(row)) })
      : NaN;

  const signature = [`metric:${id}`, settings.normalizer && `norm:${settings.normalizer}`, scored.signature]
    .filter(Boolean)
    .join('|');
  const [testSet, system] = await Promise.all([
    hashOf(ids, rows.references, rows.alternatives),
    hashOf(rows.predictions),
  ]);
  const bySpeaker =
    speakers !== undefined && noun === 'row' && speakers.some((speaker) => speaker !== speakers[0]);
  const interval =
    ids.length < 2
      ? undefined
      : (scored.interval?.() ?? (tallies && tallyInterval(tallies, new Random(id), speakers)));
  const sureTask = findSureTask(settings.task ?? '');
  return {
    formatVersion: RESULT_FORMAT_VERSION,
    id: (
      await sha256(
        JSON.stringify([
          testSet,
          system,
          signature,
          name,
          data,
          settings.benchmark,
          Object.keys(scored.metrics),
        ]),
      )
    ).slice(0, 16),
    createdAt: new Date().toISOString(),
    task: {
      id: sureTask?.id ?? task,
      name: sureTask?.name ?? TASK_NAMES[task],
      protocol: `Predictions made elsewhere, scored by ${METRICS[id].title}. ${
        task === 'signal'
          ? 'A file that cannot be scored is named, and left out for every system.'
          : 'A missing prediction counts as wrong.'
      }`,
    },
    system: { name, description: `${plural(ids.length - failures.missing.length, 'prediction')}` },
    data: { name: data, description: plural(ids.length, noun) },
    hashes: { system, testSet },
    signature,
    metrics: {
      ...scored.metrics,
      [id]: { ...headline, interval: interval?.every(Number.isFinite) ? interval : undefined },
    },
    intervalMethod: interval
      ? `The interval is a bootstrap of ${formatCount(RESAMPLES)} resamples of the ${bySpeaker ? 'speaker' : noun}s.`
      : `One ${noun} gives no interval.`,
    bySpeaker,
    chance: scored.chance,
    predictions: ids.map((own, row) => ({
      id: own,
      expected: [expected[row]],
      predicted: [predicted[row]],
      speaker: speakers?.[row] || undefined,
    })),
    tallies,
    deviations: deviationsOf(settings),
    notes: [...joinNotes(failures.missing, extra, noun), ...(request.notes ?? []), ...(scored.notes ?? [])],
    details: {
      kind: 'scoring',
      ...context,
      formats,
      noun,
      rows: ids.length,
      wrong: wrong.length,
      failures,
      withoutFailures: Number.isFinite(sound) ? sound : undefined,
      extra,
      remarks: request.remarks,
      worst: shown.slice(0, PAGE_ROWS),
      commonest: noun === 'row' ? commonestErrors(shown, task === 'classify') : [],
      normalizers:
        request.compareNormalizers && settings.normalizer
          ? await underNormalisers(scorer, rows, settings, headline.value, job)
          : undefined,
    },
  };
}

function named(job: Job, stage: string): Job {
  return { signal: job.signal, onProgress: (progress) => job.onProgress?.({ ...progress, stage }) };
}

function hashOf(...columns: unknown[]): Promise<string> {
  return sha256(JSON.stringify(columns));
}

function failuresOf(
  { ids, references, predictions }: Rows<unknown>,
  { unreadable }: Scored,
): ScoringDetails['failures'] {
  const failures: ScoringDetails['failures'] = { missing: [], empty: [], unreadable: [] };
  const isBlank = (value: unknown) => typeof value === 'string' && value.trim() === '';
  const unread = new Set(unreadable);
  for (let row = 0; row < ids.length; row++) {
    if (predictions[row] === undefined) failures.missing.push(ids[row]);
    else if (isBlank(predictions[row]) && !isBlank(references[row])) failures.empty.push(ids[row]);
    else if (unread.has(row)) failures.unreadable.push(ids[row]);
  }
  return failures;
}

function joinNotes(missing: string[], extra: string[], noun: string): string[] {
  return [
    missing.length > 0 &&
      `Missing, and counted as wrong: the predictions for ${plural(missing.length, noun)} (${listSome(missing)}).`,
    extra.length > 0 &&
      `Not in the reference, and not scored: ${plural(extra.length, `extra ${noun}`)} (${listSome(extra)}).`,
  ].filter((note) => note !== false);
}

function commonestErrors(rows: readonly ShownRow[], whole: boolean): ScoringDetails['commonest'] {
  const names = rows.flatMap(({ steps = [], expected, predicted }) =>
    whole
      ? `${expected} → ${predicted}`
      : steps
          .filter(({ kind }) => kind !== 'hit')
          .map(({ reference, hypothesis }) => `${reference ?? '∅'} → ${hypothesis ?? '∅'}`),
  );
  return Array.from(groupBy(names, String), ([name, same]) => ({ name, count: same.length }))
    .sort((a, b) => b.count - a.count || compareText(a.name, b.name))
    .slice(0, MOST_COMMONEST);
}

async function underNormalisers(
  scorer: Scorer<unknown>,
  rows: Rows<unknown>,
  settings: Settings,
  score: number,
  job: Job,
) {
  const all = rows.ids.length;
  const count = Math.min(all, MOST_ROWS_PER_NORMALISER);
  const sample =
    count === all
      ? rows
      : pickRows(
          rows,
          range(count).map((at) => Math.floor((at * all) / count)),
        );
  const language =
    settings.language ??
    languageOf(sample.references.slice(0, 200).filter((value) => typeof value === 'string'));
  const usual = ['none', 'basic', 'whisper-english', sureNormaliser({ ...settings, language })];
  const scores: Record<string, number> = {};
  for (const normalizer of new Set([...usual, settings.normalizer ?? 'none'])) {
    const known = count === all && normalizer === settings.normalizer;
    const trial = known
      ? undefined
      : await scorer.score(sample, { ...settings, normalizer }, named(job, 'Trying other normalisers'));
    const value = trial ? Object.values(trial.metrics)[0].value : score;
    if (Number.isFinite(value)) scores[normalizer] = value;
  }
  return { rows: count, scores };
}
