import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { classFolders, corpusFiles, type Corpus } from '../../../testing/corpora.ts';
import { diskFile } from '../../../testing/files.ts';
import { MemoryStore } from '../../../testing/memory-store.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { request } from '../../../testing/runs.ts';
import { sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { memoryFile, type FileSet } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { readDataset } from '../../datasets/read.ts';
import { decodeJson, encodeJson } from '../../store/record.ts';
import { SHELVES, type Bytes, type Shelf, type Store } from '../../store/store.ts';
import { zipFolder } from '../../tasks/submission/zip.ts';
import { readZip } from '../../upstreams/checkpoints/zip.ts';
import { noteFeatures } from '../features/catalogue.ts';
import { loadHead } from '../heads/stored.ts';
import { loadResult, saveResult } from '../results.ts';
import { listCurves, saveCurve } from '../stress/curve.ts';
import { Workbench } from '../workbench.ts';
import { exportWorkspace } from './export.ts';
import { encodePack, type Extras } from './format.ts';
import { bytesOf } from './groups.ts';
import { deleteHoldings, listHoldings } from './holdings.ts';
import { importWorkspace } from './import.ts';

const ZIP = await diskFile(fixturePath('stored/v1/workspace.zip')).read();
const { id: ID } = decodeJson(await diskFile(fixturePath('stored/v1/result.json')).read()) as any;

const given = (zip: Uint8Array): FileSet => ({
  name: 'w.zip',
  chosen: 'w.zip',
  files: [memoryFile('w.zip', zip)],
});

async function filled() {
  const store = new MemoryStore();
  await importWorkspace(store, given(ZIP));
  return store;
}

async function exported(store: Store, extras: Extras = {}) {
  const pieces: Bytes[] = [];
  await exportWorkspace(store, extras, async (all) => {
    for await (const piece of all) pieces.push(piece);
  });
  return Buffer.concat(pieces);
}

async function dump(store: Store, shelves: readonly Shelf[] = SHELVES) {
  const lines = [];
  for (const shelf of shelves)
    for (const key of await store.keys(shelf))
      lines.push(`${shelf}/${key} ${await sha256((await store.get(shelf, [key]))[0]!)}`);
  return lines;
}

/** Unpacked, changed, and packed again under a folder. With `relist`, the list of contents follows the change. */
async function changed(change: (files: Record<string, Bytes>) => void, relist = false) {
  const members = await readZip(memoryFile('w.zip', ZIP), {});
  const files = Object.fromEntries(
    await Promise.all(members.map(async (one) => [one.path, await one.read()])),
  );
  change(files);
  if (relist) {
    const listed = Object.entries<Bytes>(files)
      .filter(([path]) => path !== 'workspace.json')
      .map(async ([path, bytes]) => ({ path, bytes: bytes.length, sha256: await sha256(bytes) }));
    files['workspace.json'] = edited(files['workspace.json'], { files: await Promise.all(listed) });
  }
  return zipFolder(
    'again',
    Object.entries<Bytes>(files).map(([path, content]) => ({ path, content })),
  );
}
const edited = (json: Bytes, changes: object) => encodeJson({ ...(decodeJson(json) as object), ...changes });

describe('a workspace', () => {
  test('comes back whole, with caches and downloads only if asked', async () => {
    const store = await filled();
    await store.put('models', [['big/0', new Uint8Array(17e6)]]);
    await store.put('tasks', [['leaderboard', encodeJson({ formatVersion: 1 })]]);
    const [whole, bare] = [new MemoryStore(), new MemoryStore()];
    await importWorkspace(whole, given(await exported(store, { caches: true, downloads: true })));
    expect(await dump(whole)).toEqual(await dump(store));
    await importWorkspace(bare, given(await exported(store)));
    expect(await dump(bare)).toEqual(await dump(store, ['heads', 'results', 'summaries']));
  });

  test('changes nothing when imported again, packed anew or not, but for a part that was lost', async () => {
    const store = await filled();
    const before = await dump(store);
    await store.delete('heads', (await store.keys('heads', `${ID}/head-1/`)).slice(0, 1));
    for (const zip of [ZIP, await changed(() => undefined)]) {
      expect(await importWorkspace(store, given(zip))).toMatchObject({
        results: { added: 0, known: 2 },
        curves: { added: 0, known: 1 },
        entries: { added: 0 },
      });
    }
    expect(await dump(store)).toEqual(before);
  });

  test('takes the place of a damaged result, and not of one from a newer release', async () => {
    const store = await filled();
    const before = await dump(store);
    await store.put('results', [[ID, Uint8Array.of(0)]]);
    await importWorkspace(store, given(ZIP));
    expect(await dump(store)).toEqual(before);
    await store.put('results', [[ID, encodeJson({ formatVersion: 99 })]]);
    const newer = await dump(store, ['results']);
    await importWorkspace(store, given(ZIP));
    expect(await dump(store, ['results'])).toEqual(expect.arrayContaining(newer));
  });

  test('keeps both of two results or curves that differ, and the head goes with its own', async () => {
    const store = await filled();
    const [[curve], result] = [(await listCurves(store)).curves, (await loadResult(store, ID))!];
    await saveCurve(store, { ...curve, notes: ['mine'] });
    await saveResult(store, { ...result, predictions: result.predictions.toReversed() });
    await store.delete('heads', await store.keys('heads', `${ID}/`));
    const before = await dump(store);
    const { cautions } = await importWorkspace(store, given(ZIP));
    expect(cautions).toEqual([
      expect.stringContaining('Both are kept'),
      expect.stringContaining('Both are kept'),
    ]);
    expect(await dump(store)).toEqual(expect.arrayContaining(before));
    const apart = (await listHoldings(store)).find(({ title }) => title === 'Result and head')!.key;
    expect(apart).not.toBe(ID);
    expect(await loadHead(store, (await loadResult(store, apart))!)).toBeDefined();
    expect((await importWorkspace(store, given(ZIP))).cautions).toEqual([]);
  });

  test.each<[string, () => Promise<Uint8Array> | Uint8Array]>([
    ['it is empty', () => new Uint8Array()],
    ['this is not a workspace, which is a zip', () => encodeJson({})],
    ['cut short or damaged', () => ZIP.subarray(0, -100)],
    ['it has no workspace.json', () => changed((files) => delete files['workspace.json'])],
    [
      `results/${ID}.json is missing`,
      () => changed((files) => Reflect.deleteProperty(files, `results/${ID}.json`)),
    ],
    ['packs/features/0 has changed', () => changed((files) => files['packs/features/0'][999]++)],
    [
      'format 2, from a newer release',
      () =>
        changed((files) => (files['workspace.json'] = edited(files['workspace.json'], { formatVersion: 2 }))),
    ],
    [
      'packs/results/0 has no place',
      () => changed((files) => (files['packs/results/0'] = encodePack([])), true),
    ],
    [
      'packs/audio/0 cannot be read',
      () => changed((files) => (files['packs/audio/0'] = encodePack([['../x', encodeJson(1)]])), true),
    ],
  ])('is refused, and nothing is stored: %s', async (cause, make) => {
    const store = new MemoryStore();
    await expect(importWorkspace(store, given(await make()))).rejects.toThrow(
      new RegExp(`^w.zip: .*${cause}`),
    );
    expect(store.usedBytes).toBe(0);
  });

  test('with any one byte changed is refused whole, or gives the same', async () => {
    const expected = await dump(await filled());
    const place = fc.oneof(
      fc.nat(ZIP.length - 1),
      fc.integer({ min: ZIP.length - 1500, max: ZIP.length - 1 }),
    );
    const property = fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), async (at, flip) => {
      const [store, zip] = [new MemoryStore(), ZIP.with(at, ZIP[at] ^ flip)];
      const error = await importWorkspace(store, given(zip)).then(
        () => undefined,
        (error) => error,
      );
      if (error) expect(error).toBeInstanceOf(InputError);
      expect(await dump(store)).toEqual(error ? [] : expected);
    });
    await fc.assert(property, { numRuns: 30, seed: 1 });
  });

  test('names a result that fails its checks, and gives the others', async () => {
    const path = `results/${ID}.json`;
    const zip = await changed((files) => (files[path] = edited(files[path], { metrics: {} })), true);
    const store = new MemoryStore();
    const { results, refusals } = await importWorkspace(store, given(zip));
    expect([results.added, refusals]).toEqual([
      1,
      [expect.stringContaining(`${path}: This result is damaged`)],
    ]);
    expect(await store.keys('heads', `${ID}/`)).toEqual([]);
  });

  test('gives its results first to a store that is too small for its caches', async () => {
    const store = new MemoryStore((await filled()).usedBytes - 5000);
    const { results, refusals } = await importWorkspace(store, given(ZIP));
    expect([results.added, refusals]).toEqual([2, [expect.stringContaining('storage is full')]]);
  });
});

describe('what is stored', () => {
  test('adds up to the store, and can all be deleted', async () => {
    const store = await filled();
    // Downloads that lack their records.
    for (const shelf of ['models', 'tasks'] as const)
      await store.put(shelf, [['ab/c/0/0', new Uint8Array(999)]]);
    const holdings = await listHoldings(store);
    expect(bytesOf(holdings) / store.usedBytes).toBeGreaterThan(0.85);
    expect(bytesOf(holdings) / store.usedBytes).toBeLessThan(1.02);
    await deleteHoldings(store, holdings);
    expect(await dump(store)).toEqual([]);
  });

  test('lists a tuned model’s frozen frames as frames, and augmented features with their dataset', async () => {
    const store = new MemoryStore();
    for (const key of [`m/below3-${'a'.repeat(64)}-0-9`, `m/mean-${'b'.repeat(64)}-0-9-0.25`]) {
      await store.put('features', [[key, new Uint8Array(9)]]);
      await noteFeatures(store, 'model', 'data', [key]);
    }
    expect((await listHoldings(store)).map(({ title, key, dataset }) => [title, key, dataset])).toEqual([
      ['Frames of 1 clip', 'm/below3', 'data'],
      ['Mean features of 1 clip', 'm/mean', 'data'],
    ]);
  });

  test('features that two datasets share are counted once, and go with the second', async () => {
    const platform = testPlatform();
    const { store } = platform;
    const run = async (name: string, corpus: Corpus) => {
      const manifest = await readDataset(corpusFiles(corpus, name));
      return new Workbench(platform).run({ ...(await request(corpus, { steps: 3 })), manifest });
    };
    await run('large', classFolders(10));
    await run('small', classFolders(6));
    const sets = await listHoldings(store, ['features']);
    const [large, small] = ['large', 'small'].map((name) => sets.find(({ dataset }) => dataset === name)!);
    expect(large).toMatchObject({
      title: 'Mean features of 30 clips',
      detail: expect.stringMatching(/^18 shared/),
    });
    const stored = await store.get('features', await store.keys('features'));
    expect(bytesOf(sets)).toBe(sum(stored.map((bytes) => bytes!.length)));

    await deleteHoldings(store, [large]);
    expect(await store.keys('features')).toHaveLength(18);
    expect((await run('small', classFolders(6))).execution.extractedClips).toBe(0);
    await deleteHoldings(store, [small]);
    expect(await dump(store, ['features', 'datasets'])).toEqual([]);
  });
});
