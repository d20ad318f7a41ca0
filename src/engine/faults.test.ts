/** Nothing finished is lost, nothing stale is used, and the result is an undisturbed run's. */
import 'fake-indexeddb/auto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openDB } from 'idb';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { libriSpeech } from '../../testing/corpora-frames.ts';
import { classFolders, corpusFiles, iemocap, toneWav, type Corpus } from '../../testing/corpora.ts';
import { damaged, FAULT_SEEDS, labelTable, oneOf, retrained } from '../../testing/faults.ts';
import { tempFolder } from '../../testing/files.ts';
import { MemoryStore } from '../../testing/memory-store.ts';
import { fixturePath } from '../../testing/paths.ts';
import { testPlatform } from '../../testing/platform.ts';
import { request, scores, tiny } from '../../testing/runs.ts';
import { groupBy } from '../base/collections.ts';
import { Interruption } from '../base/errors.ts';
import { Stage, type Progress } from '../base/job.ts';
import { Random } from '../base/random.ts';
import { FolderStore } from '../store/folder.ts';
import { IndexedDbStore } from '../store/indexed-db.ts';
import { encodeRecord } from '../store/record.ts';
import { FEATURE_SHELVES, FolderClosed, StorageFull, type Shelf, type Store } from '../store/store.ts';
import { openUpstream } from '../upstreams/open.ts';
import { loadHead, type Head } from './heads/stored.ts';
import type { Delivery, RunRequest } from './method.ts';
import type { RecipeInput } from './recipe.ts';
import { listSummaries, requireResult } from './results.ts';
import { Workbench } from './workbench.ts';

const LORA = { method: 'lora', layers: [2, 2], rank: 2, lr: 1e-2 } as const;
const TASKS: Record<string, [Corpus, Partial<RecipeInput>]> = {
  'a pooled task in folds': [iemocap(), { task: 'er', steps: 20 }],
  'a task on frames': [libriSpeech(), { task: 'pr', steps: 8, width: 8, probeLayers: true }],
  'fine-tuning': [classFolders(6), { tuning: LORA, steps: 6 } as Partial<RecipeInput>],
};

/** The `count`th time that something happens: a stage reports, or an entry of a shelf is written or deleted. */
interface Point {
  event: string;
  count: number;
}

class Killed extends Error {}

/** One try at a run, and all that happened in it. */
class Attempt {
  readonly events: string[] = [];
  readonly pause = new AbortController();
  /** What uses of the store, or reads of the audio, fail with from now on. */
  storeFault: (shelf: Shelf) => Error | undefined = () => undefined;
  audioFault?: Error;
  trainedSteps = 0;
  reportedSteps = 0;
  /** How far training had come at its last whole save. */
  savedSteps = 0;
  readonly extracted: string[] = [];
  delivery?: Delivery;
  error?: unknown;

  constructor(
    private readonly store: Store,
    private readonly point?: Point,
    private readonly strike?: (attempt: Attempt) => void,
  ) {}

  async run(given: RunRequest): Promise<this> {
    const { advance } = Stage.prototype;
    const count = (steps: number) => (this.trainedSteps += steps);
    const spy = vi.spyOn(Stage.prototype, 'advance').mockImplementation(function (this: any, amount) {
      if (this.stage.startsWith('Training')) count(amount!);
      return advance.call(this, amount);
    });
    const clips = given.manifest.clips.map((clip) => {
      const read = async () => (this.audioFault ? Promise.reject(this.audioFault) : clip.audio.read());
      return { ...clip, audio: { ...clip.audio, read } };
    });
    const deliver = async (delivery: Delivery) => {
      this.reach('deliver', 'results');
      this.delivery = delivery;
    };
    await new Workbench(testPlatform({ store: this.faultyStore() }))
      .run(
        { ...given, manifest: { ...given.manifest, clips }, deliver },
        { signal: this.pause.signal, onProgress: (progress) => this.report(progress) },
      )
      .catch((error) => (this.error = error));
    spy.mockRestore();
    return this;
  }

  private report({ stage, done }: Progress): void {
    if (this.events.at(-1) === 'delete training' || this.events.at(-1) === 'write training')
      this.savedSteps = this.reportedSteps;
    if (stage.startsWith('Training')) this.reportedSteps = done;
    this.reach(stage, 'results');
  }

  private reach(event: string, shelf: Shelf): void {
    this.events.push(event);
    if (event === this.point?.event && this.events.filter((one) => one === event).length === this.point.count)
      this.strike?.(this);
    this.check(shelf);
  }

  private check(shelf: Shelf): void {
    const fault = this.storeFault(shelf);
    if (fault) throw fault;
  }

  private faultyStore(): Store {
    const { store } = this;
    return {
      get: async (shelf, keys) => (this.check(shelf), store.get(shelf, keys)),
      keys: async (shelf, prefix) => (this.check(shelf), store.keys(shelf, prefix)),
      put: async (shelf, entries) => {
        for (const entry of entries) {
          this.reach(`write ${shelf}`, shelf);
          await store.put(shelf, [entry]);
          if (shelf === 'features') this.extracted.push(entry[0]);
        }
      },
      delete: async (shelf, keys) => {
        for (const key of keys) {
          this.reach(`delete ${shelf}`, shelf);
          await store.delete(shelf, [key]);
        }
      },
      freeBytes: () => store.freeBytes(),
    };
  }
}

const kill = (attempt: Attempt) => void (attempt.storeFault = () => new Killed());

/** Each kind of event is as likely as any other, so that the brief end of a run is struck too. */
function drawPoint(random: Random, { events }: Attempt, wanted = /./): Point {
  const kinds = [...groupBy(events, (event) => event)].filter(([event]) => wanted.test(event));
  const [event, all] = oneOf(random, kinds);
  return { event, count: 1 + random.below(all.length) };
}

const bytesOf = (head: Head | undefined) => Promise.all([...head!.folds.values()].map(encodeRecord));

async function expectSame(actual: Attempt, expected: Attempt): Promise<void> {
  expect(actual.error).toBeUndefined();
  expect(scores(actual.delivery!.result)).toEqual(scores(expected.delivery!.result));
  expect(await bytesOf(actual.delivery!.head)).toEqual(await bytesOf(expected.delivery!.head));
}

/** Runs to the end, which must leave the undisturbed result and its head in the store, and no training. */
async function finish(store: Store, given: RunRequest, undisturbed: Attempt): Promise<Attempt> {
  const last = await new Attempt(store).run({ ...given, reuse: true });
  await expectSame(last, undisturbed);
  const { result, head } = undisturbed.delivery!;
  expect(scores((await requireResult(store, result.id)) as typeof result)).toEqual(scores(result));
  expect(await bytesOf(await loadHead(store, result))).toEqual(await bytesOf(head));
  expect(await store.keys('training', `${result.id}/`)).toEqual([]);
  return last;
}

/** Real stores, each with a way to damage an entry beneath it. */
const DAMAGEABLE = {
  'cache folder'(random: Random) {
    const folder = tempFolder();
    async function damage(shelf: Shelf, key: string) {
      const parts = (path: string) => path.split(/[\\/]/).filter((_, at) => at % 2 === 1);
      const paths = readdirSync(join(folder, shelf), { recursive: true, encoding: 'utf8' });
      const own = paths.find((path) => basename(path) === basename(key) && parts(path).join('/') === key)!;
      writeFileSync(join(folder, shelf, own), damaged(random, readFileSync(join(folder, shelf, own))));
    }
    return { store: new FolderStore(folder), damage };
  },
  database(random: Random) {
    const name = crypto.randomUUID();
    async function damage(shelf: Shelf, key: string) {
      const database = await openDB(name);
      const value: Uint8Array = await database.get(shelf, key);
      // In the middle, since a record's header ends in padding.
      value[(value.length >> 1) + random.below(value.length >> 1)] ^= 1 << random.below(8);
      await database.put(shelf, value, key);
    }
    return { store: new IndexedDbStore(name), damage };
  },
};

// A clock that races makes every step report and every few steps save, the same way on any machine.
beforeEach(() => {
  let now = 0;
  vi.stubGlobal('performance', { now: () => (now += 1000) });
});
afterEach(() => void vi.unstubAllGlobals());

describe.each(Object.entries(TASKS))('%s', async (task, [corpus, choices]) => {
  // Skipping is on, so that a fault that is blamed on a clip changes the result.
  const given = await request(corpus, { ...choices, skipBadClips: true }, tiny);
  let known: Promise<Attempt> | undefined;
  const undisturbed = () => (known ??= new Attempt(new MemoryStore()).run(given));

  describe.each(FAULT_SEEDS)('with seed %i', (seed) => {
    const closed = (shelf: Shelf) => (FEATURE_SHELVES.includes(shelf) ? new FolderClosed('f') : undefined);
    const EARLY = /^(Checking|Extracting|write (audio|features))/;
    test.each<[string, (attempt: Attempt) => unknown, RegExp[], unknown]>([
      ['being killed', kill, [EARLY, /training/i, /./], Killed],
      ['pauses', ({ pause }) => pause.abort(), [EARLY, /^Training/, /^Training/], DOMException],
      ['a closed feature folder', (one) => (one.storeFault = closed), [EARLY], FolderClosed],
      ['a closed dataset', (one) => (one.audioFault = new Interruption('gone')), [EARLY], Interruption],
    ])('does no finished work again after %s', async (fault, strike, places, kind) => {
      const [random, store, whole] = [new Random(seed, task, fault), new MemoryStore(), await undisturbed()];
      const attempts: Attempt[] = [];
      for (const place of places) {
        const attempt = await new Attempt(store, drawPoint(random, whole, place), strike).run(given);
        attempts.push(attempt);
        if (attempt.error) expect(attempt.error).toBeInstanceOf(kind);
        if (attempt.delivery) break;
      }
      const last = await finish(store, given, whole);
      expect([...attempts, last].flatMap(({ extracted }) => extracted).sort()).toEqual(
        whole.extracted.toSorted(),
      );
      if (attempts.some(({ delivery }) => delivery)) return;
      const kept = attempts.map((one) => (fault === 'pauses' ? one.reportedSteps : one.savedSteps));
      expect(last.trainedSteps).toBeLessThanOrEqual(whole.trainedSteps - Math.max(...kept));
    });

    test('stops or carries on when the store fills, and never differs', async () => {
      const [store, whole] = [new MemoryStore(), await undisturbed()];
      const point = drawPoint(new Random(seed, task, 'full'), whole, /^write/);
      const full = await new Attempt(store, point, () => (store.quotaBytes = store.usedBytes)).run(given);
      if (full.error) expect(full.error).toBeInstanceOf(StorageFull);
      else {
        const { result, isStored } = full.delivery!;
        if (!isStored) expect(result.notes.shift()).toContain('Storage is full');
        await expectSame(full, whole);
      }
      store.quotaBytes = Infinity;
      await finish(store, given, whole);
    });

    const place = (seed + Object.keys(TASKS).indexOf(task)) % 2 === 0 ? 'cache folder' : 'database';
    test(`uses no damaged entry of its ${place}`, async () => {
      const [random, whole] = [new Random(seed, task, place), await undisturbed()];
      const { store, damage } = DAMAGEABLE[place](random);
      const damageOne = async (shelf: Shelf, wanted = /./) =>
        damage(
          shelf,
          oneOf(
            random,
            (await store.keys(shelf)).filter((key) => wanted.test(key)),
          ),
        );
      const count = whole.events.filter((event) => event === 'write training').length;
      const late = { event: 'write training', count: count - random.below(count >> 1) };
      expect((await new Attempt(store, late, kill).run(given)).error).toBeInstanceOf(Killed);
      for (const shelf of ['audio', 'features', 'datasets', 'training', 'training'] as const)
        await damageOne(shelf);
      await finish(store, given, whole);

      const { id } = whole.delivery!.result;
      const listed = await listSummaries(store);
      await damageOne('summaries');
      expect(await listSummaries(store)).toEqual(listed);
      if (random.below(2) === 0) await damageOne('heads', /\/head-/);
      else {
        await damageOne('results');
        await expect(requireResult(store, id)).rejects.toThrow('This result is damaged');
        expect(await listSummaries(store)).toEqual({ summaries: [], unreadable: [id] });
      }
      await finish(store, given, whole);
    });
  });
});

describe('a run that has trained', async () => {
  const given = await request(classFolders(4), { steps: 4 });

  test('trains no more, wherever it is killed while it stores and delivers', async () => {
    const whole = await new Attempt(new MemoryStore()).run(given);
    const { events } = whole;
    for (let at = events.indexOf('delete summaries'); at <= events.indexOf('deliver'); at++) {
      const count = events.slice(0, at + 1).filter((event) => event === events[at]).length;
      const store = new MemoryStore();
      const killed = await new Attempt(store, { event: events[at], count }, kill).run(given);
      expect(killed.error).toBeInstanceOf(Killed);
      expect((await finish(store, given, whole)).trainedSteps).toBe(0);
    }
  });

  test('trains no more after a pause while it scores', async () => {
    const [store, whole] = [new MemoryStore(), await new Attempt(new MemoryStore()).run(given)];
    const last = {
      event: 'Training heads',
      count: whole.events.filter((one) => one === 'Training heads').length,
    };
    const paused = await new Attempt(store, last, ({ pause }) => pause.abort()).run(given);
    expect(paused.error).toBeInstanceOf(DOMException);
    expect((await finish(store, given, whole)).trainedSteps).toBe(0);
  });

  test.each([
    [new StorageFull('The store'), 'Storage is full'],
    [new Interruption('cache: permission is denied.'), 'permission is denied'],
  ])('delivers its result and head if the store then fails: %s', async (fault, note) => {
    const strike = (one: Attempt) => (one.storeFault = (shelf) => (shelf === 'heads' ? fault : undefined));
    const failed = await new Attempt(new MemoryStore(), { event: 'write results', count: 1 }, strike).run(
      given,
    );
    const { result, isStored } = failed.delivery!;
    expect([isStored, result.notes.shift()]).toEqual([false, expect.stringContaining(note)]);
    await expectSame(failed, await new Attempt(new MemoryStore()).run(given));
  });
});

describe.each(FAULT_SEEDS)('a file that changes before a run resumes, with seed %i', (seed) => {
  const clips = classFolders(6);
  const paths = Object.keys(clips);
  const model = (name: string) => readFileSync(fixturePath('upstreams/hf-wav2vec2/bare', name));
  const open = async (data: Corpus, weights: Uint8Array = model('model.safetensors')) => {
    const configs = ['config.json', 'preprocessor_config.json'].map((name) => [name, model(name)]);
    const files = corpusFiles({ ...Object.fromEntries(configs), 'model.safetensors': weights });
    const corpus = { ...clips, 'metadata.csv': labelTable(paths), ...data };
    return request(corpus, { steps: 12, label: 'pitch' }, await openUpstream(files));
  };

  test.each<[string, () => Promise<RunRequest>, number]>([
    ['a clip', () => open({ [oneOf(new Random(seed), paths)]: toneWav('another take', [9]) }), 1],
    ['the table', () => open({ 'metadata.csv': labelTable(paths, true) }), 0],
    ['the checkpoint', () => open({}, retrained(model('model.safetensors'))), paths.length],
  ])('%s', async (what, change, extractedClips) => {
    const [store, before, after] = [new MemoryStore(), await open({}), await change()];
    const [old, fresh] = [
      await new Attempt(new MemoryStore()).run(before),
      await new Attempt(new MemoryStore()).run(after),
    ];
    expect(fresh.delivery!.result.id).not.toBe(old.delivery!.result.id);
    await new Attempt(store, drawPoint(new Random(seed, what), old, /training|heads|deliver/), kill).run(
      before,
    );
    expect((await finish(store, after, fresh)).extracted).toHaveLength(extractedClips);
  });
});
