import { join } from 'node:path';
import { InputError } from '../base/errors.ts';
import type { FileSet } from '../base/files.ts';
import { formatCount, slug } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import {
  boardsOf,
  normalizerEffects,
  trackStandings,
  type Board,
  type Place,
} from '../engine/scoring/boards.ts';
import type { ScoringResult } from '../engine/scoring/details.ts';
import { asSet } from '../engine/scoring/given.ts';
import { METRICS, OPTIONS } from '../engine/scoring/registry.ts';
import { scoreFiles } from '../engine/scoring/score.ts';
import type { Basis, Settings } from '../engine/scoring/settings.ts';
import { scoreTrack } from '../engine/scoring/track.ts';
import {
  basisOf,
  failureCount,
  intervalOf,
  normalizerGrid,
  readAs,
  trackGrid,
  twoDecimals,
} from '../report/scoring/format.ts';
import { findTrack, type Track } from '../tasks/sure/tracks.ts';
import { isFolder, openFile, openPath } from './files.ts';
import { asJson, checkFolderWritable, writeOutput } from './output.ts';
import { print, printFacts, printGrid, printJson, printTable, say } from './terminal.ts';

/** Indenting a larger result would make it too long for one string. */
const MOST_INDENTED_ROWS = 50_000;
/** Progress is shown only for work that takes longer. */
const QUIET_MS = 1000;

interface Flags extends Settings {
  ref: string[];
  hyp: string[];
  uem?: string;
  hotwords?: string;
  track?: string;
  against: Basis;
  compareNormalizers?: boolean;
  out?: string;
  json?: boolean;
}

export async function score(flags: Flags, { signal, onProgress }: Job): Promise<void> {
  const {
    ref,
    hyp,
    uem,
    hotwords,
    track: trackName,
    against,
    compareNormalizers,
    out,
    json,
    ...settings
  } = flags;
  const job: Job = {
    signal,
    onProgress: (progress) => performance.now() > QUIET_MS && onProgress?.(progress),
  };
  const track = trackName === undefined ? undefined : findTrack(trackName);
  if (trackName !== undefined && !track)
    throw new InputError(`"${trackName}" is not a track. Choose 1 or 2.`);
  if (out !== undefined) checkFolderWritable(out);
  const open = async (path: string): Promise<FileSet> =>
    isFolder(path) ? inFolder(await openPath(path, job)) : asSet(openFile(path));
  const request = {
    references: await Promise.all(ref.map(open)),
    predictions: await Promise.all(hyp.map(open)),
    uem: uem === undefined ? undefined : openFile(uem),
    hotwords: hotwords === undefined ? undefined : openFile(hotwords),
    settings,
    explain: out !== undefined,
    compareNormalizers: compareNormalizers || out !== undefined,
  };
  const results = await (track ? scoreTrack(track, request, job) : scoreFiles(request, job));
  const boards = boardsOf(results, against);

  for (const option of OPTIONS) {
    const used = results.some(({ details }) => METRICS[details.settings.metric].takes.includes(option));
    if (settings[option] !== undefined && !used)
      say(
        `Note: --${option.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)} has no effect on ${results[0].details.settings.metric}.`,
      );
  }
  for (const { system, data, notes, deviations } of results) {
    const cautions = [
      ...notes,
      ...deviations.filter(({ matters }) => matters).map(({ description }) => description),
    ];
    say(
      ...cautions.map(
        (note) => `Note${results.length > 1 ? ` (${system.name} on ${data.name})` : ''}: ${note}`,
      ),
    );
  }
  if (out !== undefined) await writeResults(out, results);

  if (json) printJson(documentOf(results, boards, track, against));
  else if (track) printTrack(track, results, against);
  else boards.forEach(printBoard);
}

/** With paths that begin with its name, and without hidden files. */
function inFolder({ name, files }: FileSet): FileSet {
  const shown = files.filter(({ path }) => !/(^|\/)\./.test(path));
  return { name, files: shown.map((file) => ({ ...file, path: `${name}/${file.path}` })) };
}

async function writeResults(out: string, results: ScoringResult[]): Promise<void> {
  const { renderReport } = await import('./report.ts');
  const several = new Set(results.map(({ data }) => data.name)).size > 1;
  for (const result of results) {
    const name = [slug(result.system.name), several && result.task.id, result.id.slice(0, 6)]
      .filter(Boolean)
      .join('-');
    const folder = results.length > 1 ? join(out, name) : out;
    const text = result.details.rows > MOST_INDENTED_ROWS ? JSON.stringify(result) : asJson(result);
    await writeOutput(join(folder, 'result.json'), text);
    await writeOutput(join(folder, 'report.html'), renderReport(result));
    say(`Wrote result.json and report.html to ${folder}`);
  }
}

function summaryOf({ result, rank, rps }: Place, board: Board) {
  const { system, data, task, metrics, signature, details, notes, deviations } = result;
  const { formats, rows, wrong, failures, withoutFailures, extra, remarks, parts } = details;
  const at = board.places.findIndex((place) => place.result === result);
  const effects = normalizerEffects(board).map(({ normalizer, scores, shifts, ranks, reorders }) => [
    normalizer,
    { value: scores[at], shift: shifts[at], rank: ranks[at], changesRanking: reorders },
  ]);
  return {
    system: system.name,
    data: data.name,
    task: task.id,
    metrics,
    signature,
    format: formats?.reference,
    predictionFormat: formats?.predictions,
    rows,
    wrong,
    missing: failures.missing,
    extra,
    remarks,
    formatFailures: {
      missing: failures.missing.length,
      empty: failures.empty.length,
      unreadable: failures.unreadable.length,
    },
    withoutFailures,
    parts,
    rank,
    rps: {
      value: rps,
      against: board.published ? 'published' : 'pool',
      best: board.published?.best ?? board.places[0].metric.value,
    },
    normalizers: effects.length > 0 ? Object.fromEntries(effects) : undefined,
    notes,
    deviations,
  };
}

/** The first result's fields stand at the top. Where there are several, `results` has them all, in the order given. */
function documentOf(results: ScoringResult[], boards: Board[], track: Track | undefined, basis: Basis) {
  const byResult = new Map(
    boards.flatMap((board) => board.places.map((place) => [place.result, summaryOf(place, board)])),
  );
  const all = results.map((result) => byResult.get(result));
  const systems =
    track &&
    trackStandings(track, results, basis).map(({ system, scenarios, overall, missing }) => ({
      system,
      scenarios: Object.fromEntries(Array.from(scenarios, ([name, rps]) => [name, rps ?? null])),
      overall: overall ?? null,
      missing: missing.map(({ id }) => id),
    }));
  return {
    ...all[0],
    results: all.length > 1 || track ? all : undefined,
    track: track && { name: track.name, systems },
  };
}

function printBoard(board: Board, index: number): void {
  const { places, published } = board;
  const [{ result }] = places;
  const relative = places.length > 1 || published !== undefined;
  const ids = Object.keys(result.metrics);
  if (index > 0) print('');
  printFacts([
    ['Task', result.task.name],
    ['Reference', `${result.data.name}: ${result.data.description}`],
    ['Read as', readAs(result.details)],
    ['Signature', result.signature],
  ]);
  print('');
  const [first, ...others] = ids.map((id) => result.metrics[id].name);
  printTable([
    ['System', first, '95% interval', ...others, 'Format failures', ...(relative ? ['RPS'] : [])],
    ...places.map(({ result: { system, metrics, details }, metric, rps }) => [
      system.name,
      twoDecimals(metric.value, metric.unit),
      intervalOf(metric),
      ...ids.slice(1).map((id) => twoDecimals(metrics[id]?.value, metrics[id]?.unit)),
      formatCount(failureCount(details)),
      ...(relative ? [twoDecimals(rps)] : []),
    ]),
  ]);
  if (relative) print(basisOf(board));
  const grid = normalizerGrid(board);
  if (!grid) return;
  print('');
  printGrid(grid);
  print(grid.finding);
}

function printTrack(track: Track, results: ScoringResult[], basis: Basis): void {
  const standings = trackStandings(track, results, basis);
  print(
    `${track.name}. Each cell is score → RPS, against the ${basis === 'pool' ? 'best of these systems' : 'published best'}.`,
    '',
  );
  printGrid(trackGrid(track, standings));
  for (const { system, missing } of standings)
    if (missing.length > 0) print(`${system} lacks: ${missing.map(({ id }) => id).join(', ')}`);
}
