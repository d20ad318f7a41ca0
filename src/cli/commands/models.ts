import type { Command } from 'commander';
import type { Job } from '../../base/job.ts';
import { asDefault, cacheOption } from '../options.ts';

export function modelsCommands(program: Command, job: Job): void {
  const models = program.command('models').description('list, download and delete pretrained models');
  const libraryCommand = (usage: string, about: string, isDefault = false) =>
    models
      .command(usage, { isDefault })
      .description(about)
      .addOption(cacheOption())
      .option('--json', 'print JSON');
  asDefault(libraryCommand('list', 'list downloaded models and well-known names (the default)', true)).action(
    async (flags) => (await import('../models.ts')).listModels(flags),
  );
  libraryCommand('download <model>', 'download a model, by well-known name or Hugging Face id').action(
    async (model, flags) => (await import('../models.ts')).downloadModel(model, flags, job),
  );
  libraryCommand('delete <model>', 'delete a downloaded model').action(async (model, flags) =>
    (await import('../models.ts')).deleteModel(model, flags),
  );
}
