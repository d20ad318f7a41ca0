/** What the readers of corpora in many languages share. */
import { groupBy } from '../../base/collections.ts';
import { fileError } from '../../base/errors.ts';
import { baseName, type InputFile } from '../../base/files.ts';
import { listSome, plural } from '../../base/format.ts';
import { stemOf } from '../lines.ts';
import type { DraftClip, Source } from '../reader.ts';

/** Those that have a value. */
export function labelsOf(values: Record<string, string | undefined>): Map<string, string> {
  const labels = new Map<string, string>();
  for (const [column, value] of Object.entries(values)) if (value) labels.set(column, value);
  return labels;
}

/** The names of a file's folders, nearest first. The folder that was dropped comes last. */
export function foldersAbove(source: Source, path: string): string[] {
  return [...path.split('/').slice(0, -1).reverse(), ...(source.chosen ? [] : [source.name])];
}

/** The files that may be read as lists: with a file named, that one alone. */
export function listsNamed(source: Source, name: RegExp): InputFile[] {
  return source.files.filter(({ path }) => name.test(baseName(path)) && (source.chosen ?? path) === path);
}

/** Windows does not allow the colons of VoxPopuli's names. */
const keyOf = (name: string) => stemOf(name.replaceAll('\\', '/')).toLowerCase().replaceAll(':', '_');

/** Finds audio by its name, anywhere below a folder, since archives are unpacked in many ways. */
export function audioBelow({ audio }: Source): (folder: string, name: string) => InputFile | undefined {
  const named = groupBy(audio, ({ path }) => keyOf(path));
  return (folder, name) =>
    named.get(keyOf(name))?.find(({ path }) => folder === '' || path.startsWith(`${folder}/`));
}

/** For a corpus none of whose audio was found. */
export function refusePacked({ files }: Source, corpus: string): void {
  const archive = files.find(({ path }) => /\.(zip|tar|tgz|tar\.gz)$/i.test(path));
  if (archive)
    throw fileError(
      archive.path,
      `the audio of ${corpus} is still packed. Unpack each archive where it lies.`,
    );
}

/** "FLEURS in 2 languages: de_de, fr_fr." */
export function describe(corpus: string, clips: readonly DraftClip[]): string {
  const languages = [...new Set(clips.flatMap(({ labels }) => labels.get('language') ?? []))].sort();
  if (languages.length === 0) return `${corpus}, in a language that no folder's name gives.`;
  return `${corpus} in ${plural(languages.length, 'language')}: ${listSome(languages, 8)}.`;
}
