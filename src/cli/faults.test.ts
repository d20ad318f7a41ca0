/** The built command, killed and starved at seeded points. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Shell } from '../../testing/cli.ts';
import { libriSpeech } from '../../testing/corpora-frames.ts';
import { below, classFolders, toneWav } from '../../testing/corpora.ts';
import { backdate, FAULT_SEEDS, oneOf, overwrite, retrained } from '../../testing/faults.ts';
import { fixturePath } from '../../testing/paths.ts';
import { Random } from '../base/random.ts';

const MODEL = fixturePath('upstreams/hf-wav2vec2/bare');
const model = Object.fromEntries(readdirSync(MODEL).map((name) => [name, readFileSync(join(MODEL, name))]));

async function disturbed(shell: Shell, line: string, action: string | string[], path: string, count = 1) {
  const preload = `--import ${new URL('../../testing/saboteur.mjs', import.meta.url)}`;
  Object.assign(shell.env, { NODE_OPTIONS: preload, FAULT: JSON.stringify({ action, path, count }) });
  const { child, ended } = shell.start(line);
  delete shell.env.NODE_OPTIONS;
  return { ...(await ended), signal: child.signalCode };
}

/** The results, heads and tables below a folder, without their times. Drafts that a kill left are passed over. */
function outputs(shell: Shell, out: string) {
  const names = readdirSync(shell.path(out), { recursive: true, encoding: 'utf8' }).sort();
  return names.flatMap((name): unknown[] => {
    if (/\.(safetensors|csv|ark)$/.test(name))
      return [[name, readFileSync(shell.path(join(out, name)), 'hex')]];
    if (!name.endsWith('result.json')) return [];
    return [[name, { ...JSON.parse(shell.text(join(out, name))), createdAt: '', execution: '' }]];
  });
}

describe.each(FAULT_SEEDS)('with seed %i', (seed) => {
  it('a grid outlasts a changing checkpoint, a full disk and SIGKILL, and sees a clip change', async () => {
    const random = new Random(seed, 'grid');
    const recipe = {
      upstream: 'model',
      task: 'classify',
      data: 'clips',
      steps: 20,
      width: 8,
      lr: [0.01, 0.1],
    };
    const shell = new Shell({
      ...below('clips', classFolders(8)),
      ...below('model', model),
      'later.bin': retrained(model['model.safetensors']),
      'r.json': JSON.stringify({ ...recipe, grid: { seed: [1, 2] } }),
    });
    for (const name of ['clips/low/0.wav', 'model/model.safetensors']) backdate(shell.path(name));
    const line = 'run r.json --out out';

    // After the weights were hashed, and before they are loaded.
    const changed = await disturbed(shell, line, ['later.bin', 'model/model.safetensors'], 'cache/datasets/');
    expect(changed).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('model.safetensors: it changed'),
    });
    writeFileSync(shell.path('model/model.safetensors'), model['model.safetensors']);

    const full = await disturbed(shell, line, 'fill', 'cache/features/', 1 + random.below(24));
    expect(full).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/cache is full. Finished work is kept/),
    });
    const points = [
      ['cache/training/', 1 + random.below(20)],
      [oneOf(random, ['cache/results/', 'cache/heads/', 'result.json', 'head-1.safe', 'finished.txt']), 2],
    ] as const;
    for (const point of points)
      expect((await disturbed(shell, line, 'SIGKILL', ...point)).signal).toBe('SIGKILL');
    await shell.succeeds(line);
    await shell.succeeds('run r.json --out undisturbed --cache fresh');
    expect(outputs(shell, 'out')).toEqual(outputs(shell, 'undisturbed'));

    overwrite(shell.path('clips/low/0.wav'), toneWav('another take', [2]));
    expect((await shell.succeeds(line)).stderr).not.toContain('Already finished');
  });

  it('a run on frames outlasts SIGKILL and Ctrl-C, and a full disk spoils no earlier file', async () => {
    const random = new Random(seed, 'frames');
    const shell = new Shell(below('data', libriSpeech()));
    const command =
      'run --upstream fbank --task asr --data data --steps 12 --width 8 --lr 0.01 --train-on wasm';
    const line = `${command} --out out`;
    const killed = await disturbed(shell, line, 'SIGKILL', 'cache/features/', 1 + random.below(68));
    expect(killed.signal).toBe('SIGKILL');
    const paused = await disturbed(shell, line, 'SIGINT', 'cache/training/', 1 + random.below(3));
    expect(paused).toMatchObject({ code: 130, stdout: '', stderr: expect.stringContaining('Paused') });
    expect(shell.has('out')).toBe(false);

    await shell.succeeds(`${line} --cache fresh`);
    const [undisturbed, earlier] = [outputs(shell, 'out'), shell.text('out/result.json')];
    const full = await disturbed(shell, line, 'fill', 'out/result.json');
    expect([full.code, shell.text('out/result.json')]).toEqual([2, earlier]);

    // All was trained, so this one saves no state.
    const last = await disturbed(
      shell,
      `${command} --out last --json`,
      'SIGKILL',
      'cache/training/.*/state/',
    );
    expect(JSON.parse(last.stdout).execution.extractedClips).toBe(0);
    expect(outputs(shell, 'last')).toEqual(undisturbed);
  });
});
