import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { madeUpResult, textOf } from '../../testing/result.ts';
import { range, sum } from '../base/collections.ts';
import { renderReport } from '../cli/report.ts';
import { linearAxis, logAxis, settingsAxis } from './widgets/chart.ts';
import { confusionRows, hardestClasses, mistakes } from './details/confusion.ts';

const small = madeUpResult(['cat', 'dog', 'owl']);

describe('the saved report', () => {
  it('gives the score, the layers, the sweep and the confusion matrix', () => {
    const text = textOf(renderReport(small));
    expect(text).toContain(
      'Accuracy on test, 12 clips 80.0% higher is better 95% interval 71.3 to 88.5% Chance 33.3%',
    );
    expect(text).toContain('front end 0.200 55.0% block 1 0.500 79.0% block 2 0.300 62.0%');
    expect(text).toContain('1e-3 chosen 200 82.0% 80.0%');
    expect(text).toContain('cat 3 1 75.0% dog 3 1 75.0% owl 1 3 75.0%');
    expect(text).toContain('matters Not a SUPERB corpus.');
    expect(text).not.toMatch(/Training share|Folds|undefined|NaN/);
  });

  it('carries its styles and refers to nothing outside', () => {
    const html = renderReport(small);
    expect(html).toMatch(/<style>.*--accent:.*\.r-matrix.*<\/style>/s);
    expect(html).not.toMatch(/<script|url\(|@import|src=|https?:/);
  });

  it('puts notes on the model before the charts', () => {
    const html = renderReport({ ...small, upstream: { ...small.upstream, notes: ['Fine-tuned.'] } });
    expect(textOf(html)).toMatch(/Before you read this result Fine-tuned\. Layers/);
  });

  it('keeps every string of a result as text', () => {
    const markup = '"\'></title></style><!--<img src=x onerror=alert(1)>-->';
    const excluded = [{ id: 'a', reason: 'a: empty' }];
    const full = { ...small, notes: ['note'], data: { ...small.data, excluded } };
    const tainted = JSON.parse(JSON.stringify(full), (_, value) =>
      typeof value === 'string' ? value + markup : value,
    );
    const html = renderReport(tainted);
    expect(html).not.toContain('<img');
    expect(html.match(/<\/style>/g)).toHaveLength(1);
    expect(html).toContain('>cat"\'>&lt;/title>&lt;/style>&lt;!--&lt;img src=x onerror=alert(1)>--></span>');
    expect(html).toContain('title="cat&quot;');
  });

  it('stays small with 1,251 classes and 10,000 excluded clips', () => {
    const result = madeUpResult(range(1251).map((index) => `id${index}`));
    result.data.excluded = range(10_000).map((index) => ({ id: `${index}`, reason: `${index}.wav: empty` }));
    const html = renderReport(result);
    expect(html.length).toBeLessThan(80_000);
    expect(textOf(html)).toMatch(
      /250 of 1,251 tested classes had no mistake.*id0 → id1 1 of 4.*Excluded clips \(10,000\)/,
    );
  });

  it('shows folds, shares and a matrix for each slot', () => {
    const text = textOf(
      renderReport({
        ...small,
        folds: [1, 2].map((fold) => ({ fold, score: 70 + fold })),
        sweep: [1, 2].flatMap((fold) => small.sweep.map((run) => ({ ...run, fold }))),
        shareCurve: [
          { share: 0.1, trainClips: 10, score: { ...small.metrics.accuracy, value: 41 } },
          ...small.shareCurve,
        ],
        slots: ['action', 'object'].map((name) => ({ name, classes: ['x', 'y'] })),
        predictions: [{ id: 'a', expected: ['x', 'y'], predicted: ['x', 'x'], fold: 2 }],
      }),
    );
    expect(text).toContain('Fold 1 0 1e-3 71.0% Fold 2 1 1e-3 72.0%');
    expect(text).toContain('10% 10 41.0%');
    expect(text).toMatch(/Confusion: action.* x 1 100.0%.*Confusion: object.*y → x 1 of 1/);
  });

  it('takes names and units from the result', () => {
    const sdr = { name: 'SDR', unit: 'dB', lowerIsBetter: false };
    const text = textOf(
      renderReport({ ...small, metrics: { sdr: { ...sdr, value: 9.25 } }, devMeasure: sdr }),
    );
    expect(text).toContain('SDR on test, 12 clips 9.25 dB');
    expect(text).not.toContain('Accuracy');
  });

  it('draws one learning rate that diverged at once', () => {
    const html = renderReport({
      ...small,
      sweep: [{ ...small.sweep[1], curve: [{ step: 1, loss: null, dev: 0 }] }],
    });
    expect(html).toContain('Diverged: 1e-3.');
    expect(html).not.toMatch(/NaN|Infinity/);
  });
});

it('counts every prediction once, whatever the classes are called', () => {
  const name = fc.constantFrom('a', 'b', '__proto__', '');
  fc.assert(
    fc.property(fc.array(fc.tuple(name, name)), (pairs) => {
      const predictions = pairs.map(([a, b]) => ({ id: '', expected: [a], predicted: [b] }));
      const rows = confusionRows(predictions, 0, ['a']);
      const wrong = pairs.filter(([a, b]) => a !== b);
      expect(sum(rows.map((row) => row.correct))).toBe(pairs.length - wrong.length);
      expect(sum(mistakes(rows).map((mistake) => mistake.count))).toBe(wrong.length);
      expect(new Set(hardestClasses(rows).map((row) => row.expected))).toEqual(
        new Set(wrong.map(([a]) => a)),
      );
    }),
  );
});

it('keeps every value inside its axis, under distinct ticks', () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: 1e-9, max: 1e6, noNaN: true }), { minLength: 1 }), (values) => {
      for (const axis of [linearAxis(values), logAxis([0, ...values]), settingsAxis(values)]) {
        for (const value of values) expect(Math.abs(axis.at(value) - 50)).toBeLessThan(50.001);
        expect(new Set(axis.ticks).size).toBe(axis.ticks.length);
      }
    }),
  );
});
