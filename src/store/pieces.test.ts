import { expect, test } from 'vitest';
import { MemoryStore } from '../../testing/memory-store.ts';
import { getRecord, putRecord } from './pieces.ts';
import { encodeRecord } from './record.ts';
import { StorageFull } from './store.ts';

const record = (step: number) => ({
  about: { step },
  tensors: { state: { shape: [5e6], data: new Float32Array(5e6).fill(step) } },
});

test('a large record is replaced whole or not at all, and leaves no pieces behind', async () => {
  const store = new MemoryStore();
  const lastValue = async () => (await getRecord(store, 'training', 'run'))?.tensors.state.data.at(-1);
  for (const step of [1, 2]) await putRecord(store, 'training', 'run', record(step));
  const keys = await store.keys('training');
  expect([keys.length, await lastValue()]).toEqual([4, 2]);

  store.quotaBytes = store.usedBytes + 10e6;
  await expect(putRecord(store, 'training', 'run', record(3))).rejects.toThrow(StorageFull);
  expect([await store.keys('training'), await lastValue()]).toEqual([keys, 2]);

  await store.delete('training', [keys.find((key) => key.endsWith('.1'))!]);
  expect(await lastValue()).toBeUndefined();
});

test('the pieces are the record’s own bytes, wherever its tensors end', async () => {
  const store = new MemoryStore();
  const tensorOf = (size: number) => ({
    shape: [size],
    data: new Float32Array(size).map((_, at) => at + size),
  });
  const whole = {
    about: 'é',
    tensors: { b: tensorOf(3), none: tensorOf(0), a: tensorOf(2.2e6), c: tensorOf(5) },
  };
  await putRecord(store, 'heads', 'run', whole);
  const pieces = await store.get(
    'heads',
    (await store.keys('heads')).filter((key) => !key.endsWith('index')),
  );
  const bytes = await encodeRecord(whole);
  expect([pieces.length, Buffer.concat(pieces as Uint8Array[]).equals(bytes)]).toEqual([2, true]);
  expect((await getRecord(store, 'heads', 'run'))?.tensors.c).toEqual(whole.tensors.c);
});

test('two runs that write the same record at once leave it whole', async () => {
  const store = new MemoryStore();
  const small = { about: { step: 1 }, tensors: {} };
  const put = store.put.bind(store);
  store.put = async (shelf, entries) => {
    if (entries[0][0].endsWith('index')) {
      store.put = put;
      await putRecord(store, 'heads', 'run', small);
    }
    await put(shelf, entries);
  };
  await putRecord(store, 'heads', 'run', small);
  expect(await getRecord(store, 'heads', 'run')).toEqual(small);
});

test('a head from a newer release is refused, and not taken for a damaged one', async () => {
  const store = new MemoryStore();
  await putRecord(store, 'heads', 'r/head-1', { about: {}, tensors: {} });
  const [key] = await store.keys('heads');
  const text = Buffer.from((await store.get('heads', [key]))[0]!).toString('latin1');
  const newer = Buffer.from(text.replace('"formatVersion":"1"', '"formatVersion":"2"'), 'latin1');
  await store.put('heads', [[key, newer]]);
  await expect(getRecord(store, 'heads', 'r/head-1')).rejects.toThrow('stored by a newer release');
});
