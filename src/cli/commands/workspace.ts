import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Job } from '../../base/job.ts';
import { GROUPINGS } from '../../engine/workspace/groups.ts';
import { ALL_KINDS, KINDS, type Kind } from '../../engine/workspace/kinds.ts';
import { asDefault, commandGroup, listOf, path } from '../options.ts';

function kind(text: string): Kind {
  const known = ALL_KINDS.find((one) => one === text);
  if (!known) throw new InvalidArgumentError(`The kinds are ${ALL_KINDS.join(', ')}.`);
  return known;
}

export function workspaceCommands(program: Command, job: Job): void {
  const command = commandGroup(program, 'workspace', 'measure, clear, export and import the cache');
  const code = () => import('../workspace.ts');
  const caches = ALL_KINDS.filter((one) => KINDS[one].isCache);

  asDefault(command('usage', 'say what is stored, and its size (the default)', true))
    .addOption(new Option('--by <what>', 'how to group it').choices(GROUPINGS).default('model'))
    .action(async (flags) => (await code()).usage(flags));
  command('clear', 'delete caches; anything else only if its kind is named')
    .option('--kind <k,...>', `of ${ALL_KINDS.join(', ')} (default: ${caches.join(',')})`, listOf(kind))
    .option('--model <name>', 'only of this model, as usage names it')
    .option('--dataset <name>', 'only of this dataset, as usage names it')
    .option('--dry-run', 'only list what would be deleted')
    .action(async (flags) => (await code()).clear({ kind: caches, ...flags }, job));
  command('export', 'write all results, heads and stress tests as one zip, which the app imports too')
    .argument('<zip>', 'the file to write', path)
    .option('--caches', 'add features, search indexes and replies')
    .option('--downloads', 'add downloaded models and instruction tasks')
    .option('--force', 'replace the file if it exists')
    .action(async (zip, flags) => (await code()).exportTo(zip, flags, job));
  command('import', 'add a workspace to the cache; nothing is replaced')
    .argument('<zip>', 'a workspace, or the folder that it was unpacked to', path)
    .action(async (zip, flags) => (await code()).importFrom(zip, flags, job));
}
