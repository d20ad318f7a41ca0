import { baseName, folderOf, type InputFile } from '../base/files.ts';

/** What a run writes that could pass for a table of clips, for turns or for clips. */
const OUTPUT =
  /(?:^|\/)(?:(?:predictions|trials|hits)\.csv|predictions\.rttm|audio\/(?:output|reference)\/.*)$/;

/** Tells the outputs of earlier runs, which lie in a dataset whenever the command was given from within it. */
export function ownOutputs(files: readonly InputFile[]): (path: string) => boolean {
  const foldersWith = (name: string) =>
    new Set(files.flatMap(({ path }) => (baseName(path) === name ? folderOf(path) : [])));
  const [results, recipes] = [foldersWith('result.json'), foldersWith('recipe.json')];
  return (path) => {
    const output = results.size > 0 ? OUTPUT.exec(path) : null;
    return output !== null && [results, recipes].every((folders) => folders.has(path.slice(0, output.index)));
  };
}
