/** Options and values that several commands share. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import envPaths from 'env-paths';
import { name } from '../../package.json';

export const UPSTREAM = 'fbank, mfcc, a checkpoint file or folder, a well-known name or a Hugging Face id';
const HIGHEST_PORT = 65_535;

export function withUpstreamOptions(command: Command): Command {
  return command
    .option('--normalize', 'scale each waveform to zero mean and unit variance, whatever the checkpoint says')
    .option('--no-normalize', 'do not scale waveforms, whatever the checkpoint says')
    .option('--layer-outputs <name,...>', 'the tensors of an ONNX file to use as layers', listOf(String))
    .addOption(cacheOption());
}

/** A default command is also handed mistyped commands. This is for one that takes no arguments. */
export function asDefault(command: Command): Command {
  return command.allowExcessArguments().hook('preAction', ({ args: [word], parent }) => {
    if (word === undefined) return;
    const group = parent?.parent ? ` ${parent.name()}` : '';
    command.error(`error: unknown command '${word}'. See ${name}${group} --help.`);
  });
}

/** Gives a function that adds a subcommand to a new group, with the options that all of them take. */
export function commandGroup(program: Command, groupName: string, about: string) {
  const group = program.command(groupName).description(about);
  return (usage: string, description: string, isDefault = false) =>
    group
      .command(usage, { isDefault })
      .description(description)
      .addOption(cacheOption())
      .option('--json', 'print one JSON document');
}

export function cacheOption(): Option {
  const folder = envPaths(name, { suffix: '' }).cache;
  return new Option('--cache <dir>', 'where features, unfinished work and downloads are kept')
    .env('SUPERB_WORKBENCH_CACHE')
    .argParser(path)
    .default(folder);
}

/** An unset shell variable must not stand for the current folder. */
export function path(text: string): string {
  if (text === '') throw new InvalidArgumentError('The path is empty.');
  return text;
}

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) {
    throw new InvalidArgumentError(`"${text}" is not a number.`);
  }
  return Number(text);
}

export function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > HIGHEST_PORT) {
    throw new InvalidArgumentError(`A port is a whole number up to ${HIGHEST_PORT}.`);
  }
  return Number(text);
}

/** Separated by commas. A flag that is repeated adds to its list. */
export function listOf<T>(parse: (text: string) => T) {
  return (text: string, earlier: T[] = []) => [
    ...earlier,
    ...text.split(',').map((item) => parse(item.trim())),
  ];
}
