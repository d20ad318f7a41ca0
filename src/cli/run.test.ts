import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Shell } from '../../testing/cli.ts';
import * as corpora from '../../testing/corpora.ts';
import { tempFolder } from '../../testing/files.ts';
import { fixturePath } from '../../testing/paths.ts';

const withData = (corpus = corpora.classFolders()) => new Shell(corpora.below('clips', corpus));
const CLASSIFY = 'run --upstream fbank --task classify --data clips';
const BRIEF = `${CLASSIFY} --steps 40 --lr 0.001,0.01`;

describe('an official layout, through to its report', () => {
  async function evaluate(task: string, corpus: corpora.Corpus) {
    const shell = withData(corpus);
    expect((await shell.json('inspect clips')).suggestedTask).toBe(task);
    const result = await shell.json(`run --upstream fbank --task ${task} --data clips --out out`);
    expect(JSON.parse(shell.text('out/result.json'))).toEqual(result);
    expect(result.metrics.accuracy.value).toBeGreaterThan(85);
    const report = shell.text('out/report.html');
    expect(report).toContain(`>${result.metrics.accuracy.value.toFixed(1)}%<`);
    return { result, report };
  }

  it('Speech Commands has silence, unknown words and the hash split', async () => {
    const { result, report } = await evaluate('ks', corpora.speechCommands());
    expect(result.slots[0].classes).toHaveLength(12);
    expect(result.predictions).toHaveLength(24);
    expect(result.data.clips.train).toBeGreaterThanOrEqual(48);
    expect(report).toMatch(/_silence_/);
    expect(report).toMatch(/_unknown_/);
  });

  it('VoxCeleb1 follows its split file', async () => {
    const { result, report } = await evaluate('sid', corpora.voxCeleb1());
    expect(result.data.clips).toEqual({ train: 24, dev: 8, test: 12 });
    expect(report).toContain('id10004');
  });

  it('IEMOCAP has five folds', async () => {
    const { result, report } = await evaluate('er', corpora.iemocap());
    expect(result.folds).toHaveLength(5);
    expect(result.predictions).toHaveLength(50);
    expect(report).toContain('mean of 5 folds');
  });

  it('Fluent Speech Commands has three slots', async () => {
    const { report } = await evaluate('ic', corpora.fluentSpeechCommands());
    expect(report).toMatch(/Confusion: action.*Confusion: object.*Confusion: location/s);
  });
});

it('prints a summary, and keeps different runs apart by default', async () => {
  const shell = withData();
  const { stdout, stderr } = await shell.succeeds(BRIEF);
  expect(stdout).toMatch(/^Accuracy +100\.0% \(95% interval/);
  expect(stderr).not.toMatch(/[^\P{Cc}\n]/u);
  const report = /^Report +(.*)$/m.exec(stdout)![1];
  expect(readdirSync(shell.path(join(report, '..')))).toEqual([
    'head-1.safetensors',
    'predictions.csv',
    'recipe.json',
    'report.html',
    'result.json',
  ]);
  await shell.succeeds(`${BRIEF} --seed 2`);
  await shell.succeeds(BRIEF);
  expect(readdirSync(shell.path('results'))).toHaveLength(2);
});

it('runs the recipe that it wrote from another folder, and lets flags override it', async () => {
  const shell = withData();
  const model = fixturePath('onnx/wav2vec2-ctc/model.safetensors');
  const first = await shell.json(`${BRIEF} --upstream ${model} --share 0.5,1 --runtime wasm --out out`);
  expect(first.layerWeights).toHaveLength(first.upstream.layers.length);
  expect(shell.text('out/report.html')).toContain('Training share');

  const again = `run ${shell.path('out/recipe.json')}`;
  const second = await shell.json(`${again} --cache fresh`, tempFolder());
  expect([second.id, second.sweep, second.predictions]).toEqual([first.id, first.sweep, first.predictions]);

  const third = await shell.json(`${again} --lr 0.02`);
  expect(third.sweep.map((run: any) => run.lr)).toEqual([0.02]);
  expect(third.execution.extractedClips).toBe(0);
});

it("takes a recipe's relative paths from its own folder", async () => {
  const recipe = { upstream: 'mfcc', task: 'classify', data: '../clips', steps: 10 };
  const shell = new Shell({
    ...corpora.below('clips', corpora.classFolders()),
    'plans/a.json': `\ufeff${JSON.stringify(recipe)}`,
  });
  expect((await shell.json('run plans/a.json')).upstream.name).toBe('mfcc');
});
