import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { decodeAudio } from '../../src/audio/decode.ts';
import { range } from '../../src/base/collections.ts';
import { writeCorpus } from '../../testing/corpora.ts';
import { dataPath, modelPath } from '../../testing/paths.ts';
import { measuredSnr } from '../../testing/snr.ts';
import { command, place } from '../command.ts';

const WHISPER = modelPath('Xenova/whisper-tiny');
const TABLE = dataPath('librispeech.csv');
const SNRS = [10, 0, -5];
const CLIPS = 12;

test.skip(!existsSync(WHISPER) || !existsSync(TABLE), 'It needs the inputs in docs/stress.md.');

test('whisper-tiny’s WER on LibriSpeech rises as the measured SNR falls', async () => {
  const [header, ...all] = readFileSync(TABLE, 'utf8').trim().split('\n');
  const pathOf = (row: string) => row.split(',')[0];
  // Of about 3 to 6 s.
  const short = all.filter((row) => Math.abs(statSync(dataPath(pathOf(row))).size - 80e3) < 30e3);
  const tested = short.filter((row) => row.includes(',test,'));
  const rows = range(CLIPS).map((at) => tested[Math.floor((at * tested.length) / CLIPS)]);
  const data = await writeCorpus(place('data'), {
    ...Object.fromEntries(rows.map((row) => [pathOf(row), readFileSync(dataPath(pathOf(row)))])),
    'metadata.csv': [header, ...rows].join('\n'),
  });
  const only = '--rt60 none --overlap none --no-telephone'.split(' ');
  const stress = (what: string, ...flags: string[]) => command(['stress', what, data, ...only, ...flags]);

  const out = place('audio');
  stress('export', '--snr', `40,${SNRS}`, '--out', out);
  const errors = [];
  for (const { id } of JSON.parse(readFileSync(join(out, 'stress-test.json'), 'utf8')).sheet.rows) {
    const read = (folder: string) =>
      decodeAudio(new Uint8Array(readFileSync(join(out, folder, `${id}.wav`))), id);
    const clean = await read('clean');
    const noise = (await read('noise_40db')).map((sample, i) => sample - clean[i]);
    for (const snr of SNRS)
      errors.push(Math.abs(measuredSnr(clean, await read(`noise_${snr}db`), noise) - snr));
  }
  const whisper = ['--system', WHISPER, '--spoken-language', 'en', '--system-max-tokens', '48'];
  const [{ points }] = stress('system', '--snr', `${SNRS}`, ...whisper).curves;
  console.log(`Largest error of an SNR: ${Math.max(...errors)} dB.`, JSON.stringify(points));

  expect(errors).toHaveLength(CLIPS * SNRS.length);
  expect(Math.max(...errors)).toBeLessThan(0.1);
  expect(points[0].value).toBeLessThan(35);
  for (const at of range(SNRS.length)) expect(points[at + 1].value).toBeGreaterThan(points[at].value);
});
