import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Job } from '../../base/job.ts';
import type { ShardNumber } from '../../engine/shards/extractor.ts';
import { path } from '../options.ts';
import { withRecipeOptions, withRunOptions } from '../recipe-options.ts';
import { sbatchOption } from '../slurm/options.ts';

/** Slurm's default limit on an array. */
const MOST_SHARDS = 1000;

function count(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) < 1 || Number(text) > MOST_SHARDS)
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${MOST_SHARDS}.`);
  return Number(text);
}

/** 0 is the same shard as N, so that counting from either covers them all. */
function shard(text: string): ShardNumber {
  const [, index, of] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (!(index <= of && of >= 1 && of <= MOST_SHARDS))
    throw new InvalidArgumentError(`Write it as I/N, with I from 1 to N, and N up to ${MOST_SHARDS}.`);
  return { index: index || of, count: of };
}

export function clusterCommands(program: Command, job: Job): void {
  withRecipeOptions(
    withRunOptions(
      program
        .command('extract')
        .description('extract features into the cache ahead of training, all of them or one shard'),
    )
      .addOption(
        new Option('--shard <i/n>', 'which of n equal parts').argParser(shard).default(shard('1/1'), '1/1'),
      )
      .option('--json', 'print the counts as JSON'),
  ).action(async (recipe, flags) => (await import('../extract.ts')).extract(recipe, flags, job));

  withRecipeOptions(
    withRunOptions(
      program
        .command('submit')
        .description('send what is missing of a recipe to Slurm: extraction as an array, then the training'),
      '<recipe>',
    )
      .option('--out <dir>', 'where results and logs go; by default a folder under ./results', path)
      .option('--no-smoke', 'do not try each run on a few clips on this machine first')
      .option('--dry-run', 'say what would be done, and submit and cancel nothing')
      .option('--json', 'print the jobs as JSON'),
  )
    .optionsGroup('Slurm:')
    .option(
      '--shards <n>',
      'tasks in the array of each upstream; by default from the size of the work',
      count,
    )
    .option('--at-once <n>', 'how many tasks of an array may run at a time', count)
    .option('--partition <name>', 'as for sbatch')
    .option('--time <limit>', 'for each job, as for sbatch')
    .option('--mem <size>', 'for each job, such as 16G')
    .option('--cpus <n>', 'for each job', count)
    .option('--gpus <[type:]n>', 'for each job that extracts or trains')
    .option('--sbatch <option>', 'any other, such as --sbatch=--account=lab; may be repeated', sbatchOption)
    .option('--sbatch-extract <option>', 'the same, for extraction alone', sbatchOption)
    .option('--sbatch-train <option>', 'the same, for training alone', sbatchOption)
    .action(async (recipe, flags) => (await import('../slurm/submit.ts')).submit(recipe, flags, job));

  program
    .command('slurm-job', { hidden: true })
    .description('what the scripts of submit call')
    .argument('<order>')
    .action(async (order) => (await import('../slurm/job.ts')).runJob(order, job));
}
