import { existsSync, readdirSync, rmSync, symlinkSync, truncateSync, appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../../testing/files.ts';
import { range } from '../base/collections.ts';
import { Interruption } from '../base/errors.ts';
import { readText, type FileSet } from '../base/files.ts';
import { openFile, openPath } from './files.ts';

const paths = (set: FileSet) => set.files.map((file) => file.path);

it('lists a tree in order, without version control', async () => {
  const folder = tempFolder({ 'data/b/2.wav': '22', 'data/b.txt': '', 'data/a': '1', 'data/.git/HEAD': '' });
  const set = await openPath(join(folder, 'data/'));
  expect(set.name).toBe('data');
  expect(set.chosen).toBeUndefined();
  expect(set.files.map(({ path, size }) => [path, size])).toEqual([
    ['a', 1],
    ['b.txt', 0],
    ['b/2.wav', 2],
  ]);
});

it('follows links to files and folders, but not in circles or upwards', async () => {
  const folder = tempFolder({ 'blobs/1f': 'weights', 'snapshot/sub/x': '', 'other/y': '' });
  symlinkSync('../blobs/1f', join(folder, 'snapshot/model.bin'));
  symlinkSync('../other', join(folder, 'snapshot/more'));
  symlinkSync('../snapshot', join(folder, 'other/back'));
  symlinkSync('../..', join(folder, 'snapshot/sub/up'));
  const set = await openPath(join(folder, 'snapshot'));
  expect(paths(set)).toEqual(['model.bin', 'more/y', 'sub/x']);
  expect(await readText(set.files[0])).toBe('weights');
});

it('names a snapshot in the Hugging Face cache after its model', async () => {
  const snapshot = `models--owner--my-model/snapshots/${'0'.repeat(40)}`;
  const folder = tempFolder({ [`${snapshot}/config.json`]: '' });
  expect((await openPath(join(folder, snapshot))).name).toBe('owner/my-model');
});

it('lists a broken link, which then fails by name', async () => {
  const folder = tempFolder();
  symlinkSync('gone', join(folder, 'clip.wav'));
  const [file] = (await openPath(folder)).files;
  await expect(file.read()).rejects.toThrow(/clip\.wav: there is no such file/);
});

it('gives a named file its siblings, and finds deeper files on request', async () => {
  const folder = tempFolder({ 'table.csv': '', 'notes.txt': '', 'audio/a.wav': 'sound' });
  const set = await openPath(join(folder, 'table.csv'));
  expect([set.name, set.chosen, paths(set)]).toEqual(['table.csv', 'table.csv', ['notes.txt', 'table.csv']]);
  for (const path of ['audio/a.wav', 'audio\\a.wav', join(folder, 'audio/a.wav')]) {
    expect(await set.locate!(path)).toMatchObject({ path: 'audio/a.wav', size: 5 });
  }
  expect(await set.locate!('audio')).toBeUndefined();
  expect(await set.locate!('table.csv/x')).toBeUndefined();
});

it('reads slices, clamped to the size, and beyond 4 GB', async () => {
  const path = join(tempFolder({ sparse: '' }), 'sparse');
  truncateSync(path, 2 ** 32);
  appendFileSync(path, 'end');
  const file = openFile(path);
  expect([...(await file.read(2 ** 32 - 1, 2 ** 33))]).toEqual([0, 101, 110, 100]);
  expect(await file.read(2 ** 33)).toHaveLength(0);
});

it('names a file that is missing, shrinks or vanishes', async () => {
  const path = join(tempFolder({ 'a.wav': '1234' }), 'a.wav');
  await expect(openPath(`${path}x`)).rejects.toThrow(/a\.wavx: there is no such file/);
  const file = openFile(path);
  truncateSync(path, 2);
  await expect(file.read()).rejects.toThrow(/a\.wav: it changed while it was in use/);
  rmSync(path);
  await expect(file.read()).rejects.toThrow(/a\.wav: there is no such file/);
  await expect(file.read()).rejects.toThrow(Interruption);
});

it.runIf(existsSync('/proc/self/fd'))('holds no descriptors, however many reads are under way', async () => {
  const file = openFile(join(tempFolder({ a: 'x' }), 'a'));
  const before = readdirSync('/proc/self/fd').length;
  const reads = range(5000).map(() => file.read());
  expect(readdirSync('/proc/self/fd').length).toBeLessThanOrEqual(before);
  expect(await Promise.all(reads)).toHaveLength(5000);
});
