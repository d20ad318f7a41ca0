/** A corpus of VoxCeleb1's shape with very short clips, and a very cheap model with a Base model's 13 × 768 features. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { product, range } from '../src/base/collections.ts';
import { Random } from '../src/base/random.ts';
import { derive } from '../src/tensor/graph/param.ts';
import { Builder } from '../src/tensor/onnx/builder.ts';
import { encodeModel } from '../src/tensor/onnx/write.ts';
import { pcmWav } from '../testing/corpora.ts';

const KEPT_IN = process.env.WORKBENCH_CORPUS_DIR ?? join(tmpdir(), 'superb-workbench-corpora');

export const SPEAKERS = 1251;
const CLIPS_PER_VIDEO = 7;
const CLIP_SAMPLES = 400;
const [LAYERS, WIDTH, CHANNELS] = [13, 768, 64];
/** VoxCeleb1's. */
const SHARES = { dev: 0.045, test: 0.054 };

function write(path: string, content: Uint8Array | string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/**
 * Every clip is its speaker's own waveform under louder noise. `layout` is a folder in VoxCeleb1's layout, and `table`
 * the folder above it, whose metadata.csv lists the same clips. They are made on first use.
 */
export function largeCorpus(clips: number) {
  const table = join(KEPT_IN, `table-${clips}`);
  const corpus = { table, layout: join(table, 'voxceleb1'), trainClips: 0 };
  const [dev, test] = [SHARES.dev, SHARES.test].map((share) => Math.round(share * clips));
  corpus.trainClips = clips - dev - test;
  if (existsSync(join(table, 'metadata.csv'))) return corpus;

  const voices = range(SPEAKERS).map((speaker) => new Random('voice', speaker).uniform(CLIP_SAMPLES, 0.3));
  const [lines, rows] = [[] as string[], ['file_name,speaker,split']];
  for (const clip of range(clips)) {
    const [speaker, take] = [clip % SPEAKERS, Math.floor(clip / SPEAKERS)];
    const video = `video${String(Math.floor(take / CLIPS_PER_VIDEO)).padStart(6, '0')}`;
    const path = `id${10001 + speaker}/${video}/${String((take % CLIPS_PER_VIDEO) + 1).padStart(5, '0')}.wav`;
    const noise = new Random('noise', clip).uniform(CLIP_SAMPLES, 0.5);
    write(
      join(corpus.layout, 'wav', path),
      pcmWav(CLIP_SAMPLES, (i) => voices[speaker][i] + noise[i]),
    );
    const split = clip < test ? 2 : clip < test + dev ? 1 : 0;
    lines.push(`${split + 1} ${path}`);
    rows.push(`voxceleb1/wav/${path},id${10001 + speaker},${['train', 'dev', 'test'][split]}`);
  }
  write(join(corpus.layout, 'iden_split.txt'), lines.join('\n'));
  write(join(table, 'metadata.csv'), rows.join('\n'));
  return corpus;
}

/** The folder of an ONNX file: a narrow random convolution, widened, which each layer bends more than the one before. */
export async function cheapModel(): Promise<string> {
  const folder = join(KEPT_IN, 'cheap-model');
  if (existsSync(join(folder, 'preprocessor_config.json'))) return folder;
  const b = new Builder('', 'inside');
  const drawn = (shape: number[], fanIn: number) =>
    b.weight(
      derive(shape, [], () => new Random('cheap', fanIn).uniform(product(shape), Math.sqrt(3 / fanIn))),
    );
  const filters = drawn([CHANNELS, 1, CLIP_SAMPLES], CLIP_SAMPLES);
  const narrow = b.op('Conv', [b.reshape('input_values', 1, 1, -1), filters], { strides: [320] });
  const frames = b.op('MatMul', [b.transpose(narrow, 0, 2, 1), drawn([CHANNELS, WIDTH], CHANNELS)]);
  const outputs = range(LAYERS).map((layer) => ({
    name: `hidden_states.${layer}`,
    shape: [1, 'frames', WIDTH],
    value: b.op('Tanh', [b.op('Mul', [frames, b.float(0.5 + layer / 4)])]),
  }));
  await b.embedWeights();
  write(join(folder, 'model.onnx'), encodeModel(b, { name: 'input_values', shape: [1, 'samples'] }, outputs));
  write(
    join(folder, 'preprocessor_config.json'),
    JSON.stringify({ do_normalize: true, sampling_rate: 16000 }),
  );
  return folder;
}
