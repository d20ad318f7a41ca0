/** What earlier releases stored must open in this one. If this fails, mend the reader, and leave the fixtures alone. */
import 'fake-indexeddb/auto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { openDB } from 'idb';
import { describe, expect, test, vi } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { folderFeed } from '../../../testing/feed.ts';
import { diskFile, folderFiles, tempFolder } from '../../../testing/files.ts';
import { MemoryStore } from '../../../testing/memory-store.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { fbank } from '../../../testing/runs.ts';
import { loadAudio } from '../../audio/decode.ts';
import { InputError } from '../../base/errors.ts';
import { memoryFile, readText } from '../../base/files.ts';
import { Stage } from '../../base/job.ts';
import { readRecipe } from '../../cli/recipe-file.ts';
import { readDataset } from '../../datasets/read.ts';
import { FolderStore } from '../../store/folder.ts';
import { IndexedDbStore } from '../../store/indexed-db.ts';
import { ModelLibrary } from '../../store/models.ts';
import type { Shelf, Store } from '../../store/store.ts';
import { EngineService } from '../../ui/services/engine.ts';
import { unfinishedRuns } from '../../ui/state/unfinished.ts';
import { readResults } from '../compare/import.ts';
import { Finder } from '../find/finder.ts';
import { Predictor } from '../heads/predictor.ts';
import { loadHead, readHeadFiles } from '../heads/stored.ts';
import { storedSpecimen } from '../layers/specimen.ts';
import { parseRecipe } from '../recipe.ts';
import type { Result } from '../result.ts';
import { loadResult, parseResult } from '../results.ts';
import { readCurves } from '../stress/curve.ts';
import { Workbench } from '../workbench.ts';
import { listHoldings } from './holdings.ts';
import { importWorkspace } from './import.ts';

const entriesOf = (stores: Record<string, Record<string, string>>) =>
  Object.entries(stores).flatMap(([shelf, entries]) =>
    Object.entries(entries).map(
      ([key, value]) => [shelf, key, new Uint8Array(Buffer.from(value, 'base64'))] as const,
    ),
  );

describe.each(readdirSync(fixturePath('stored')))('what %s stored', (version) => {
  const at = (name: string) => fixturePath('stored', version, name);
  const json = (name: string) => JSON.parse(readFileSync(at(name), 'utf8'));

  const STORES: Record<string, () => Promise<Store>> = {
    async database() {
      const { version: number, stores } = json('database.json');
      const database = await openDB(version, number, {
        upgrade: (fresh) => Object.keys(stores).forEach((name) => fresh.createObjectStore(name)),
      });
      for (const [name, key, value] of entriesOf(stores)) await database.put(name, value, key);
      database.close();
      return new IndexedDbStore(version);
    },
    async 'cache folder'() {
      const copy = tempFolder();
      cpSync(at('cache'), copy, { recursive: true });
      return new FolderStore(copy);
    },
    async workspace() {
      const [store, file] = [new MemoryStore(), diskFile(at('workspace.zip'))];
      const { refusals } = await importWorkspace(store, { name: 'w', files: [file], chosen: file.path });
      expect(refusals).toEqual([]);
      return store;
    },
  };

  test.each(Object.keys(STORES))(
    'in its %s is listed, and is used without being made again',
    async (name) => {
      const store = await STORES[name]();
      const platform = testPlatform({ store });
      expect((await listHoldings(store)).map(({ title, model }) => `${title}: ${model}`).sort()).toEqual([
        'Checked audio of 16 clips: undefined',
        'Mean features of 16 clips: fbank',
        'Replies to 1 prompt: echo',
        'Result and head: fbank',
        'Result: hyp',
        'Search index of 2 recordings: fbank',
        'Stress test: fbank',
      ]);

      const result = (await loadResult(store, json('result.json').id))!;
      const specimen = await storedSpecimen(store, result);
      expect(await specimen.means(specimen.roster.clips)).not.toContain(undefined);
      const predictor = new Predictor(platform, (await loadHead(store, result))!, fbank, {});
      const [{ id, predicted }] = result.predictions;
      const tones = await folderFiles(at('tones'));
      const samples = await loadAudio(tones.files.find(({ path }) => path.startsWith(id))!);
      expect(JSON.stringify(await predictor.predict([{ name: id, samples }], {}))).toMatch(
        new RegExp(`^((?!"low"|"high").)*"${predicted[0]}"`),
      );
      await predictor.dispose();

      const [finder, indexed] = [new Finder(platform), await store.keys('indexes')];
      await finder.open({ upstream: fbank, name: 'tones', files: tones.files.slice(0, 2) });
      await finder.dispose();
      expect(await store.keys('indexes')).toEqual(indexed);

      const request = {
        upstream: fbank,
        manifest: await readDataset(tones),
        recipe: parseRecipe(result.recipe),
      };
      expect((await new Workbench(platform).run(request)).execution.extractedClips).toBe(0);
    },
  );

  test('as files opens', async () => {
    const [result] = await readResults(diskFile(at('result.json')));
    const head = await readHeadFiles(parseResult(result), [diskFile(at('head-1.safetensors'))]);
    expect(head.folds.size).toBe(1);
    expect((await readResults(diskFile(at('system-result.json'))))[0].metrics.wer.value).toBeCloseTo(20);
    expect(await readRecipe(at('recipe.json'))).toMatchObject({ data: at('tones'), steps: 20 });
  });

  test('in the middle of a run resumes to the same result, and its download opens', async () => {
    const { run, stores } = json('unfinished.json');
    const platform = testPlatform();
    const { store } = platform;
    for (const [shelf, key, value] of entriesOf(stores)) await store.put(shelf as Shelf, [[key, value]]);
    const { files } = await new ModelLibrary(store).openKept('owner/model');
    expect(await readText(files[0])).toBe('not really weights');

    const [engine, feed] = [new EngineService(platform), await folderFeed(at('tones'))];
    expect((await engine.plan(run.request, feed, {})).key).toBe(run.key);
    const steps = vi.spyOn(Stage.prototype, 'skip');
    const { id } = await engine.run(run.request, feed, {});
    // A release that trains in another way has other ids, and starts afresh.
    if (id !== json('result.json').id) return;
    expect(steps).toHaveBeenCalledWith(10);
    const losses = ({ sweep }: Result) => Float32Array.from(sweep[0].curve, ({ loss }) => loss!);
    expectClose(losses((await loadResult(store, id))!), losses(json('result.json')), 1e-3);
  });

  // The cache folder, the main database and the workspace are refused in the tests beside their readers.
  const newer = (name: string) => ({ ...json(name), formatVersion: 99, unheardOf: true });
  const fileOf = (content: object) => memoryFile('file.json', JSON.stringify(content));
  test.each<[string, () => Promise<unknown>]>([
    ['result', () => readResults(fileOf(newer('result.json')))],
    ['recipe', async () => parseRecipe(newer('recipe.json'))],
    ['stress curve', () => readCurves(fileOf({ formatVersion: 99, curves: [] }))],
    [
      'head',
      () => {
        const text = readFileSync(at('head-1.safetensors'), 'latin1').replace(
          /(?<="formatVersion":")\d/,
          '9',
        );
        return readHeadFiles(json('result.json'), [memoryFile('head', Buffer.from(text, 'latin1'))]);
      },
    ],
    [
      'list of unfinished runs',
      async () => {
        (await openDB('superb-workbench-runs', 99)).close();
        return unfinishedRuns.all();
      },
    ],
  ])('is refused as a %s of a newer format', async (_, open) => {
    await expect(open()).rejects.toThrow(InputError);
    await expect(open()).rejects.toThrow('a newer release');
  });

  test('leaves a search index of another version alone, and makes its own', async () => {
    const store = await STORES.workspace();
    const keys = (await store.keys('indexes')).filter((key) => !key.includes('/folders/'));
    const others = keys.map((key) => key.replace(/\/\d+-/, '/99-'));
    await store.delete('indexes', keys);
    await store.put(
      'indexes',
      others.map((key) => [key, Uint8Array.of(1)]),
    );
    const finder = new Finder(testPlatform({ store }));
    await finder.open({
      upstream: fbank,
      name: 'tones',
      files: (await folderFiles(at('tones'))).files.slice(0, 2),
    });
    await finder.dispose();
    expect(await store.keys('indexes')).toEqual(expect.arrayContaining([...keys, ...others]));
  });
});
