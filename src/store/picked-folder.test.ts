import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { directoryHandle } from '../../testing/directory-handle.ts';
import { tempFolder } from '../../testing/files.ts';
import { MemoryStore } from '../../testing/memory-store.ts';
import { storeContract } from '../../testing/store-contract.ts';
import { withFeatureFolder } from './feature-folder.ts';
import { FolderStore } from './folder.ts';
import { openPickedFolder } from './picked-folder.ts';
import { FolderClosed, StorageFull } from './store.ts';

const [one, two] = [Uint8Array.of(1), Uint8Array.of(2)];

describe('a picked folder', () => {
  storeContract(() => openPickedFolder(directoryHandle(tempFolder())));

  it('has the format of the command line', async () => {
    const folder = tempFolder();
    const [picked, own] = [await openPickedFolder(directoryHandle(folder)), new FolderStore(folder)];
    await picked.put('features', [['m/a', one]]);
    await own.put('features', [['m/b', two]]);
    for (const store of [picked, own])
      expect(await store.get('features', await store.keys('features'))).toEqual([one, two]);
  });

  it('refuses a newer format and leaves it alone', async () => {
    const folder = tempFolder({ 'superb-workbench-format': '2\n' });
    await expect(openPickedFolder(directoryHandle(folder))).rejects.toThrow('format 2, from a newer');
    expect(readdirSync(folder)).toHaveLength(1);
  });

  it('lists nothing that a full disk kept it from writing', async () => {
    const handle = directoryHandle(tempFolder({ 'superb-workbench-format': '1\n' }), (operation) => {
      if (operation === 'close') throw new DOMException('', 'QuotaExceededError');
    });
    const store = await openPickedFolder(handle);
    await expect(store.put('features', [['a', one]])).rejects.toThrow(StorageFull);
    expect(await store.keys('features')).toEqual([]);
  });

  it('says so when permission goes, and takes no entry for absent', async () => {
    let isAllowed = true;
    const store = await openPickedFolder(
      directoryHandle(tempFolder(), () => {
        if (!isAllowed) throw new DOMException('', 'NotAllowedError');
      }),
    );
    await store.put('features', [['a', one]]);
    isAllowed = false;
    await expect(store.get('features', ['a'])).rejects.toThrow(FolderClosed);
    await expect(store.keys('features')).rejects.toThrow(FolderClosed);
    await expect(store.put('features', [['b', two]])).rejects.toThrow(FolderClosed);
    await expect(store.delete('features', ['a'])).rejects.toThrow(FolderClosed);
  });

  it('survives being emptied, and says when it is gone', async () => {
    const folder = tempFolder();
    const store = await openPickedFolder(directoryHandle(folder));
    await store.put('features', [['a', one]]);
    rmSync(join(folder, 'features'), { recursive: true });
    await store.put('features', [['a', two]]);
    expect(await store.get('features', ['a'])).toEqual([two]);
    rmSync(folder, { recursive: true });
    await expect(store.put('features', [['a', one]])).rejects.toThrow('is no longer there');
  });
});

describe('a store with a feature folder', () => {
  it('puts only features there, and still finds the earlier ones', async () => {
    const [own, folder] = [new MemoryStore(), new MemoryStore()];
    await own.put('features', [['b', two]]);
    const store = withFeatureFolder(own, async () => folder);
    for (const shelf of ['features', 'results'] as const) await store.put(shelf, [['a', one]]);
    expect(await store.get('features', ['c', 'a', 'b'])).toEqual([undefined, one, two]);
    expect(await store.keys('features')).toEqual(['a', 'b']);
    expect([await own.keys('features'), await folder.keys('results')]).toEqual([['b'], []]);
  });
});
