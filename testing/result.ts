import { range } from '../src/base/collections.ts';
import { parseRecipe } from '../src/engine/recipe.ts';
import type { Result } from '../src/engine/result.ts';
import { PUBLISHED } from '../src/tasks/published.ts';
import { findTask } from '../src/tasks/registry.ts';

/** Made-up figures, for testing what shows a result. Each class has four clips, and every fifth clip is wrong. */
export function madeUpResult(classes: string[], changes: Partial<Result> = {}): Result {
  const devMeasure = { name: 'Accuracy', unit: '%', lowerIsBetter: false };
  const accuracy = { ...devMeasure, value: 80, interval: [71.25, 88.5] as [number, number] };
  return {
    formatVersion: 1,
    id: 'a'.repeat(64),
    createdAt: '2020-02-03T04:05:06Z',
    task: { id: 'classify', name: 'Classification', protocol: 'A linear head on the mean over time.' },
    recipe: parseRecipe({ upstream: 'model', data: 'clips', task: 'classify' }),
    hashes: { upstream: 'b'.repeat(64), data: 'c'.repeat(64), testSet: 'd'.repeat(64) },
    upstream: {
      name: 'model',
      architecture: 'HuBERT',
      summary: '2 × 8, post-norm',
      container: 'safetensors',
      hash: 'b'.repeat(64),
      layers: ['front end', 'block 1', 'block 2'],
      width: 8,
      stride: 320,
      normalisation: { description: 'None', source: 'config.json' },
      longAudio: 'Windows of 30 s.',
      parameters: 1234,
      gmacs: 1.5,
      tensors: { used: ['a'], ignored: ['b'] },
      notes: [],
    },
    data: {
      name: 'clips',
      description: 'A folder per class.',
      splitRule: 'Its own split.',
      drawnFrom: null,
      clips: { train: 100, dev: 20, test: 4 * classes.length },
      audioSeconds: 200,
      excluded: [],
    },
    metrics: { accuracy },
    intervalMethod: 'Resampled by clip.',
    bySpeaker: false,
    headWidth: 256,
    chance: 100 / classes.length,
    layerWeights: [0.2, 0.5, 0.3],
    layerScores: [55, 79, 62],
    devMeasure,
    sweep: [1e-4, 1e-3, 1e-2].map((lr, index) => ({
      lr,
      chosen: index === 1,
      bestStep: 200,
      dev: [60, 82, 75][index],
      test: [58, 80, 77][index],
      curve: [100, 200, 300].map((step) => ({
        step,
        loss: 100 / step / (index + 1),
        dev: 50 + 9 * index + step / 50,
      })),
    })),
    shareCurve: [{ share: 1, trainClips: 100, score: accuracy }],
    slots: [{ name: 'label', classes }],
    predictions: range(4 * classes.length).map((clip) => ({
      id: `${clip}.wav`,
      expected: [classes[clip >> 2]],
      predicted: [classes[((clip >> 2) + Number(clip % 5 === 0)) % classes.length]],
    })),
    details: { kind: 'classes' },
    deviations: [{ description: 'Not a SUPERB corpus.', matters: true }],
    notes: [],
    execution: {
      runtimes: ['wasm'],
      threads: 2,
      extractedClips: 5,
      cachedClips: 0,
      seconds: { features: 1, training: 2, total: 3 },
    },
    ...changes,
  };
}

/** A made-up result for each of SUPERB's tasks, with a published model's scores and no deviation. */
export function resultsLike(model: string): Result[] {
  const { scores } = PUBLISHED.find((published) => published.model === model)!;
  const base = madeUpResult(['a', 'b']);
  const own = Object.entries(scores).filter(([id]) => findTask(id).family === 'SUPERB');
  return own.map(([id, values]) => ({
    ...base,
    id: `${model} ${id}`,
    task: { ...base.task, id },
    upstream: { ...base.upstream, name: `My ${model}`, hash: model },
    metrics: Object.fromEntries(
      Object.entries(values!).map(([name, value]) => [
        name,
        { name, value: value!, unit: '%', lowerIsBetter: /er(_lm)?$/.test(name) },
      ]),
    ),
    deviations: [],
  }));
}

/** What a page says, without its markup. */
export function textOf(html: string): string {
  return html
    .replace(/<style>.*<\/style>/s, '')
    .replace(/<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ');
}
