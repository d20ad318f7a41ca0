import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Shell } from '../../../testing/cli.ts';
import { below, classFolders, toneWav } from '../../../testing/corpora.ts';
import { mockHub } from '../../../testing/hub.ts';
import { fixturePath } from '../../../testing/paths.ts';
import { quoted } from './words.ts';

const MODEL = fixturePath('upstreams/hf-wav2vec2/bare');

/** A Slurm that takes every job, notes the token that it was shown, and runs nothing. */
const PROGRAMS = {
  'bin/sbatch': '#!/bin/sh\necho "$HF_TOKEN" >> tokens\necho "$$;cluster"\n',
  'bin/squeue': '#!/bin/sh\n',
};

it('fetches a model once, and writes scripts that run offline and leave nothing to submit', async () => {
  const hub = await mockHub(
    Object.fromEntries(readdirSync(MODEL).map((name) => [name, readFileSync(join(MODEL, name))])),
  );
  const recipe = { upstream: 'owner/model', task: 'classify', data: 'clips', steps: 2, width: 4, lr: [0.01] };
  const corpus = below('clips', classFolders(4));
  const shell = new Shell({ ...corpus, ...PROGRAMS, 'r.json': JSON.stringify(recipe) });
  for (const name of Object.keys(PROGRAMS)) chmodSync(shell.path(name), 0o755);
  Object.assign(shell.env, { PATH: shell.path('bin'), HF_ENDPOINT: hub.endpoint, HF_TOKEN: 'secret' });

  const line = 'submit r.json --out . --no-smoke';
  const { jobs } = await shell.json(line);
  expect(jobs[1].command).toContain(`--dependency=afterok:${jobs[0].id}`);
  expect(shell.text('tokens')).toBe('\n\n');

  for (const { command } of jobs) {
    const env = { HF_ENDPOINT: 'offline:', SLURM_ARRAY_TASK_ID: '1' };
    execFileSync('/bin/sh', [command.at(-1)], { cwd: shell.path('slurm'), env, stdio: 'pipe' });
  }
  expect(JSON.parse(shell.text('result.json')).execution).toMatchObject({
    extractedClips: 0,
    cachedClips: 12,
  });
  expect((await shell.succeeds(line)).stdout).toContain('Everything is finished.');

  // The data lies inside --out, and a change to it still counts.
  writeFileSync(shell.path(Object.keys(corpus)[0]), toneWav('other', [5]));
  expect((await shell.succeeds(`${line} --dry-run`)).stdout).toMatch(/train .* to be submitted/);
  expect(shell.text('tokens')).toBe('\n\n');
});

it('gives any text to a shell as one word', () => {
  const text = `a b'c"$HOME\`id\`\\ %j\n#SBATCH *`;
  expect(execFileSync('/bin/sh', ['-c', `printf %s ${quoted(text)}`], { encoding: 'utf8' })).toBe(text);
});
