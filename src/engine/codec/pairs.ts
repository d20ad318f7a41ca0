/** Finds each original's counterpart in other folders. */
import { isAudioPath } from '../../audio/formats.ts';
import { groupBy } from '../../base/collections.ts';
import { fileError } from '../../base/errors.ts';
import { extensionOf, type FileSet, type InputFile } from '../../base/files.ts';
import { listSome } from '../../base/format.ts';
import { isHidden } from '../../datasets/reader.ts';
import type { Mention } from './remarks.ts';

const LOSSY = /^(mp3|og[ga]|opus|web[ma]|m4[ab]|mp4)$/;
/** Of codecs that cannot be decoded here. Beside the audio, they give its bit rate. */
const BITSTREAM = /^(ecdc|dac|lyra|c2|amr|awb|aac|spx|bit|bin)$/;

export interface Recording {
  audio: InputFile;
  /** The size of its compressed form, if that is at hand. */
  compressedBytes?: number;
}

export interface Pair {
  original: InputFile;
  /** One for each system. */
  copies: Recording[];
}

/** By path without the extension. Decoded audio is preferred to the compressed file beside it. */
function recordingsIn({ name, files }: FileSet): Map<string, Recording> {
  const known = files.filter(
    ({ path }) => !isHidden(path) && (isAudioPath(path) || BITSTREAM.test(extensionOf(path))),
  );
  const recordings = new Map<string, Recording>();
  for (const [key, forms] of groupBy(known, ({ path }) =>
    path.replace(/(\.(wav|flac))?\.\w+$/i, '').normalize(),
  )) {
    const sounds = forms.filter(({ path }) => isAudioPath(path));
    const plain = sounds.filter(({ path }) => !LOSSY.test(extensionOf(path)));
    const [audio, rival] = plain.length > 0 ? plain : sounds;
    if (rival) throw fileError(name, `${audio.path} and ${rival.path} have one name. Keep one of them.`);
    if (audio)
      recordings.set(key, { audio, compressedBytes: forms.find((form) => !plain.includes(form))?.size });
  }
  if (recordings.size === 0) throw fileError(name, 'it holds no audio files.');
  return recordings;
}

const tailOf = (key: string, depth: number) => key.split('/').slice(-depth).join('/');

/** The fewest parts from the end of a path that tell the files of each side apart. */
function depthFor(...sides: Map<string, Recording>[]): number {
  for (let depth = 1; ; depth++) {
    if (
      sides.every((side) => new Set(Array.from(side.keys(), (key) => tailOf(key, depth))).size === side.size)
    )
      return depth;
  }
}

/** A file that any system lacks is left out for all, so that they are scored on the same audio. */
export function pairFolders(
  original: FileSet,
  systems: readonly FileSet[],
): { pairs: Pair[]; mentions: Mention[] } {
  const originals = recordingsIn(original);
  const mentions: Mention[] = [];
  const columns = systems.map((set, system) => {
    const own = recordingsIn(set);
    if (original.chosen !== undefined && set.chosen !== undefined) return [...own.values()];
    const depth = depthFor(originals, own);
    const left = new Map(Array.from(own, ([key, copy]) => [tailOf(key, depth), copy]));
    const found = Array.from(originals, ([key, { audio }]) => {
      const copy = left.get(tailOf(key, depth));
      left.delete(tailOf(key, depth));
      if (!copy)
        mentions.push({ cause: `Left out, as missing from ${set.name}`, file: audio.path, leftOut: true });
      return copy;
    });
    const extra = Array.from(left.values(), ({ audio }) => audio.path);
    if (extra.length === own.size) {
      const wanted = Array.from(originals.values(), ({ audio }) => audio.path);
      throw fileError(
        set.name,
        `none of its files (${listSome(extra, 2)}) is named as one in ${original.name} (${listSome(wanted, 2)}).`,
      );
    }
    for (const file of extra)
      mentions.push({ cause: `Not scored, as missing from ${original.name}`, file, system });
    return found;
  });
  const pairs = [...originals.values()]
    .map(({ audio }, row) => ({ original: audio, copies: columns.flatMap((column) => column[row] ?? []) }))
    .filter(({ copies }) => copies.length === systems.length);
  if (pairs.length === 0) throw fileError(original.name, 'none of its files is in every other folder.');
  return { pairs, mentions };
}
