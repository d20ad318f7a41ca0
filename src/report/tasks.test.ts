import { describe, expect, it } from 'vitest';
import { madeUpResult, resultsLike, textOf } from '../../testing/result.ts';
import { range } from '../base/collections.ts';
import { Random } from '../base/random.ts';
import { renderReport, renderStandings } from '../cli/report.ts';
import type { Result } from '../engine/result.ts';
import { standings } from '../engine/suite/standings.ts';
import { strokes } from './widgets/strokes.ts';

const hubert = resultsLike('HuBERT Base');
const resultFor = (id: string, changes: Partial<Result> = {}): Result => ({
  ...hubert.find(({ task }) => task.id === id)!,
  slots: [],
  ...changes,
});
const matters = [{ description: 'Too few steps.', matters: true }];
const random = new Random('report');
const MARKUP = '<img src=x';

/** Also checks that it is small, has no holes, and keeps the user's text as text. */
function read(result: Result): string {
  const html = renderReport(result);
  expect(html.length).toBeLessThan(150_000);
  expect(html).not.toMatch(/NaN|undefined|Infinity|<img/);
  return textOf(html);
}

describe('at official sizes', () => {
  it('aligns transcripts from best to worst, and counts each kind of error', () => {
    const predictions = range(2620).map((clip) => ({
      id: `${MARKUP}${clip}`,
      expected: ['THE CAT SAT DOWN HERE'],
      predicted: [clip === 7 ? 'THE HAT SAT HERE NOW' : 'THE CAT SAT DOWN HERE'],
    }));
    const withLanguageModel = predictions.map(() => 'THE CAT SAT DOWN <img>');
    const missingWords = [{ word: 'ZYX', clips: 3 }];
    const text = read(
      resultFor('asr', {
        predictions,
        details: { kind: 'transcripts', tokens: 'words', missingWords, withLanguageModel },
      }),
    );
    expect(text).toContain('2,619 of 2,620 test clips had no error');
    expect(text).toMatch(
      /Worst \S+ src=x7: 3 errors in 5 words THE CAT HAT SAT .*With the language model: 1 error/,
    );
    expect(text).toContain('CAT → HAT 1');
    expect(text).toContain('ZYX (3 clips)');
  });

  it('aligns a sample of a very large test set, and says so', () => {
    const predictions = range(9000).map((clip) => ({ id: `${clip}`, expected: ['A'], predicted: ['A'] }));
    const details = { kind: 'transcripts' as const, tokens: 'characters' as const, missingWords: [] };
    expect(read(resultFor('asr', { predictions, details }))).toContain(
      '3,000 of 3,000 test clips, taken evenly from 9,000, had no error',
    );
  });

  it('draws the DET curve of 37,720 trials', () => {
    const trials = range(37_720).map((n) => ({
      first: MARKUP,
      second: `${n}`,
      same: n % 2 === 0,
      score: random.next() - 0.9 * (n % 2),
    }));
    expect(read(resultFor('asv', { details: { kind: 'verification', trials } }))).toMatch(
      /37,720 trials.*EER 5\.11%/,
    );
  });

  it('splits the error of 3,000 recordings into its parts', () => {
    const turn = (start: number, end: number) => [{ speaker: MARKUP, start, end }];
    const recordings = range(3000).map((n) => ({
      id: `${n}`,
      seconds: 12,
      reference: turn(0, 10),
      hypothesis: turn(2, 11),
      der: 30,
    }));
    const text = read(
      resultFor('sd', { details: { kind: 'diarization', threshold: 0.5, medianWidth: 11, recordings } }),
    );
    expect(text).toContain('Missed speech 20.0% False alarm 10.0% Wrong speaker 0.0%');
    expect(text.match(/30\.0% error/g)).toHaveLength(8);
  });

  it('marks the layer that dev chose for a search, not the best on test', () => {
    const hits = range(10).map((n) => ({ id: `${MARKUP}${n}`, score: -n, relevant: n === 1 }));
    const details: Result['details'] = {
      kind: 'search',
      layer: 2,
      devLayerScores: [11, 12, 13],
      curve: range(200).map((n) => ({ threshold: 5 - n / 20, value: 7 - (n - 20) ** 2 / 50 })),
      documents: range(2438).map(String),
      queries: range(138).map((n) => ({ id: `q${n}`, targets: 4, hits })),
      example: {
        query: 'q0',
        document: MARKUP,
        rows: 48,
        columns: 160,
        distances: range(48 * 160).map(() => random.next()),
        path: [[0.5, 3]],
      },
    };
    const text = read(resultFor('qbe', { details, layerWeights: [], sweep: [], shareCurve: [] }));
    expect(text).toContain('block 1 12.0% 79.0% block 2 chosen 13.0% 62.0%');
    expect(text).toContain('q0 4 ○ ● ○');
    expect(text).not.toMatch(/Learning-rate|Training curves/);
  });

  it('plots numbers, and lists the largest errors', () => {
    const predictions = range(10_000).map((n) => ({
      id: `c${n}`,
      expected: ['3'],
      predicted: [n === 9 ? '-1.5' : '3.1'],
    }));
    expect(
      read(madeUpResult([], { predictions, slots: [], chance: 1, details: { kind: 'numbers' } })),
    ).toMatch(/500 of the 10,000.* c9 3 -1\.5 /);
  });
});

it('takes the lowest error for the best layer, and shows a dropped rate as such', () => {
  const result = resultFor('pr');
  const html = renderReport({
    ...result,
    sweep: result.sweep.map((run) => (run.chosen ? run : { ...run, test: undefined })),
  });
  expect(textOf(html)).toMatch(/5\.41% lower is better.*1e-4 dropped at 300 200 60\.0% –/);
  expect(
    [...html.matchAll(/class="r-top"><div class="r-bar"><span>([^<]*)/g)].map(([, text]) => text),
  ).toEqual(['55.0%', '0.500']);
});

it('lists predictions, and no confusion, for a test split without labels', () => {
  const { metrics, ...result } = madeUpResult(['cat', 'dog']);
  const text = read({
    ...result,
    metrics: { dev_accuracy: metrics.accuracy },
    predictions: [{ id: 'a.wav', expected: [], predicted: ['dog'] }],
  });
  expect(text).toContain('Clip Predicted a.wav dog');
  expect(text).not.toMatch(/Confusion|on test/);
});

describe('published results', () => {
  it('rank a result only when no deviation matters', () => {
    expect(read(resultFor('pr'))).toMatch(
      /1\. WavLM Large published .* 6\. My HuBERT Base this result .*SUPERB leaderboard/,
    );
    const text = read(resultFor('pr', { deviations: matters }));
    expect(text).toContain('My HuBERT Base this result, not ranked');
    expect(text).not.toContain('1. WavLM Large');
  });

  it('rank an upstream only with ten comparable tasks', () => {
    const [pr, ...rest] = resultsLike('WavLM Large');
    const others = [{ ...pr, deviations: matters, hashes: { ...pr.hashes, testSet: 'other' } }, ...rest];
    const text = textOf(
      renderStandings(standings([...hubert, ...others, ...resultsLike('APC').slice(0, 2)])),
    );
    expect(text).toMatch(
      /Not ranked.* My WavLM Large 1144\.5\* – 3\.06\* 3\.44 .* My APC – – 41\.98 .*Ranked by.* \d\. My HuBERT Base 941\.0 /,
    );
    expect(text).toContain('tested on different clips in PR.');
    expect(text).toContain('KS, QbE, SID, ASV, SD, IC, SF, ER QbE, SID, ASV, SD, ER, ST, SE, SS');
    expect(text).toContain('Mean points on PR, ASR*');
  });
});

it('draws each run of cells as one stroke', () => {
  expect(strokes(2, 5, (row, column) => ['##.#.', '....#'][row][column] === '#')).toBe(
    'M0 0.5h2m1 0h1M4 1.5h1',
  );
});
