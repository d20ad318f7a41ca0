/** `submit` on a real Slurm of one node, which scripts/slurm.sh starts. */
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { below, classFolders, writeCorpus, type Corpus } from '../../testing/corpora.ts';
import { libriSpeech } from '../../testing/corpora-frames.ts';
import { COMMAND, dataPath, fixturePath, modelPath, ROOT } from '../../testing/paths.ts';
import { findProgram } from '../../testing/programs.ts';

const SCRIPT = join(ROOT, 'scripts/slurm.sh');
const PORT = Number(process.env.WORKBENCH_E2E_PORT ?? 4317) + 2;
const TINY = fixturePath('upstreams/hf-wav2vec2/bare');
const WHISPER = modelPath('openai/whisper-tiny');
const HELD = '--sbatch-extract=--hold';

test.skip(!findProgram('sbatch') || !existsSync('/usr/sbin/slurmctld'), 'It needs Debian’s Slurm packages.');

let top: string;
test.beforeAll(() => {
  top = mkdtempSync(join(tmpdir(), 'slurm-'));
  execFileSync(SCRIPT, ['start', top, `${PORT}`]);
});
test.afterAll(() => {
  execFileSync(SCRIPT, ['stop', top]);
  rmSync(top, { recursive: true });
});

function call(program: string, words: string[], cwd = top): string {
  const env = { PATH: process.env.PATH, SLURM_CONF: join(top, 'slurm.conf'), HF_ENDPOINT: 'offline:' };
  return execFileSync(program, words, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

const queue = () => call('squeue', ['--array', '--noheader', '--format=%i %T %r']);
const untilQueue = () => expect.poll(queue, { timeout: 600_000, intervals: [250] });
const resultIn = (folder: string) => JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8'));

/** A working folder with `recipe.json`, whose name a shell and Slurm would both read things into. */
async function project(name: string, recipe: object, files: Corpus) {
  const folder = await writeCorpus(join(top, `${name} it's "$HOME" %j \`id\`\n#SBATCH`), {
    ...files,
    'recipe.json': JSON.stringify(recipe),
  });
  const cli = (...words: string[]) => call(process.execPath, [COMMAND, ...words], folder);
  const flags = ['--out', 'out', '--cache', 'cache', '--shards', '3', '--time', '20', '--mem', '1G'];
  return {
    path: (...parts: string[]) => join(folder, ...parts),
    runAlone: (...more: string[]) =>
      promisify(execFile)(
        process.execPath,
        [COMMAND, 'run', 'recipe.json', '--out', 'alone', '--cache', 'alone-cache', ...more],
        { cwd: folder },
      ),
    submit: (...more: string[]) => JSON.parse(cli('submit', 'recipe.json', ...flags, ...more, '--json')),
  };
}

const states = ({ jobs }: any) => jobs.map(({ state }: any) => state);

/** To the last bit of every score, weight and prediction, and with no feature left for training to extract. */
function expectSameRun(sharded: string, alone: string, asked = {}) {
  const [a, b] = [sharded, alone].map(resultIn);
  const findings = (result: any) => ({ ...result, createdAt: '', execution: result.execution.runtimes });
  expect(findings(a)).toEqual(findings({ ...b, recipe: { ...b.recipe, ...asked } }));
  expect([a.execution.extractedClips, a.execution.cachedClips]).toEqual([
    0,
    b.execution.extractedClips + b.execution.cachedClips,
  ]);
  const [own, other] = [sharded, alone].map((folder) => readFileSync(join(folder, 'head-1.safetensors')));
  expect(own.equals(other)).toBe(true);
}

test('a grid equals the one-process grid, after one task is cancelled while another still waits', async () => {
  const recipe = { upstream: TINY, task: 'classify', data: 'clips', steps: 30, width: 8, lr: [0.01, 0.001] };
  const grid = { ...recipe, grid: { seed: [1, 2] } };
  const { path, submit, runAlone } = await project('a\\grid', grid, below('clips', classFolders(12)));
  const first = submit(HELD);
  expect(states(first)).toEqual(['submitted', 'submitted', 'submitted', 'submitted']);
  expect(states(submit())).toEqual(['pending', 'pending', 'pending', 'pending']);

  const array = first.jobs[0].id;
  call('scancel', [`${array}_2`]);
  call('scontrol', ['release', `${array}_1`]);
  await untilQueue().not.toContain(`${array}_1 `);
  const second = submit();
  expect(second.jobs[0]).toMatchObject({ submittedShards: [2], kept: [{ id: `${array}_3` }] });
  expect(second.cancelled.map(({ id }: any) => id).sort()).toEqual(
    first.jobs
      .slice(1)
      .map(({ id }: any) => id)
      .sort(),
  );

  await untilQueue().not.toContain(`${second.jobs[0].id}_2 `);
  expect(queue().match(/PENDING Dependency$/gm)).toHaveLength(3);
  call('scontrol', ['release', `${array}_3`]);
  await untilQueue().toBe('');
  expect(states(submit())).toEqual(['finished', 'finished', 'finished', 'finished']);

  await runAlone();
  for (const { folder } of second.jobs.slice(1, 3)) expectSameRun(folder, path('alone', basename(folder)));
  const [sharded, alone] = ['out', 'alone'].map((out) => readFileSync(path(out, 'comparison.md'), 'utf8'));
  expect(sharded).toBe(alone);
  expect(readdirSync(path('out/slurm')).filter((name) => name.endsWith('.log'))).toHaveLength(4);
});

test('a run on frames through onnxruntime is equal too, after its training was stuck for good', async () => {
  const recipe = {
    upstream: TINY,
    task: 'asr',
    data: 'speech',
    runtime: 'onnx',
    steps: 4,
    width: 8,
    lr: [0.01],
  };
  const { path, submit, runAlone } = await project('asr', recipe, below('speech', libriSpeech()));
  const [{ id: array }, { id: training }] = submit(HELD).jobs;
  call('scancel', [`${array}_3`]);
  call('scontrol', ['release', array]);
  await untilQueue().toBe(`${training} PENDING DependencyNeverSatisfied\n`);

  expect(submit()).toMatchObject({
    jobs: [{ submittedShards: [3], kept: [] }, { state: 'submitted' }],
    cancelled: [{ id: training, state: 'stuck' }],
  });
  await untilQueue().toBe('');
  await runAlone();
  expectSameRun(path('out'), path('alone'));
  expect(resultIn(path('out')).execution).toMatchObject({ runtimes: ['onnx'], threads: 1 });
});

test('whisper-tiny on real speech is equal, after a task is cancelled in the middle of its work', async () => {
  const speech = dataPath('LibriSpeech/train-clean-5');
  test.skip(!existsSync(WHISPER) || !existsSync(speech), 'It needs openai/whisper-tiny and LibriSpeech.');
  // Long clips are stored one by one, so a shard can be caught half done.
  const clips = ['1088', '1970', '226'].flatMap((speaker) =>
    readdirSync(join(speech, speaker), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.flac'))
      .sort()
      .slice(0, 8)
      .map((name) => [`clips/${speaker}/${basename(name)}`, readFileSync(join(speech, speaker, name))]),
  );
  const recipe = { upstream: WHISPER, task: 'classify', data: 'clips', steps: 100, width: 16 };
  const { path, submit, runAlone } = await project('whisper', recipe, Object.fromEntries(clips));
  // For a job of this size, `auto` stands for onnx.
  const alone = runAlone('--runtime', 'onnx');
  const [{ id: array, log }] = submit(HELD, '--no-smoke').jobs;
  const logOfFirst = log.replace(/\*\.log$/, '1.log');
  const storedCount = () =>
    existsSync(path('cache/features'))
      ? readdirSync(path('cache/features'), { recursive: true }).filter((name) => /mean-/.test(`${name}`))
          .length
      : 0;
  call('scontrol', ['release', `${array}_1`]);
  await expect.poll(storedCount, { timeout: 600_000, intervals: [100] }).toBeGreaterThan(0);
  call('scancel', [`${array}_1`]);
  await untilQueue().not.toContain(`${array}_1 `);
  const kept = storedCount();

  expect(submit('--no-smoke').jobs[0].submittedShards).toEqual([1]);
  call('scontrol', ['release', `${array}_2,${array}_3`]);
  await untilQueue().toBe('');
  expect(readFileSync(logOfFirst, 'utf8')).toMatch(
    new RegExp(`Paused.*on onnx; ${kept} cached already`, 's'),
  );

  await alone;
  const result = resultIn(path('out'));
  console.log(clips.length, 'clips,', kept, 'kept from the cancelled task:', JSON.stringify(result.metrics));
  expectSameRun(path('out'), path('alone'), { runtime: 'auto' });
});
