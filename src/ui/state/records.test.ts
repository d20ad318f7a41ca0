/** What earlier releases kept beside their results must be usable in this one. If this fails, leave the fixtures alone. */
import 'fake-indexeddb/auto';
import { readdirSync, readFileSync } from 'node:fs';
import { IDBFactory } from 'fake-indexeddb';
import { openDB } from 'idb';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { deviceChoices } from '../../../testing/choices.ts';
import { folderFeed } from '../../../testing/feed.ts';
import { MemoryStore } from '../../../testing/memory-store.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { testPlatform } from '../../../testing/platform.ts';
import { restoreShelves } from '../../../testing/shelves.ts';
import { loadResult } from '../../engine/results.ts';
import { engine } from '../bridge/workers.ts';
import { chosenFolder } from '../files/feature-folder.ts';
import { pickedItems } from '../files/items.ts';
import { EngineService } from '../services/engine.ts';
import { InstructionService } from '../services/instructions.ts';
import type { RunRequest } from '../sources.ts';
import { originOf } from './origins.ts';
import { queue } from './queue.svelte.ts';
import { idleRuns } from './unfinished.ts';

vi.mock('../bridge/workers.ts', () => ({ engine: {} }));
vi.stubGlobal('document', new EventTarget());
vi.stubGlobal('navigator', {
  locks: { query: async () => ({}), request: (_name, _options, work) => work({}) },
});

describe.each(readdirSync(fixturePath('stored')))('what %s kept', (version) => {
  const at = (name: string) => fixturePath('stored', version, name);
  const json = (name: string) => JSON.parse(readFileSync(at(name), 'utf8'));
  const { databases, stores, choices } = json('records.json');
  const store = new MemoryStore();
  const service = new EngineService(testPlatform({ store }));

  beforeAll(async () => {
    globalThis.indexedDB = new IDBFactory();
    for (const [name, { version: number, records }] of Object.entries<any>(databases)) {
      const database = await openDB(name, number, {
        upgrade: (fresh) => void fresh.createObjectStore('records', { keyPath: 'key' }),
      });
      for (const record of records) await database.put('records', record);
      database.close();
    }
    await restoreShelves(store, stores);
  });

  test('in its queue is run, once its folder is given again', async () => {
    engine.call = (work, job = {}) => work(service as any, job);
    await queue.load();
    expect(queue.missing.map(({ name }) => name)).toEqual(['tones', 'tones']);
    const found = (await (await folderFeed(at('tones')))(''))!;
    queue.give(pickedItems(found.map(({ path, file }) => Object.assign(file, { webkitRelativePath: path }))));

    // The window gains its focus with the click.
    await Promise.all([queue.load(), queue.retry(queue.jobs[2])]);
    await queue.runAll();
    const [done, ...others] = queue.jobs.map(({ resultId }) => resultId!);
    expect(done).toBe(json('result.json').id);
    const results = await Promise.all(others.map((id) => loadResult(store, id)));
    expect(results.map((result) => result?.recipe.seed)).toEqual([1, 2]);
  });

  test('of a result’s origin leads to the unfinished run that it came from', async () => {
    const { id, hashes } = json('result.json');
    const origin = (await originOf(id))!;
    const { key } = await service.plan(origin as RunRequest, await folderFeed(at('tones')), {});
    expect(await idleRuns()).toMatchObject([{ key }]);
    expect(origin.modelHash).toBe(hashes.upstream);
    expect((await chosenFolder())?.name).toBe('cache');
  });

  test('of a task and of the leaderboard opens', async () => {
    const instructions = new InstructionService(store, vi.fn());
    const [{ id }] = await instructions.listHubTasks();
    const { tasks } = await instructions.openTasks({ kind: 'hub', id, items: [] }, vi.fn(), {});
    expect(tasks).toMatchObject([{ name: 'Pairs_Tiny', rows: 4, metric: 'accuracy' }]);
    expect((await instructions.standings()).board?.rows).toMatchObject([
      { task: 'Pairs_Tiny', scores: [25] },
    ]);
  });

  test('of this device’s choices is taken without a new trial', async () => {
    const writes = vi.spyOn(store, 'put');
    expect(await deviceChoices(store, at('tones'))).toEqual(choices);
    expect(writes.mock.calls.map(([shelf]) => shelf)).not.toContain('settings');
  });
});
