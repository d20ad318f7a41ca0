import { join } from 'node:path';
import { Command } from 'commander';
import { description, name, version } from '../../package.json';
import type { Job } from '../base/job.ts';
import { asDefault, port } from './options.ts';
import { plain } from './terminal.ts';

interface Group {
  /** The commands that it defines. One that is not named here works too, but starts more slowly. */
  names: string[];
  load(): Promise<(program: Command, job: Job) => void>;
}

// prettier-ignore
const GROUPS: Group[] = [
  { names: ['run', 'suite'], load: async () => (await import('./commands/run.ts')).runCommands },
  { names: ['features', 'inspect'], load: async () => (await import('./commands/upstream.ts')).upstreamCommands },
  { names: ['compare'], load: async () => (await import('./commands/compare.ts')).compareCommands },
  { names: ['predict', 'export-head', 'export-upstream', 'export-features'], load: async () => (await import('./commands/heads.ts')).headsCommands },
  { names: ['layers'], load: async () => (await import('./commands/layers.ts')).layersCommands },
  { names: ['search', 'indexes'], load: async () => (await import('./commands/search.ts')).searchCommands },
  { names: ['score'], load: async () => (await import('./commands/score.ts')).scoreCommands },
  { names: ['instruct'], load: async () => (await import('./commands/instruct.ts')).instructCommands },
  { names: ['stress'], load: async () => (await import('./commands/stress.ts')).stressCommands },
  { names: ['validate', 'draft', 'schema'], load: async () => (await import('./commands/recipes.ts')).recipesCommands },
  { names: ['extract', 'submit', 'slurm-job'], load: async () => (await import('./commands/cluster.ts')).clusterCommands },
  { names: ['codec'], load: async () => (await import('./commands/codec.ts')).codecCommands },
  { names: ['pesq'], load: async () => (await import('./commands/pesq.ts')).pesqCommands },
  { names: ['workspace'], load: async () => (await import('./commands/workspace.ts')).workspaceCommands },
  { names: ['models'], load: async () => (await import('./commands/models.ts')).modelsCommands },
];

/** Defining a command loads the registries that its help lists, so only help and mistakes define them all. */
function groupsFor(word = 'serve'): Group[] {
  if (['serve', '--version', '-V'].includes(word)) return [];
  const named = GROUPS.filter(({ names }) => names.includes(word));
  return named.length > 0 ? named : GROUPS;
}

/** `word` is the first argument. Each command's own code is loaded when it runs. */
export async function createProgram(word: string | undefined, job: Job): Promise<Command> {
  const program = new Command(name)
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.split('\n').map(plain).join('\n')) });

  asDefault(program.command('serve', { isDefault: true }))
    .description('serve the app on this machine (the default command)')
    .option('--port <n>', 'the port; 0 takes any that is free', port)
    .action(async (flags: { port?: number }) => {
      const { serve } = await import('./serve.ts');
      await serve(join(import.meta.dirname, '../app'), flags.port, job.signal);
    });

  // Flags with no command before them go to serve, which would only call them unknown.
  if (word?.startsWith('--') && !word.startsWith('--port'))
    program.commands[0].showHelpAfterError(`Put a command first, such as run. See ${name} --help.`);

  for (const define of await Promise.all(groupsFor(word).map(({ load }) => load()))) define(program, job);
  return program;
}
