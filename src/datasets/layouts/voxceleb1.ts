/** VoxCeleb1 (Nagrani et al., 2017): `wav/<speaker>/<video>/<n>.wav`, with its split file, its trials or both. */
import { fileError } from '../../base/errors.ts';
import { baseName, type InputFile } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import { Listing } from '../listing.ts';
import { SPLITS } from '../manifest.ts';
import type { Draft, Reader } from '../reader.ts';
import { readList } from '../tables/text.ts';
import { trialLists } from '../trials.ts';

const SPLIT_FILES = ['veri_test_class.txt', 'iden_split.txt'];
const UTTERANCE = /(?:^|\/)((id1\d{4})\/[^/]+\/\d+)\.\w+$/i;
const LINE = /^([123])[\s,;]+(\S+)$/;

export const voxCeleb1: Reader = {
  layout: 'voxceleb1',
  async read({ files, audio }) {
    const texts = files.filter(({ path }) => /\.txt$/i.test(path));
    const [list] = SPLIT_FILES.flatMap((name) =>
      texts.filter(({ path }) => baseName(path).toLowerCase() === name),
    );
    const utterances = new Map<string, InputFile>();
    for (const file of audio) {
      const key = UTTERANCE.exec(file.path)?.[1];
      if (key !== undefined && !utterances.has(key)) utterances.set(key, file);
    }
    if (list) return readSplit(list, utterances);
    const [trials] = audio.length === 0 ? trialLists(texts).filter(({ path }) => /veri|vox/i.test(path)) : [];
    if (trials) throw withoutAudio(trials);
    if (utterances.size <= audio.length / 2) return undefined;
    return {
      description: 'VoxCeleb1, labelled by speaker, without its identification split.',
      clips: Array.from(utterances, ([key, file]) => ({
        id: file.path,
        audio: file,
        labels: speakerOf(key),
      })),
      notes: [
        `For the official split of speaker identification, put ${SPLIT_FILES.join(' or ')} in the folder.`,
      ],
    };
  },
};

async function readSplit(list: InputFile, utterances: Map<string, InputFile>): Promise<Draft> {
  if (utterances.size === 0) throw withoutAudio(list);
  const listing = new Listing();
  let otherLines = 0;
  (await readList(list)).split(/\r\n?|\n/).forEach((text, index) => {
    const where = `${list.path}, line ${index + 1}`;
    const line = text.trim().replaceAll('\\', '/');
    const [, split, path] = LINE.exec(line) ?? [];
    const key = UTTERANCE.exec(path ?? '')?.[1];
    if (key !== undefined) {
      const file = utterances.get(key);
      if (file) listing.add(where, file, { split: SPLITS[Number(split) - 1], labels: speakerOf(key) });
      else listing.reject(where, path, 'was not found.');
    } else if (split || line.includes('/')) {
      throw fileError(
        where,
        'a line must be 1 (train), 2 (dev) or 3 (test), then a path like id10001/video/00001.wav.',
      );
    } else if (line) otherLines++;
  });
  const listed = listing.finish();
  if (listed.clips.length + listed.badClips.length === 0) throw fileError(list.path, 'it lists no clips.');
  if (otherLines > 0)
    listed.notes.push(`Left out: ${plural(otherLines, 'line')} of ${list.path} with no clip.`);
  return { ...listed, description: `VoxCeleb1, labelled by speaker and split by ${list.path}.` };
}

function withoutAudio(list: InputFile): Error {
  return fileError(
    list.path,
    'its audio is not here. Use the folder that holds both this file and the "wav" folders.',
  );
}

function speakerOf(key: string): Map<string, string> {
  return new Map([['speaker', key.slice(0, key.indexOf('/'))]]);
}
