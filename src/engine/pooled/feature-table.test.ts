import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { chunks, range } from '../../base/collections.ts';
import { Stage } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import { openScratch } from '../../cli/scratch.ts';
import { Core, Scope } from '../../tensor/core/core.ts';
import type { ModelCard } from '../../upstreams/upstream.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Scratch } from '../platform.ts';
import { FeatureTable } from './feature-table.ts';

const [CLIPS, CAPACITY, AT_ONCE, COLUMNS] = [40, 14, 4, 6];
const folder = mkdtempSync(join(tmpdir(), 'scratch-'));
afterAll(() => rmSync(folder, { recursive: true }));

const core = await Core.create();
const excerpts = range(CLIPS).map((index) => ({ id: String(index) }) as Excerpt);
const valuesOf = ({ id }: Excerpt) => new Random(id).uniform(COLUMNS, 1);
const pass = (seed: number) => chunks(new Random(seed).shuffled(excerpts), AT_ONCE);

/** Checks every row of every batch, and gives the number of rows that came from the store. */
async function storeReads(batches: Excerpt[][], change: (scratch: Scratch) => Scratch = (same) => same) {
  let reads = 0;
  const source = {
    upstream: { card: { layers: ['a', 'b'], width: COLUMNS / 2 } as ModelCard },
    read: async (some: readonly Excerpt[]) => ((reads += some.length), some.map(valuesOf)),
  };
  const platform = { openScratch: () => openScratch(folder).then(change) };
  const table = core.within(
    new Scope(core),
    () => new FeatureTable(core, source, CAPACITY, platform, AT_ONCE),
  );
  for (const batch of batches) {
    const rows = await table.hold(batch, new Stage({}, '', 1, 'steps'));
    expect([...rows].map((row) => table.tensor.view(row * COLUMNS, 1, COLUMNS).read())).toEqual(
      batch.map(valuesOf),
    );
  }
  expect(readdirSync(folder)).toEqual([]);
  await table.close();
  return reads;
}

const fail = () => {
  throw new Error('The disk failed.');
};

test('each row is read from the store once, however often it is asked for', async () => {
  const batch = fc.array(fc.constantFrom(...excerpts), { maxLength: AT_ONCE });
  await fc.assert(
    fc.asyncProperty(fc.array(batch, { maxLength: 60, size: 'max' }), async (batches) => {
      expect(await storeReads(batches)).toBe(new Set(batches.flat()).size);
    }),
    { numRuns: 30 },
  );
});

test.each<[string, (scratch: Scratch) => Scratch]>([
  ['cannot be made', fail],
  ['has no room', (scratch) => ({ ...scratch, freeBytes: 0 })],
  ['cannot be written', (scratch) => ({ ...scratch, write: fail })],
  ['is written in part', (scratch) => ({ ...scratch, write: () => 4 })],
  ['cannot be read', (scratch) => ({ ...scratch, read: fail })],
])('when the scratch file %s, rows come from the store again, but for those that stay', async (_, change) => {
  const reads = await storeReads([0, 1, 2].flatMap(pass), change);
  expect(reads).toBeGreaterThan(2 * CLIPS);
  expect(reads).toBeLessThanOrEqual(3 * CLIPS - 2 * (CAPACITY - AT_ONCE));
});

test('the scratch file takes half of the free room at most, and no crop that is drawn for one use', async () => {
  const offsets: number[] = [];
  const watch = (scratch: Scratch): Scratch => ({
    ...scratch,
    freeBytes: 6 * 4 * COLUMNS,
    write: (values, at) => (offsets.push(at), scratch.write(values, at)),
  });
  await storeReads(
    pass(0).map((batch) => batch.map((excerpt) => ({ ...excerpt, once: true }))),
    watch,
  );
  expect(offsets).toEqual([]);
  await storeReads([0, 1].flatMap(pass), watch);
  expect(offsets).toEqual([0, 24, 48]);
});
