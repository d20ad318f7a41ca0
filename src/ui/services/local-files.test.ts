import { expect, test } from 'vitest';
import { range } from '../../base/collections.ts';
import { Interruption } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { LocalFiles, MOST_HELD_FILES } from './local-files.ts';

type Tree = { [name: string]: Tree | File };

/** Like a browser's, it only names a place. */
function handleOf(name: string, find: () => Tree | File | undefined): any {
  const found = () => find() ?? Promise.reject(new DOMException('', 'NotFoundError'));
  const child = async (below: string) => {
    const findBelow = () => (find() as Tree | undefined)?.[below];
    return findBelow() ? handleOf(below, findBelow) : Promise.reject(new DOMException('', 'NotFoundError'));
  };
  return {
    name,
    kind: find() instanceof File ? 'file' : 'directory',
    getFile: async () => found(),
    getFileHandle: child,
    getDirectoryHandle: child,
    values: () => Object.keys(find()!).map(child),
  };
}

test('past so many files a listing holds none, and still reads only what was dropped', async () => {
  const fileOf = (text: string, lastModified = 1) => new File([text], 'clip', { lastModified });
  const many = Object.fromEntries(range(MOST_HELD_FILES).map((at) => [`${at}.wav`, fileOf(`clip ${at}`)]));
  const late: Tree = { 'last.wav': fileOf('the last') };
  const tree: Tree = { deep: { late }, ...many };
  const item = { key: 'key', name: 'corpus', folder: true, handle: handleOf('corpus', () => tree) };
  const [{ files }] = await new LocalFiles().list([item], async () => undefined, {});
  const last = files.at(-1)!;
  expect([files.length, last.path, last.size]).toEqual([MOST_HELD_FILES + 1, 'corpus/deep/late/last.wav', 8]);

  const { deep } = tree;
  delete tree.deep;
  await expect(last.read()).rejects.toThrow(Interruption);
  tree.deep = deep;
  expect(await readText(last)).toBe('the last');
  expect(new TextDecoder().decode(await last.read(4, 6))).toBe('la');
  for (const changed of [fileOf('the lost', 2), fileOf('the longer')]) {
    late['last.wav'] = changed;
    await expect(last.read()).rejects.toThrow(/last\.wav: it was changed/);
  }
});
