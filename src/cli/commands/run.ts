import type { Command } from 'commander';
import type { Job } from '../../base/job.ts';
import { listOf, number, path, UPSTREAM } from '../options.ts';
import { TASK_IDS, withRecipeOptions, withRunOptions } from '../recipe-options.ts';

export function runCommands(program: Command, job: Job): void {
  withRecipeOptions(
    withRunOptions(
      program
        .command('run')
        .description('evaluate an upstream on a dataset; writes the result, a report and the predictions'),
    )
      .option('--out <dir>', 'where to write; by default a folder for this run under ./results', path)
      .option('--json', 'print the result as JSON'),
  ).action(async (recipe, flags) => (await import('../run.ts')).run(recipe, flags, job));

  withRecipeOptions(
    program
      .command('suite')
      .description('evaluate several upstreams on several tasks; writes the standings and predict.zip')
      .requiredOption('--upstream <u...>', UPSTREAM)
      .requiredOption(
        '--data <task=path...>',
        `each task's data, such as pr,asr=LibriSpeech. The tasks: ${TASK_IDS}`,
      )
      .option(
        '--seeds <n,...>',
        'run everything under each of these seeds, for a mean and its spread',
        listOf(number),
      )
      .requiredOption('--out <dir>', 'where to write; what is finished there is not run again', path)
      .option('--json', 'print the standings as JSON'),
  ).action(async (flags) => (await import('../suite.ts')).suite(flags, job));
}
