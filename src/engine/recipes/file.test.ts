import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { faultLine } from './faults.ts';
import { cellName, checkFields, checkText, recipeText } from './file.ts';
import { jsonSchema } from './schema.ts';

const BASE = { upstream: 'model', data: 'd', task: 'asr', steps: 10 };
const faultsOf = (fields: object) =>
  checkFields({ ...BASE, ...fields })
    .faults.map(faultLine)
    .join('\n');

test.each([
  [{ stpes: 1 }, /^stpes: .*Did you mean steps\?$/],
  [{ learning_rate: [1] }, /^learning_rate: .*mean lr\?$/],
  [{ rank: 4 }, /^rank: .*mean tuning\.rank\?$/],
  [{ gird: {} }, /^gird: .*mean grid\?$/],
  [{ tuning: { method: 'lora', rnak: 4 } }, /^tuning\.rnak: .*mean rank\?$/],
  [{ tuning: { methd: 'lora' } }, /^tuning\.methd: .*mean method\?$/],
  [{ tuning: { method: 'full', rank: 4 } }, /^tuning\.rank: .*here are method, lr\.$/],
  [{ task: 'ml-asr', options: { encodr: 'conformer' } }, /^options\.encodr: .*mean encoder\?$/],
  [{ task: 'ml-asr', options: { encoder: 'lstm' } }, /^options\.encoder: must be transformer or/],
  [{ task: 'clasify' }, /^task: .*mean classify\?$/],
  [{ lr: 0.1 }, /^lr: must be a list, not 0\.1\.$/],
  [{ tuning: { method: 'partial', layers: [1] } }, /^tuning\.layers: must be the first and the last/],
  [{ tuning: { method: 'random', width: 10, heads: 4 } }, /^tuning\.heads: 4 heads do not divide/],
  [{ upstream: 'fbank', tuning: { method: 'full' } }, /^tuning: fbank has no weights/],
  [{ loss: 'cross-entropy' }, /^loss: cross-entropy does not fit asr, whose loss is ctc\.$/],
  [{ task: 'qbe', loss: 'ctc' }, /^loss: .*trains nothing/],
  [{ task: 'ml-asr', head: 'conformer' }, /^head: .*Set options\.encoder to "conformer"/],
  [{ noise: 'n' }, /^noise: asr does not use one\.$/],
  [{ formatVersion: 2, novel: true }, /^formatVersion: .*newer release.*$/],
  [{ grid: { 'tuning.dept': [1] } }, /^grid\.tuning\.dept: .*mean tuning\.depth\?$/],
  [{ grid: { steps: [1, 2] } }, /^grid\.steps: cannot vary/],
  [
    { grid: { runtime: ['wasm', 'onnx'], seed: [1, 2] } },
    /^grid\.runtime: cannot be all that two runs differ in.*$/,
  ],
  [{ grid: { seed: 1 } }, /^grid\.seed: must be a list/],
  [{ grid: { width: [8, 0], seed: [1, 2] } }, /^grid\.width: must be at least 1, not 0\.$/],
  [{ steps: undefined, grid: { seed: [1] } }, /^steps: must be given with a grid/],
  [{ grid: { seed: Array(200).fill(1), width: [1, 2] } }, /^grid: it has 400 runs, and the limit is 256/],
])('%j is refused by its field', (fields, fault) => expect(faultsOf(fields)).toMatch(fault));

test('a head and a loss that fit are taken, and are no part of the run', () => {
  const [{ recipe }] = checkFields({
    ...BASE,
    task: 'se',
    options: { version: 2 },
    loss: 'l1',
    head: 'blstm',
  }).cells;
  expect(recipe.options).toMatchObject({ version: '2' });
  expect(recipe).not.toHaveProperty('loss');
});

test('grids give each distinct run once', () => {
  const grid = [
    { 'tuning.rank': [2, 4], tuning: [{ method: 'lora' }], seed: [1, 1] },
    { tuning: [null], upstream: ['mfcc'] },
  ];
  const { cells } = checkFields({ ...BASE, tuning: { method: 'full' }, grid });
  expect(cells.map(({ recipe }) => recipe.tuning)).toMatchObject([{ rank: 2 }, { rank: 4 }, undefined]);
  expect(cellName(cells[2])).toBe('tuning none, mfcc');
});

test('the JSON Schema takes a grid, and refuses a misspelt key', () => {
  const schema = z.fromJSONSchema({ ...jsonSchema(), if: undefined, else: undefined });
  expect(schema.safeParse({ ...BASE, grid: { 'tuning.rank': [1] } }).success).toBe(true);
  expect(schema.safeParse({ ...BASE, tuning: { method: 'lora', rnak: 1 } }).success).toBe(false);
});

test('any JSON gives runs or faults, and is written back as it was', () => {
  const field = fc.constantFrom('grid', 'tuning', 'options', 'lr', 'loss', '__proto__', 'task');
  fc.assert(
    fc.property(field, fc.jsonValue(), fc.boolean(), (name, value, inGrid) => {
      const fields = { ...BASE, ...(inGrid ? { grid: { [name]: [value] } } : { [name]: value }) };
      const { cells, faults } = checkText(recipeText(fields));
      expect(cells.length > 0).toBe(faults.length === 0);
      expect(JSON.stringify(JSON.parse(recipeText(fields)))).toBe(JSON.stringify(fields));
    }),
    { seed: 1, numRuns: 200 },
  );
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  expect(checkText(`{"grid": {"lr": ${deep}}}`).faults.length).toBeGreaterThan(0);
});
