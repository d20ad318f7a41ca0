import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { FolderStore } from '../src/store/folder.ts';
import { decodeJson } from '../src/store/record.ts';
import { toneWav, type Corpus } from '../testing/corpora.ts';
import { COMMAND, fixturePath } from '../testing/paths.ts';
import { expect, test } from './app.ts';

/** Every record of checked audio, by key. It runs in the page. */
async function checkedAudio() {
  const settled = <T>(request: IDBRequest<T>) =>
    new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
  const shelf = (await settled(indexedDB.open('superb-workbench'))).transaction('audio').objectStore('audio');
  const [keys, values] = await Promise.all([settled(shelf.getAllKeys()), settled(shelf.getAll())]);
  return { keys: keys as string[], values: values.map((bytes: Uint8Array) => [...bytes]) };
}

test('every audio format decodes in the worker to the samples that it has in Node', async ({
  app,
  page,
  folder,
}, info) => {
  const names = readdirSync(fixturePath('audio')).filter((name) => !/\.(safetensors|json)$/.test(name));
  const corpus: Corpus = { 'metadata.csv': 'file_name,split,kind\n' };
  const add = (name: string, split: string, index: number, bytes: Uint8Array) => {
    corpus[name] = bytes;
    corpus['metadata.csv'] += `${name},${split},${'ab'[index % 2]}\n`;
  };
  names.forEach((name, index) => add(name, 'train', index, readFileSync(fixturePath('audio', name))));
  ['dev', 'dev', 'test', 'test'].forEach((split, index) =>
    add(`${index}.wav`, split, index, toneWav(split, [index])),
  );
  const data = await folder('formats', corpus);

  await app.button('FBANK').click();
  await app.drop(data);
  await app.set({ Steps: '1' });
  await app.run();
  const inBrowser = await page.evaluate(checkedAudio);

  const cache = info.outputPath('cache');
  const flags = [
    '--upstream',
    'fbank',
    '--task',
    'classify',
    '--steps',
    '1',
    '--data',
    data,
    '--cache',
    cache,
  ];
  execFileSync(process.execPath, [COMMAND, 'run', ...flags, '--out', info.outputPath('out')], {
    stdio: 'pipe',
  });
  const store = new FolderStore(cache);

  expect(inBrowser.keys).toHaveLength(names.length + 4);
  expect(inBrowser.keys).toEqual(await store.keys('audio'));
  // A record holds the length and a hash of its clip's decoded samples.
  const facts = inBrowser.values.map((bytes) => decodeJson(Uint8Array.from(bytes)));
  expect(facts[0]).toMatchObject({ fingerprint: expect.any(String) });
  expect(facts).toEqual((await store.get('audio', inBrowser.keys)).map(decodeJson));
});
