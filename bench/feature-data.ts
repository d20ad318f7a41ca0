/** What `features.bench.ts` works on. No test or other benchmark has these seeds. */
import { existsSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import { writeRttm } from '../src/datasets/rttm.ts';
import { classified } from '../testing/comparison.ts';
import { sentence, spokenWav } from '../testing/corpora-frames.ts';
import { mlSuperbCorpus } from '../testing/corpora-ml-superb.ts';
import { asvspoof2019 } from '../testing/corpora-spoof.ts';
import { spokenTable, type Spoken } from '../testing/corpora-xtreme.ts';
import { below, writeCorpus, type Corpus } from '../testing/corpora.ts';

const LANGUAGES = ['en', 'fr', 'es', 'it'];

/** Clips of 1.3 s. Each sentence is read in four languages, and a speaker has five clips, all in one split. */
function utterances(clips: number): Spoken[] {
  return range(clips).map((clip) => {
    const [number, side] = [clip >> 2, clip % 4];
    const speaker = 4 * Math.floor(number / 5) + side;
    const text = sentence(`features ${number}`, 5);
    let audio: Uint8Array | undefined;
    return {
      id: `s${number}`,
      language: LANGUAGES[side],
      text,
      translation: text.toLowerCase(),
      speaker: `v${speaker}`,
      split: (['train', 'dev', 'test', 'train', 'train'] as const)[(speaker >> 2) % 5],
      audio: () => (audio ??= spokenWav(`features ${clip}`, { text, voice: speaker % 12 })),
    };
  });
}

/** A reference, and a system that has about one word in ten wrong. */
function transcripts(rows: number): Corpus {
  const random = new Random('features', 'text');
  const word = () =>
    Math.floor(20_000 ** random.next())
      .toString(26)
      .replace(/\d/g, (digit) => 'qrstuvwxyz'[+digit]);
  const lines = range(rows).map(() => range(5 + random.below(30)).map(word));
  const file = (wrong: number) =>
    lines
      .map((line, row) => `u${row} ${line.map((own) => (random.next() < wrong ? word() : own)).join(' ')}\n`)
      .join('');
  return { 'ref.txt': file(0), 'hyp.txt': file(0.1) };
}

/** Half an hour each. */
function meetings(count: number, seed: string): string {
  const random = new Random('features', seed);
  const turnAt = (turn: number) => {
    const start = 3 * turn + random.next();
    return {
      speaker: `p${(turn + Number(random.next() < 0.1)) % 4}`,
      start,
      end: start + 1 + 3 * random.next(),
    };
  };
  return writeRttm(range(count).map((meeting) => ({ id: `m${meeting}`, turns: range(600).map(turnAt) })));
}

function corpus(scale: number): Corpus {
  const rows = utterances(100 * scale);
  const few = rows.slice(0, 40 * scale);
  const recordings = (seed: string) =>
    Object.fromEntries(
      few.map(({ text }, clip) => [`${clip}.wav`, spokenWav(seed + clip, { text, voice: 3 })]),
    );
  const results = range(10 * scale).map((at) =>
    classified(`model-${at}`, { clips: 3000, wrong: (clip) => new Random(at, clip).next() < 0.2 }),
  );
  const trials = rows.map(({ speaker, split, audio }, clip) => ({
    attack: [undefined, 'A01', 'A02'][clip % 3],
    speaker,
    split,
    audio: audio(),
  }));
  return {
    ...below('speech', spokenTable(rows)),
    ...below(
      'parallel',
      spokenTable(
        rows.slice(0, 24 * scale).map((row) => ({ ...row, speaker: row.language })),
        false,
      ),
    ),
    ...below('voices', spokenTable(rows.filter((_, clip) => clip % 20 < 8))),
    ...below('ml-superb', mlSuperbCorpus(rows)),
    ...below('spoof', asvspoof2019(trials)),
    ...below('original', recordings('original')),
    ...below('toy-6kbps', recordings('coded')),
    ...transcripts(2500 * scale),
    ...Object.fromEntries(results.map((one, at) => [`results/${at}/result.json`, JSON.stringify(one)])),
    'ref.rttm': meetings(16 * scale, 'reference'),
    'hyp.rttm': meetings(16 * scale, 'system'),
    'long.wav': spokenWav('long', {
      text: range(50 * scale)
        .map((at) => sentence(`long ${at}`, 1))
        .join(' '),
      voice: 5,
    }),
    'query.wav': spokenWav('query', { text: 'MAP TEN', voice: 2 }),
  };
}

/** The folder is made once, and left among the temporary files. */
export async function featureData(scale: number): Promise<string> {
  const folder = join(tmpdir(), `superb-workbench-features-${scale}`);
  if (!existsSync(folder)) renameSync(await writeCorpus(`${folder}.part`, corpus(scale)), folder);
  return folder;
}
