import { Option, type Command } from 'commander';
import type { Job } from '../../base/job.ts';
import { EXPORT_FORMS, TASK_TYPES } from '../../datasets/instructions/kinds.ts';
import { OUT_OF_OPTION } from '../../engine/instructions/rows.ts';
import { OUTCOMES } from '../../engine/instructions/details.ts';
import { TASK_METRIC_IDS } from '../../tasks/dynamic/metrics.ts';
import { NORMALISERS } from '../../text/normalisers/registry.ts';
import { commandGroup, listOf, number, path } from '../options.ts';
import { withSystemOptions } from '../system-flags.ts';

const TASKS = 'Parquet files, exported folders, official names or Hub dataset ids';

export function instructCommands(program: Command, job: Job): void {
  const command = commandGroup(program, 'instruct', 'evaluate instruction models on Dynamic-SUPERB');
  const running = () => import('../instruct/run.ts');
  const tasks = () => import('../instruct/tasks.ts');
  const making = () => import('../instruct/make.ts');
  const results = () => import('../instruct/results.ts');

  const run = command('run', 'put tasks to a system, or score its predictions')
    .argument('<task...>', TASKS)
    .option('--predictions <path...>', 'official prediction files or their folder, in place of --system')
    .option('--name <name>', 'what to call the system that made the predictions')
    .addOption(new Option('--metric <m>', 'for every task (default: its own)').choices(TASK_METRIC_IDS))
    .addOption(new Option('--normalizer <n>', 'for sequence metrics').choices(Object.keys(NORMALISERS)))
    .option('--rows <n>', 'run a seeded sample of each task', number)
    .option(
      '--seen <task,...>',
      'tasks that the system was trained on; "official" is Phase 1\'s split',
      listOf(String),
    )
    .option('--seen-instructions <file>', 'instructions that it was trained on, one to a line', path)
    .option('--download', 'fetch the Hub tasks that are not here yet')
    .option('--out <dir>', 'where results and the official files go', path);
  withSystemOptions(run, 'system', 'judge').action(async (names, flags) =>
    (await running()).runCommand(names, flags, job),
  );

  command('list [words...]', 'list the official tasks, and those that are downloaded')
    .addOption(new Option('--phase <n>', 'only one phase').choices(['1', '2']))
    .action(async (words, flags) => (await tasks()).listCommand(words, flags));
  command('download <task...>', 'fetch tasks from the Hub, and keep them for offline use')
    .option('--size', 'only say how large they are')
    .action(async (names, flags) => (await tasks()).downloadCommand(names, flags, job));
  command('delete <task>', 'delete a downloaded task').action(async (name, flags) =>
    (await tasks()).deleteCommand(name, flags),
  );

  command('make', 'turn labelled audio into a task, in the official form')
    .requiredOption('--data <path>', 'a dataset, as for run', path)
    .requiredOption('--out <dir>', "where the task's folder goes", path)
    .option('--label <column>', 'the column to ask for')
    .option('--name <name>', 'of the form Task_Dataset')
    .option('--description <text>', 'for instance.json and the README')
    .option('--subject <words>', 'what the drafted instructions ask for, such as "spoken digit"')
    .option('--instructions <file>', 'your own, one to a line; {options} stands for the classes', path)
    .addOption(new Option('--type <t>', 'default: by the labels').choices(TASK_TYPES))
    .option('--rows <n>', 'the most rows, drawn with a fixed seed (default: 10000)', number)
    .option('--all-splits', 'use more than the test split')
    .addOption(new Option('--form <f>', 'what to write').choices(EXPORT_FORMS).default('parquet'))
    .action(async (flags) => (await making()).makeCommand(flags, job));
  command('check', "check tasks by the official checker's rules")
    .argument('<task...>', TASKS)
    .action(async (names, flags) => (await making()).checkCommand(names, flags, job));

  command('leaderboard [file]', "import the official leaderboard's data.csv, or show the one that is kept")
    .option('--forget', 'delete the one that is kept')
    .action(async (file, flags) => (await results()).leaderboardCommand(file, flags));
  command('standings', "averages and relative scores of every system's kept results").action(async (flags) =>
    (await results()).standingsCommand(flags),
  );
  command('replies <result>', 'the replies and verdicts in a result.json, or under a result id')
    .addOption(
      new Option('--outcome <o>', 'only such rows').choices([...Object.keys(OUTCOMES), OUT_OF_OPTION]),
    )
    .option('--find <text>', 'only rows with this in their id, label, reply or instruction')
    .action(async (result, flags) => (await results()).repliesCommand(result, flags));
}
