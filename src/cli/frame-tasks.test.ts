import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { Shell } from '../../testing/cli.ts';
import { below, classFolders, type Corpus } from '../../testing/corpora.ts';
import * as corpora from '../../testing/corpora-frames.ts';
import { tempFolder } from '../../testing/files.ts';

const BRIEF = '--upstream fbank --data data --steps 4 --width 8 --lr 0.01 --train-on wasm --out out';
const WORDS = 'BAD BED BIT MAP MEN NET PAN PET PIN SAD SET SIT TAB TEN DIM'.split(' ');

async function evaluate(flags: string, corpus: Corpus, beside: Corpus = {}) {
  const shell = new Shell({ ...below('data', corpus), ...beside });
  const printed = await shell.succeeds(`run ${BRIEF} ${flags}`);
  const lines = (name: string) => shell.text(`out/${name}`).trimEnd().split('\n');
  const result = JSON.parse(shell.text('out/result.json'));
  return { shell, ...printed, lines, result, report: shell.text('out/report.html') };
}

it('pr takes lexicons and a budget, shows its plan, and writes a recipe that runs from elsewhere', async () => {
  const entries = (words: string[]) => words.map((word) => `${word} ${[...word].join(' ')}\n`).join('');
  const { shell, stdout, stderr, result, report, lines } = await evaluate(
    '--task pr --budget-gb 0.001 --lexicon a.txt b.txt',
    corpora.libriSpeech(),
    { 'a.txt': entries(WORDS.slice(0, 7)), 'b.txt': entries(WORDS.slice(7, -1)) },
  );
  expect(stderr).toMatch(/Estimated time: .*Storage: .*budget of 1\.0 MB\. The rest.*lacks DIM.*Training/s);
  expect(stdout).toMatch(/^Phone error rate +\d/);
  expect(report).toMatch(/Alignments.*missing from the lexicon.*DIM \(\d+ clips\).*not ranked/s);
  expect(lines('predictions.csv')[0]).toBe('id,speaker,expected,predicted');
  expect((await shell.json(`run ${shell.path('out/recipe.json')}`, tempFolder())).id).toBe(result.id);
});

it('asr decodes with a gzipped language model', async () => {
  const unigrams = ['<s>', '</s>', '<unk>', ...WORDS].map((word) => `-1.2\t${word}\n`);
  const arpa = `\\data\\\nngram 1=${unigrams.length}\n\n\\1-grams:\n${unigrams.join('')}\n\\end\\\n`;
  const { stdout, report, lines } = await evaluate(
    '--task asr --language-model lm.gz',
    corpora.libriSpeech(),
    { 'lm.gz': gzipSync(arpa) },
  );
  expect(stdout).toMatch(/^Word error rate with the language model +\d/m);
  expect(report).toContain('With the language model:');
  expect(lines('predictions.csv')[0]).toMatch(/,predicted_with_language_model$/);
});

it('sf has two scores', async () => {
  const { shell, stdout, report } = await evaluate('--task sf', corpora.snips());
  expect(stdout).toMatch(/^Slot-type F1 .*\nSlot-value character error rate /);
  expect(report).toContain('B-person');
  expect((await shell.succeeds('inspect data')).stdout).toMatch(/Transcripts +68 clips\nSlots +2 types/);
});

it('asv scores every trial', async () => {
  const { shell, report, lines } = await evaluate('--task asv', corpora.voxCeleb1Trials());
  expect(report).toMatch(/66 trials.*DET curve.*EER \d/s);
  expect(lines('trials.csv')).toHaveLength(67);
  expect((await shell.succeeds('inspect data')).stdout).toMatch(/Trials +66 pairs/);
});

it('sd takes Libri2Mix, and writes RTTM', async () => {
  const { shell, report, result, lines } = await evaluate('--task sd', corpora.libri2Mix());
  expect(report).toMatch(/12 recordings.*Speaker timelines/s);
  expect(lines('predictions.rttm')).toHaveLength(
    result.details.recordings.flatMap((one: any) => one.hypothesis).length,
  );
  expect((await shell.succeeds('inspect data')).stdout).toMatch(/Turns +136, with up to 2 speakers/);
});

it('sd mixes LibriSpeech with noise from another folder', async () => {
  const { shell, result } = await evaluate(
    '--task sd --noise wham_noise',
    corpora.libriSpeech(),
    corpora.whamNoise(),
  );
  expect(result.data.splitRule).not.toContain('No noise');
  expect(JSON.parse(shell.text('out/recipe.json')).noise).toBe(shell.path('wham_noise'));
});

it('qbe lists its hits', async () => {
  const { shell, report, lines } = await evaluate('--task qbe', corpora.quesst14());
  expect(report).toMatch(/6 queries in 20 documents.*Best match.*top hits/s);
  expect(report).not.toContain('Learning-rate sweep');
  expect(lines('hits.csv')).toHaveLength(61);
  expect((await shell.succeeds('inspect data')).stdout).toMatch(/Queries +12 clips/);
});

it('regress predicts for a test split without labels', async () => {
  const clips = classFolders(8);
  const rows = Object.keys(clips).map((path, row) => {
    const split = ['train', 'train', 'dev', 'test'][row % 4];
    return `${path},${split === 'test' ? '' : -path.length},${split}\n`;
  });
  const corpus = { ...clips, 'metadata.csv': `file_name,pitch,split\n${rows.join('')}` };
  const { stdout, report, lines } = await evaluate('--task regress --no-probe-layers', corpus);
  expect(stdout).toMatch(/^RMS error on dev /);
  expect(report).toContain('The test clips have no labels. Every prediction');
  expect(lines('predictions.csv').slice(0, 2)).toEqual([
    'id,predicted',
    expect.stringMatching(/wav,-[\d.]+$/),
  ]);
});
