import { sum } from '../base/collections.ts';
import { formatDuration, plural } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import type { Plan } from '../engine/plan.ts';
import { cellName, type Cell } from '../engine/recipes/file.ts';
import { checkInStages } from '../engine/recipes/stages.ts';
import { blaming, checkAgainstFiles, checkBySmoke, orFaults } from '../engine/recipes/validate.ts';
import { Workbench, type RunRequest } from '../engine/workbench.ts';
import { FURTHER_INPUTS } from '../tasks/task.ts';
import type { Upstream } from '../upstreams/upstream.ts';
import { openData, type Data } from './evaluate.ts';
import { stamped } from './files.ts';
import { nodePlatform } from './platform.ts';
import { checkRecipeFile, invalidRecipe } from './recipe-file.ts';
import { print, printJson, printTable, say } from './terminal.ts';
import { loadUpstream } from './upstream.ts';

export interface RecipeFile {
  path: string;
  cells: Cell[];
}

export interface Valid {
  cell: Cell;
  request: RunRequest;
  plan: Plan;
  /** Of the files that its data is read from. */
  stamps: Map<string, string>;
  smoke?: string;
}

interface Choices {
  cache: string;
  skipsSmoke?(run: Valid): boolean | Promise<boolean>;
}

/** What several runs name is opened once. */
function remembering<T>() {
  const known = new Map<string, Promise<T>>();
  return (question: unknown, open: () => Promise<T>) => {
    const key = JSON.stringify(question);
    const answer = known.get(key) ?? open();
    known.set(key, answer);
    return answer;
  };
}

function checkCells(workbench: Workbench, cells: Cell[], { cache, skipsSmoke }: Choices, job: Job) {
  const [dataOf, upstreamOf] = [remembering<[Data, Valid['stamps']]>(), remembering<Upstream>()];
  async function check(cell: Cell): Promise<Valid> {
    const { recipe } = cell;
    const { upstream, normalize, layerOutputs, tuning } = recipe;
    // The data comes first, so that a slip in it is found before a download.
    const [data, stamps] = await blaming('data', recipe, () =>
      dataOf([recipe.data, FURTHER_INPUTS.map((input) => recipe[input])], () =>
        stamped(() => openData(recipe, cache, job)),
      ),
    );
    const open = {
      upstream: () =>
        upstreamOf([upstream, normalize, layerOutputs, tuning?.method === 'random' && tuning], () =>
          loadUpstream(upstream, { ...recipe, cache }, job),
        ),
      request: async (opened: Upstream) => ({ ...data, upstream: opened, recipe }),
    };
    return { cell, stamps, ...(await checkAgainstFiles(workbench, recipe, open, job)) };
  }
  const smoking: Job = {
    signal: job.signal,
    onProgress: (progress) => job.onProgress?.({ ...progress, stage: 'Trying a few clips' }),
  };
  async function smoke(run: Valid): Promise<string | undefined> {
    if (await skipsSmoke?.(run)) return undefined;
    const outcome = await checkBySmoke(workbench, run.request, smoking);
    say(cells.length > 1 ? `${cellName(run.cell)}: ${outcome}` : outcome);
    return outcome;
  }
  return checkInStages(
    cells.map((cell) => ({ cell })),
    { check: ({ cell }) => orFaults(() => check(cell)), smoke: (run: Valid) => orFaults(() => smoke(run)) },
  );
}

export async function validateCells(
  workbench: Workbench,
  { path, cells }: RecipeFile,
  choices: Choices,
  job: Job,
): Promise<Valid[]> {
  const { runs, faults } = await checkCells(workbench, cells, choices, job);
  if (faults.length > 0) throw invalidRecipe(path, faults);
  return runs;
}

export async function validate(
  path: string,
  flags: { cache: string; static?: boolean; json?: boolean },
  job: Job,
): Promise<void> {
  const { cells, faults: own } = await checkRecipeFile(path);
  const { runs, faults } =
    flags.static || own.length > 0
      ? { runs: [], faults: own }
      : await checkCells(new Workbench(nodePlatform(flags.cache)), cells, flags, job);
  const rows = cells.map((cell) => {
    const run = runs.find((one) => one.cell === cell);
    return { name: cellName(cell), recipe: cell.recipe, seconds: run?.plan.seconds.total, smoke: run?.smoke };
  });
  if (flags.json) printJson({ valid: faults.length === 0, faults, runs: rows });
  if (faults.length > 0) throw invalidRecipe(path, faults);
  if (flags.json) return;
  if (rows.length > 1)
    printTable(rows.map(({ name, seconds }) => [name, seconds ? formatDuration(seconds) : '']));
  const count = plural(rows.length, 'run');
  print(
    flags.static
      ? `${path} passes the static checks: ${count}.`
      : `${path} is valid: ${count}. Estimated time: ${formatDuration(sum(runs.map(({ plan }) => plan.seconds.total)))}.`,
  );
}
