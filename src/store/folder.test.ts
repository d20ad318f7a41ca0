import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { tempFolder } from '../../testing/files.ts';
import { MemoryStore } from '../../testing/memory-store.ts';
import { storeContract } from '../../testing/store-contract.ts';
import { range } from '../base/collections.ts';
import { FolderStore } from './folder.ts';
import { StorageFull } from './store.ts';

vi.mock('node:fs', { spy: true });

const everything = (folder: string) => fs.readdirSync(folder, { recursive: true, withFileTypes: true });

describe('the memory store', () => storeContract(() => new MemoryStore()));

describe('the folder store', () => {
  storeContract(() => new FolderStore(tempFolder()));

  it('reads format 1, whose layout is fixed', async () => {
    const folder = tempFolder({
      'superb-workbench-format': '1\n',
      'results/ca/a/3e/b': Uint8Array.of(0x61, 0x43, 0xbe, 0xb7, 0xe8),
    });
    expect(await new FolderStore(folder).get('results', ['a/b'])).toEqual([Uint8Array.of(0x61)]);
  });

  it('refuses a newer format and leaves it alone', () => {
    const folder = tempFolder({ 'superb-workbench-format': '2\n' });
    expect(() => new FolderStore(folder)).toThrow(/format 2, from a newer SUPERB Workbench/);
    expect(fs.readdirSync(folder)).toEqual(['superb-workbench-format']);
  });

  it.each([0, 2, 50])('takes an entry cut to %i bytes as absent', async (length) => {
    const folder = tempFolder();
    const store = new FolderStore(folder);
    await store.put('results', [['a', new Uint8Array(100).fill(5)]]);
    fs.truncateSync(join(folder, 'results/ca/a'), length);
    expect(await store.get('results', ['a'])).toEqual([undefined]);
  });

  it.each([
    ['results', true],
    ['heads', true],
    ['training', true],
    ['features', false],
  ] as const)('flushes a draft of %s before it is renamed: %s', async (shelf, flush) => {
    await new FolderStore(tempFolder()).put(shelf, [['a', Uint8Array.of(1)]]);
    expect(vi.mocked(fs.writeFileSync).mock.lastCall).toEqual([
      expect.stringContaining('drafts'),
      expect.anything(),
      { flush },
    ]);
  });

  it('spreads entries over many directories', async () => {
    const folder = tempFolder();
    await new FolderStore(folder).put(
      'features',
      range(1000).map((index) => [`model/${index}`, Uint8Array.of(1)]),
    );
    const parents = everything(folder).flatMap((entry) => (entry.isFile() ? [entry.parentPath] : []));
    expect(new Set(parents).size).toBeGreaterThan(200);
  });

  it.each(['ENOSPC', 'EDQUOT'])('keeps the old value and leaves no draft on %s', async (code) => {
    const folder = tempFolder();
    const store = new FolderStore(folder);
    await store.put('heads', [['a', Uint8Array.of(1)]]);
    vi.mocked(fs.renameSync).mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code });
    });
    await expect(store.put('heads', [['a', Uint8Array.of(2)]])).rejects.toThrow(StorageFull);
    expect(await store.get('heads', ['a'])).toEqual([Uint8Array.of(1)]);
    expect(everything(folder).filter((entry) => entry.isFile())).toHaveLength(2);
  });

  it('carries on after its folder is deleted', async () => {
    const folder = tempFolder();
    const store = new FolderStore(folder);
    fs.rmSync(folder, { recursive: true });
    await store.put('results', [['a', Uint8Array.of(1)]]);
    expect(await store.get('results', ['a'])).toEqual([Uint8Array.of(1)]);
    expect(fs.readFileSync(join(folder, 'superb-workbench-format'), 'utf8')).toBe('1\n');
  });

  it('refuses a key that would leave the folder', async () => {
    await expect(new FolderStore(tempFolder()).get('models', ['../x'])).rejects.toThrow('not a store key');
  });

  it('shows whole values while several processes write one key', async () => {
    const folder = tempFolder();
    const writer = (fill: number) => `
      const { FolderStore } = await import(${JSON.stringify(new URL('folder.ts', import.meta.url))});
      const store = new FolderStore(${JSON.stringify(folder)});
      for (let i = 0; i < 200; i++) {
        await store.put('features', [['k', new Uint8Array(50_000).fill(${fill})]]);
        if (!(await store.get('features', ['k']))[0]) process.exit(1);
      }`;
    const flags = ['--import=tsx', '--input-type=module', '--eval'];
    await Promise.all([1, 2].map((fill) => promisify(execFile)(process.execPath, [...flags, writer(fill)])));
    expect(await new FolderStore(folder).keys('features')).toEqual(['k']);
  });
});
