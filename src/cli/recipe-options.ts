import { InvalidArgumentError, Option, type Command } from 'commander';
import { RUNTIMES, TRAINING_DEVICES } from '../engine/recipe.ts';
import { idsOfTasksReading, TASKS } from '../tasks/registry.ts';
import { PRESETS } from '../tasks/schedule.ts';
import type { FurtherInput } from '../tasks/task.ts';
import { listOf, number, UPSTREAM, withUpstreamOptions } from './options.ts';
import { withTuningOptions } from './tuning-flags.ts';

export const TASK_IDS = TASKS.map(({ id }) => id).join(', ');

const inputHelp = (input: FurtherInput, text: string) =>
  `for ${idsOfTasksReading(input).join(', ')}: ${text}`;

function namedValue(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  return { ...earlier, [name.trim()]: value };
}

export function runtimeOption(): Option {
  return new Option('--runtime <r>', 'what runs the upstream').choices(RUNTIMES);
}

/** What names a run: a file, flags, or both. */
export function withRunOptions(command: Command, argument = '[recipe]'): Command {
  return command
    .argument(argument, 'a recipe file, of one run or a grid; flags override its fields')
    .option('--upstream <u>', UPSTREAM)
    .option('--task <t>', TASK_IDS)
    .option('--data <path>', 'a corpus, a folder with a folder per class, a table or a Kaldi folder');
}

export function withRecipeOptions(command: Command): Command {
  return withUpstreamOptions(
    withTuningOptions(command)
      .option('--label <column>', 'the column to predict')
      .option('--option <name=value>', "one of the task's own options; may be repeated", namedValue)
      .addOption(new Option('--preset <p>', 'the schedule; quick by default').choices(PRESETS))
      .option('--lr <x,...>', 'the learning rates to sweep', listOf(number))
      .option('--steps <n>', 'train for exactly this many steps, with no early stopping', number)
      .option('--width <n>', "the head's width", number)
      .option('--seed <n>', 'for the split and for training', number)
      .option(
        '--share <x,...>',
        'train on these shares of the training clips, such as 0.1,0.5,1',
        listOf(number),
      )
      .option('--probe-layers', 'also score each layer alone; the default for linear heads')
      .option('--no-probe-layers', 'do not; the default for deep heads')
      .option('--lexicon <file...>', inputHelp('lexicon', 'pronunciations, in place of CMUdict'))
      .option(
        '--language-model <file>',
        inputHelp('languageModel', 'an ARPA file, plain or gzipped, to decode with'),
      )
      .option('--noise <dir>', inputHelp('noise', 'noise to add to the mixtures that are made'))
      .option(
        '--text-encoder <model>',
        inputHelp('textEncoder', 'a sentence encoder, by folder or Hugging Face id'),
      )
      .option('--skip-bad-clips', 'leave out and list unusable clips, instead of stopping')
      .option(
        '--budget-gb <n>',
        "how much of the cache a run's frames may take; the rest is computed again",
        number,
      )
      .addOption(runtimeOption())
      .addOption(
        new Option('--train-on <d>', 'where heads that take frames train').choices(TRAINING_DEVICES),
      ),
  );
}
