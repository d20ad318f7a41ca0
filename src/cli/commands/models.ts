import type { Command } from 'commander';
import type { Job } from '../../base/job.ts';
import { asDefault, commandGroup } from '../options.ts';

export function modelsCommands(program: Command, job: Job): void {
  const command = commandGroup(program, 'models', 'list, download and delete pretrained models');
  asDefault(command('list', 'list downloaded models and well-known names (the default)', true)).action(
    async (flags) => (await import('../models.ts')).listModels(flags),
  );
  command('download <model>', 'download a model, by well-known name or Hugging Face id').action(
    async (model, flags) => (await import('../models.ts')).downloadModel(model, flags, job),
  );
  command('delete <model>', 'delete a downloaded model').action(async (model, flags) =>
    (await import('../models.ts')).deleteModel(model, flags),
  );
}
