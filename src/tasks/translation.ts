import type { Clip } from '../datasets/manifest.ts';
import type { Task } from './task.ts';

/** Of CoVoST 2 from English, before SUPERB-SG's filters take a few. */
export const FROM_ENGLISH_CLIPS = { train: 289_430, dev: 15_531, test: 15_531 };

/** The 21 languages that CoVoST 2 translates into English. The grouping is unconfirmed. */
export const COVOST_GROUPS = {
  'High resource': 'fr de es ca'.split(' '),
  'Mid resource': 'fa it ru pt zh-CN'.split(' '),
  'Low resource': 'tr ar et mn nl sv-SE lv sl ta ja id cy'.split(' '),
};

const SHARED = {
  kind: 'translation',
  labels: ['translation'],
  options: {
    target: { name: 'Target language', hint: 'A code such as de. By default, the dataset’s.' },
    tokenizer: {
      name: 'BLEU’s tokeniser',
      values: {
        auto: 'By the script of the translations',
        '13a': '13a, for text with spaces',
        zh: 'Chinese',
        char: 'Characters',
        intl: 'International punctuation',
        none: 'Spaces only',
      },
    },
    beam: { name: 'Beam', hint: '1 to 100. By default 5, or 20 under the official preset.' },
  },
} satisfies Partial<Task>;

const trainingWith = (then: 'jump' | 'root'): Task['training'] => ({
  describe: (width) =>
    `Softmax layer weights, two gated convolutions, and a Transformer encoder and decoder of width ${width} that write characters under smoothed cross-entropy`,
  official: {
    width: 512,
    steps: 32_000,
    evaluateEvery: 2000,
    batchSize: 32,
    batchFrames: 10_000,
    accumulate: 8,
    order: 'buckets',
    rates: [1e-3],
    warmUp: { steps: 10_000, then },
  },
  quick: {
    rates: [5e-3, 2e-3],
    batchSize: 8,
    epochs: 40,
    leastSteps: 1600,
    leastWidth: 64,
    warmUpShare: 0.1,
  },
  probeRate: 2e-3,
});

const CHARACTERS =
  'The head writes plain characters: it has no SentencePiece mark before a sentence, and never gives a special symbol.';

const st: Task = {
  ...SHARED,
  id: 'st',
  name: 'Speech translation',
  family: 'SUPERB-SG',
  summary: 'The translation of each clip, with an attention decoder, on CoVoST 2 from English into German.',
  translation: { into: 'de', byLanguage: false },
  training: trainingWith('jump'),
  corpus: { layout: 'covost2', name: 'CoVoST 2 from English into German', clips: {} },
  knownDifferences: [
    CHARACTERS,
    'A reference keeps the characters that training lacks. s3prl scores them as <unk>.',
  ],
};

const covost2: Task = {
  ...SHARED,
  id: 'covost2',
  name: 'Translation from many languages',
  family: 'XTREME-S',
  summary: 'One head for all source languages, each scored alone, on CoVoST 2 into English.',
  translation: { into: 'en', byLanguage: true },
  training: trainingWith('root'),
  corpus: {
    layout: 'covost2',
    name: 'CoVoST 2 into English',
    clips: { train: 652_586, dev: 94_780, test: 96_780 },
  },
  knownDifferences: [
    'XTREME-S fixes no head or optimiser. These are SUPERB-SG’s, with a rate that falls without a jump.',
  ],
};

export const translationTasks = [st, covost2];

/** XTREME-S's for several source languages, or for CoVoST 2 into English. */
export function translationTaskFor(clips: readonly Clip[]): Task {
  const valuesOf = (column: string) => new Set(clips.map(({ labels }) => labels.get(column)));
  return valuesOf('language').size > 1 || valuesOf('target_language').has('en') ? covost2 : st;
}
