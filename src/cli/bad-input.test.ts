import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Shell } from '../../testing/cli.ts';
import { below, classFolders, toneWav, type Corpus } from '../../testing/corpora.ts';
import { diskFile } from '../../testing/files.ts';
import { fixturePath } from '../../testing/paths.ts';
import { readSafetensors, writeSafetensors } from '../tensor/safetensors.ts';

const RUN = 'run --upstream fbank --task classify --data clips --steps 20';
const withData = (more: Corpus = {}) => new Shell({ ...below('clips', classFolders(8)), ...more });
const modelFile = (name: string) => readFileSync(fixturePath('onnx/wav2vec2-ctc', name));

describe('bad data', () => {
  it('names corrupt, empty and too-short clips, before any extraction, and skips them only when told', async () => {
    const shell = withData({
      'clips/low/corrupt.wav': 'RIFF and then nothing that makes sense',
      'clips/low/empty.wav': '',
      'clips/low/short.wav': toneWav('short', [1], 0.005),
    });
    const message = await shell.refuses(`${RUN} --json`);
    expect(message).toMatch(/corrupt\.wav: \w+/);
    expect(message).toMatch(/empty\.wav: .*empty/);
    expect(message).toMatch(/short\.wav: .*(short|at least)/);
    expect(message).toContain('--skip-bad-clips');
    expect(shell.has('results')).toBe(false);

    const result = await shell.json(`${RUN} --skip-bad-clips --out out`);
    expect(result.data.excluded).toHaveLength(3);
    expect(result.execution.cachedClips).toBe(0);
    expect(shell.text('out/report.html')).toContain('low/short.wav');
  });

  const table = (splitOf: (path: string, row: number) => string, extra = '') => {
    const rows = Object.keys(classFolders(8)).map(
      (path, row) => `${path},${path.split('/')[0]},${splitOf(path, row)}\n`,
    );
    return { 'clips/metadata.csv': `file_name,label,split\n${rows.join('')}${extra}` };
  };
  const anySplit = (_: string, row: number) => ['train', 'train', 'dev', 'test'][row % 4];

  it('names a file that the table lists and the folder lacks', async () => {
    const shell = withData(table(anySplit, 'low/gone.wav,low,train\n'));
    expect(await shell.refuses(RUN)).toMatch(/low\/gone\.wav.*--skip-bad-clips/s);
  });

  it('names a class that is absent from train', async () => {
    const shell = withData(table((path, row) => (path.startsWith('high') ? 'test' : anySplit(path, row))));
    expect(await shell.refuses(RUN)).toMatch(/"high" .*absent from train/);
  });

  it('prints control characters in names as escapes', async () => {
    const shell = withData({
      'clips/low/\x1b[2J\u009b\n.wav': '',
      'clips/\x1b[31mred/a.wav': toneWav('a', [1]),
    });
    const printed = (await shell.refuses(RUN)) + (await shell.succeeds('inspect clips')).stdout;
    expect(printed).toContain('\\u001b[2J\\u009b');
    expect(printed).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

describe('a bad checkpoint', () => {
  const withModel = (weights: Uint8Array | string, settings = ['config.json', 'preprocessor_config.json']) =>
    withData({
      'model/model.safetensors': weights,
      ...Object.fromEntries(settings.map((name) => [`model/${name}`, modelFile(name)])),
    });
  const runModel = `${RUN} --upstream model`;

  it.each([
    ['truncated', modelFile('model.safetensors').subarray(0, -100), /cut short|truncated/],
    [
      'a Git LFS pointer',
      `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 5\n`,
      /Git LFS/,
    ],
    ['a web page', '<!DOCTYPE html><html></html>', /web page/],
  ])('that is %s', async (_, weights, cause) => {
    const message = await withModel(weights).refuses(runModel);
    expect(message).toContain('model.safetensors: ');
    expect(message).toMatch(cause);
  });

  it('that lacks a tensor', async () => {
    const { tensors } = await readSafetensors(diskFile(fixturePath('onnx/wav2vec2-ctc/model.safetensors')));
    const lost = [...tensors.keys()].find((name) => name.endsWith('layers.1.attention.k_proj.weight'))!;
    tensors.delete(lost);
    const kept = await Promise.all(
      [...tensors].map(async ([name, { shape, load }]) => [name, { shape, data: await load() }]),
    );
    expect(await withModel(writeSafetensors(Object.fromEntries(kept))).refuses(runModel)).toMatch(
      /model\.safetensors: .*layers\.1\.attention\.k_proj/,
    );
  });

  it('that lacks its config says what to add', async () => {
    expect(await withModel(modelFile('model.safetensors'), []).refuses('inspect model')).toContain(
      'Put config.json in',
    );
  });

  it('that leaves normalisation open names the flags that settle it', async () => {
    const shell = withModel(modelFile('model.safetensors'), ['config.json']);
    expect(await shell.refuses('inspect model')).toMatch(/--normalize .* --no-normalize/);
    const [on, off] = [
      await shell.json('inspect model --normalize'),
      await shell.json('inspect model --no-normalize'),
    ];
    expect(on.hash).not.toBe(off.hash);
  });
});

describe('bad flags', () => {
  it.each([
    ['rnu', /unknown command 'rnu'/],
    ['run --task ks', /--upstream, --data/],
    [`${RUN} --sed 1`, /unknown option '--sed'/],
    [`${RUN} --lr fast`, /--lr.*"fast" is not a number/],
    [`${RUN} --share 50`, /^error: --share must be at most 1, not 50\.$/m],
    [`${RUN} --steps 1.5`, /--steps must be a whole number, not 1\.5\./],
    [
      `${RUN} --lr 0 --budget-gb -1`,
      /--lr must be above 0, not 0\. --budget-gb must be at least 0, not -1\./,
    ],
    [`${RUN} --task pr --lexicon gone.txt`, /gone\.txt: there is no such file/],
    [`${RUN} --noise clips`, /noise: classify does not use one/],
    ['suite --upstream fbank --data clips --out out', /TASK=PATH/],
    ['suite --upstream fbank --data ks=clips KS=other --out out', /ks twice/],
    ['suite --upstream fbank --data ks=clips --noise clips --out out', /--noise is for sd/],
    [`${RUN} --runtime cuda`, /auto, wasm, webgpu, onnx/],
    [`${RUN} --task dance`, /dance.*classify/],
    [`${RUN} --label mood`, /mood/],
    [`${RUN} --data clps`, /clps: there is no such file or folder/],
    [`${RUN} --cache clips/low/0.wav`, /0\.wav: this is a file/],
    [`${RUN} --out=`, /--out.*empty/],
    ['run clips/low/0.wav', /0\.wav: a recipe is JSON/],
    ['run bad.json', /bad\.json: not a valid recipe.*stepz/s],
    ['features --upstream fbank clips/low/0.wav --out clips/low/0.wav', /one of the inputs/],
    ['features --upstream fbank clips --out x', /clips: this is a folder/],
    ['serve --port 99999', /port/],
    ['workspace usge', /unknown command 'usge'. See superb-workbench workspace --help/],
    ['--upstream fbank', /Put a command first/],
    ['run clips', /clips: this is a folder.*--data/],
    ['predict clips bad.json', /clips: a result is needed here/],
    ['score --metric wer --ref clips --hyp clips', /this is audio/],
  ])('%s', async (line, message) => {
    const shell = withData({ 'bad.json': '{"upstream":"fbank","task":"ks","data":".","stepz":1}' });
    expect(await shell.refuses(line)).toMatch(message);
  });

  it.each(['taken', 'taken/below', 'blocked'])(
    'an unwritable --out (%s) stops before any work',
    async (out) => {
      const shell = withData({ taken: '', 'blocked/report.html/x': '' });
      expect(await shell.refuses(`${RUN} --out ${out}`)).toMatch(
        new RegExp(`^error: ${out}.* is a (file|folder)`),
      );
      expect(shell.has('cache')).toBe(false);
    },
  );
});
