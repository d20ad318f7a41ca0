/** Output audio, as files. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encodeWav } from '../audio/encode-wav.ts';
import { withinFullScale, type Wave } from '../audio/stress/mix.ts';
import { defined } from '../base/collections.ts';
import { fileError, InputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import type { Result } from '../engine/result.ts';
import { outputNames } from '../engine/sounds/conclude.ts';
import { hasOutputs, outputFiles } from '../engine/sounds/outputs.ts';
import type { Store } from '../store/store.ts';
import { checkFolderWritable, writeOutput } from './output.ts';
import { say } from './terminal.ts';

/** Of the test set, in `audio/output` and `audio/reference`. */
export async function writeOutputAudio(folder: string, result: Result, store: Store): Promise<void> {
  if (result.details.kind !== 'sounds' || !(await hasOutputs(store, result.id))) return;
  for await (const { path, content } of outputFiles(store, result, {}))
    await writeOutput(join(folder, 'audio', path), content);
  say(`Output audio: ${join(folder, 'audio', 'output')}`);
}

/** Checks `--out` now. What it gives writes the outputs for one of the `inputs`, and gives their paths. */
export function soundWriter(
  { details, task }: Result,
  out: string | undefined,
  inputs: readonly InputFile[],
) {
  if (details.kind === 'sounds' && out === undefined)
    throw new InputError(`${task.name} gives sound. Name a folder for it with --out.`);
  if (out !== undefined) {
    if (details.kind !== 'sounds') throw new InputError(`--out: ${task.id} gives no sound to write.`);
    checkFolderWritable(out);
    const folders = new Set(inputs.map(({ path }) => dirname(path)));
    if (existsSync(out) && [...folders].some((folder) => realpathSync(folder) === realpathSync(out)))
      throw fileError(out, 'the inputs are in this folder, and could be written over. Choose another --out.');
  }
  const namesOf = outputNames(inputs.map(({ path }) => path.replaceAll('\\', '/')));
  return async (input: number, sounds: Wave[]): Promise<string[]> => {
    const paths = namesOf(input, sounds.length).map((name) => join(defined(out), name));
    for (const [at, path] of paths.entries()) await writeOutput(path, encodeWav(withinFullScale(sounds[at])));
    return paths;
  };
}
