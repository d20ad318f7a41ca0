import { existsSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { Random } from '../../src/base/random.ts';
import type { Metric } from '../../src/engine/result.ts';
import { challengeCorpus, mlSuperbCorpus } from '../../testing/corpora-ml-superb.ts';
import { commonVoiceCorpus } from '../../testing/corpora-voice.ts';
import {
  fleursCorpus,
  mlsCorpus,
  spokenTable,
  voxPopuliCorpus,
  type Spoken,
} from '../../testing/corpora-xtreme.ts';
import type { Corpus } from '../../testing/corpora.ts';
import { modelPath } from '../../testing/paths.ts';
import { HAS_PROMPTS, shortPrompts } from '../../testing/prompts.ts';
import { runOn } from '../command.ts';

test.skip(!HAS_PROMPTS, 'It needs the prompts in docs/ml-superb.md.');

const MODEL = modelPath('facebook/wav2vec2-base-960h');
/** Their headline is WER, and FBANK gets hardly a whole word right in so few steps. */
const ON_MODEL = ['mls', 'voxpopuli', 'ood-asr'];

const HOUR = '--option size=1h';
const CONTROLS: [task: string, languages: string, layout: (rows: Spoken[]) => Corpus, flags: string][] = [
  ['ml-mono', 'ru', mlSuperbCorpus, `${HOUR} --option run=rus --steps 120 --lr 1e-2`],
  ['ml-asr', 'es it', mlSuperbCorpus, `${HOUR} --steps 120 --lr 1e-2`],
  ['ml-lid', 'en es', mlSuperbCorpus, `${HOUR} --steps 200 --lr 3e-3`],
  ['ml-joint', 'es it', mlSuperbCorpus, `${HOUR} --steps 120 --lr 1e-2`],
  ['ml-superb-2', 'es it', challengeCorpus, '--steps 160 --lr 1e-2'],
  ['multilingual-asr', 'es it', spokenTable, '--steps 140 --lr 1e-2'],
  ['fleurs-asr', 'es it', fleursCorpus, '--steps 120 --lr 1e-2'],
  ['mls', 'en it', mlsCorpus, '--steps 400 --lr 1e-2'],
  ['voxpopuli', 'en it', voxPopuliCorpus, '--steps 400 --lr 1e-2'],
  ['ood-asr', 'it', commonVoiceCorpus, '--preset quick'],
];

/** The training clips trade their audio, and so their labels. */
function shuffled(rows: Spoken[]): Spoken[] {
  const others = new Random('control').shuffled(rows.filter(({ split }) => split === 'train'));
  return rows.map((row) => (row.split === 'train' ? { ...row, audio: others.pop()!.audio } : row));
}

for (const [task, languages, layout, flags] of CONTROLS) {
  test(`${task} beats shuffled labels by more than its interval`, async () => {
    const upstream = ON_MODEL.includes(task) ? MODEL : 'fbank';
    test.skip(upstream === MODEL && !existsSync(MODEL), 'It needs the real model.');
    async function scoreOf(name: string, rows: Spoken[]) {
      const { metrics } = await runOn(name, layout(rows), `--task ${task} ${flags} --upstream`, upstream);
      return Object.values(metrics)[0] as Required<Metric>;
    }
    const rows = shortPrompts(languages.split(' '));
    const [real, control] = [await scoreOf('real', rows), await scoreOf('shuffled', shuffled(rows))];
    const [low, high] = real.interval;
    expect((real.lowerIsBetter ? 1 : -1) * (control.value - real.value)).toBeGreaterThan(high - low);
  });
}
