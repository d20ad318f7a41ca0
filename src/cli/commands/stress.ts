import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Job } from '../../base/job.ts';
import { commandGroup, listOf, number, path } from '../options.ts';
import { runtimeOption } from '../recipe-options.ts';
import { withSystemOptions } from '../system-flags.ts';

const DATA = 'a transcribed or labelled dataset, or an instruction task';
const OUT = 'where the curves go, as JSON, CSV, SVG and HTML';

function levels(text: string, earlier?: number[]): number[] {
  return text === 'none' ? [] : listOf(number)(text, earlier);
}

function sample(text: string): number | 'all' {
  if (text === 'all' || /^\d+$/.test(text)) return text === 'all' ? text : Number(text);
  throw new InvalidArgumentError('It is a whole number, or "all".');
}

function withConditions(command: Command): Command {
  return command
    .option('--snr <dB,...>', 'noise at these SNRs, or none (default: 20,10,5,0,-5)', levels)
    .option('--noise <noise>', 'pink, white, or a recording or folder of recordings (default: pink)', path)
    .option('--rt60 <seconds,...>', 'reverberation times, or none (default: 0.3,0.6,1.2)', levels)
    .option('--no-telephone', 'leave out the telephone band')
    .option(
      '--overlap <dB,...>',
      'a second speaker this far below the first, or none (default: 10,5,0)',
      levels,
    )
    .option('--overlap-percent <n>', 'how much of a clip the second speaker covers (default: 100)', number)
    .option('--sample <n>', 'the size of a seeded sample of the test set, or all (default: 200)', sample)
    .option('--seed <n>', 'for the sample and the conditions (default: 0)', number)
    .option('--dry-run', 'only show the cost');
}

function withQuestions(command: Command): Command {
  return withConditions(command)
    .argument('<data>', DATA, path)
    .option('--label <column>', 'the column to ask for (default: the transcription, if there is one)')
    .option('--instruction <text>', 'what to ask of each clip; {options} stands for the classes')
    .option('--metric <m>', 'default: by the labels')
    .option('--normalizer <n>', 'default: by the language');
}

export function stressCommands(program: Command, job: Job): void {
  const command = commandGroup(
    program,
    'stress',
    'follow a score through noise, reverberation, the telephone band and a second speaker',
  );
  const out = () => new Option('--out <dir>', OUT).argParser(path);
  const running = () => import('../stress/run.ts');
  const curves = () => import('../stress/curves.ts');

  withConditions(command('head', 'stress trained heads (the default)', true))
    .argument('<result...>', 'result.json files, or their folders')
    .option('--data <path>', 'where the dataset is now', path)
    .option('--upstream <u>', 'where the model is now; by default it is found by its hash')
    .addOption(runtimeOption().default('auto'))
    .addOption(out())
    .action(async (results, flags) => (await running()).stressHeads(results, flags, job));
  withSystemOptions(withQuestions(command('system', 'stress a system')), 'system', 'judge')
    .addOption(out())
    .action(async (data, flags) => (await running()).stressSystem(data, flags, job));
  withQuestions(command('export', 'write the degraded audio, for a system that runs elsewhere'))
    .requiredOption('--out <dir>', 'a new or empty folder', path)
    .action(async (data, flags) => (await running()).exportCommand(data, flags, job));
  withSystemOptions(command('score', 'draw the curve of predictions for exported audio'), 'judge')
    .argument('<export>', 'the exported folder, or its stress-test.json', path)
    .argument('<predictions...>', 'files named for their conditions, such as noise_10db.txt, or their folder')
    .option('--name <name>', 'what to call the system (default: the predictions’ folder)')
    .addOption(out())
    .action(async (exported, paths, flags) => (await running()).scoreCommand(exported, paths, flags, job));

  command('list', 'list the curves that are kept').action(async (flags) =>
    (await curves()).listCommand(flags),
  );
  command('show', 'put curves on one chart')
    .argument('<curve...>', 'ids, or curves.json files')
    .addOption(out())
    .action(async (names, flags) => (await curves()).showCommand(names, flags));
  command('delete <id>', 'delete a kept curve').action(async (id, flags) =>
    (await curves()).deleteCommand(id, flags),
  );
}
