/** From the user's flags to the options of sbatch. */
import { InvalidArgumentError } from 'commander';

export type StepKind = 'extract' | 'train' | 'compare';

export interface SlurmFlags {
  shards?: number;
  atOnce?: number;
  partition?: string;
  time?: string;
  mem?: string;
  cpus?: number;
  gpus?: string;
  sbatch?: string[];
  sbatchExtract?: string[];
  sbatchTrain?: string[];
}

const OURS = 'submit sets this itself.';
const LOGS = 'Logs go to the folder slurm in --out.';
const REFUSED = new Map([
  ['array', 'Use --shards and --at-once.'],
  ['job-name', 'submit finds its jobs again by their names.'],
  ['output', LOGS],
  ['error', LOGS],
  ['clusters', 'Set SLURM_CLUSTERS to one cluster, so that squeue and scancel ask it too.'],
  ['test-only', 'Use --dry-run.'],
  ...['chdir', 'wrap', 'wait', 'quiet', 'parsable'].map((name): [string, string] => [name, OURS]),
]);

/** One word, so that nothing can pass for the script or take the next option as its value. */
export function sbatchOption(text: string, earlier: string[] = []): string[] {
  const [, name] = /^--([a-z][a-z-]*)(?:=.*)?$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write a long option of sbatch, as --name or --name=value.');
  if (REFUSED.has(name)) throw new InvalidArgumentError(`It cannot be passed on. ${REFUSED.get(name)}`);
  return [...earlier, text];
}

/** Of options that repeat, sbatch takes the last. `dependency` is joined to any of the user's. */
export function optionsFor(kind: StepKind, flags: SlurmFlags, dependency?: string): string[] {
  const { partition, time, mem, cpus, gpus, sbatch = [] } = flags;
  const named = { partition, time, mem, 'cpus-per-task': cpus, gpus: kind === 'compare' ? undefined : gpus };
  const options = [
    '--nodes=1',
    '--ntasks=1',
    '--open-mode=append',
    ...Object.entries(named).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`)),
    ...sbatch,
    ...({ extract: flags.sbatchExtract, train: flags.sbatchTrain, compare: [] }[kind] ?? []),
  ];
  if (!dependency) return options;
  const theirs = options.findLast((option) => option.startsWith('--dependency='));
  return [...options, theirs ? `${theirs},${dependency}` : `--dependency=${dependency}`];
}
