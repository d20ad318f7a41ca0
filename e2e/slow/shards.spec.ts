/** For each kind of task, `extract` in shards leaves `run` nothing to extract. */
import { expect, test } from '@playwright/test';
import { range, sum } from '../../src/base/collections.ts';
import { vcc2020 } from '../../testing/corpora-conversion.ts';
import { conversations, libriSpeech, voxCeleb1Trials } from '../../testing/corpora-frames.ts';
import { mlSuperbCorpus } from '../../testing/corpora-ml-superb.ts';
import { voiceBank } from '../../testing/corpora-sounds.ts';
import { asvspoof2019 } from '../../testing/corpora-spoof.ts';
import { covostCorpus } from '../../testing/corpora-voice.ts';
import { fleursCorpus } from '../../testing/corpora-xtreme.ts';
import { classFolders, speechCommands, toneWav, writeCorpus, type Corpus } from '../../testing/corpora.ts';
import { fixturePath } from '../../testing/paths.ts';
import { command, place } from '../command.ts';

const TUNED = ['--upstream', fixturePath('upstreams/hf-wav2vec2/bare'), '--tune', 'lora'];

/** A trial must pass over most of its speaker's clips to find an enrolment of 3 s. */
function mostlyShort(): Corpus {
  const rows = range(32).map((at) => ({ path: `${at}.wav`, speaker: at >> 2, seconds: at % 4 ? 0.5 : 3.1 }));
  return {
    ...Object.fromEntries(rows.map(({ path, seconds }) => [path, toneWav(path, [300], seconds)])),
    'metadata.csv': ['file_name,speaker', ...rows.map(({ path, speaker }) => `${path},s${speaker}`)].join(
      '\n',
    ),
  };
}

const CASES: [task: string, corpus: () => Corpus, flags?: string[]][] = [
  ['ks', speechCommands],
  ['spoof', asvspoof2019],
  ['asv', voxCeleb1Trials],
  ['sd', conversations],
  ['qbe', () => classFolders(8)],
  ['ml-asr', mlSuperbCorpus],
  ['retrieval', fleursCorpus],
  ['covost2', covostCorpus],
  ['se', voiceBank],
  ['vc', vcc2020],
  ['tse', mostlyShort],
  ['pvad', libriSpeech],
  ['ts-asr', libriSpeech],
  ['classify', () => classFolders(4), TUNED],
];

for (const [task, corpus, more = ['--upstream', 'fbank']] of CASES) {
  test(task, async () => {
    const flags = ['--task', task, '--data', await writeCorpus(place('data'), corpus()), ...more];
    const brief = task === 'qbe' ? [] : ['--steps', '1', '--width', '8', '--lr', '0.01'];
    const cli = (...words: string[]) => command([...words, ...flags, ...brief]);
    const extracted = ['0/2', '1/2'].map((shard) => cli('extract', '--shard', shard).runs[0].extracted);
    const { execution } = cli('run', '--out', 'out');
    console.log(task, extracted, execution.cachedClips);
    expect(execution.extractedClips).toBe(0);
    expect(Math.min(...extracted)).toBeGreaterThan(sum(extracted) / 4);
  });
}
