/** Installs the last commit outside the checkout, as users do. It needs git and the npm registry. */
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { classFolders, writeCorpus } from '../../testing/corpora.ts';
import { ROOT } from '../../testing/paths.ts';
import { TINY_VOXTRAL } from '../../testing/systems.ts';
import { expect, test, TINY_MODEL, type App } from '../app.ts';

const MOST_TARBALL_BYTES = 30e6;

/** Stands for a firewall: onnxruntime-node's install script takes it as its proxy, and so cannot fetch CUDA. */
const firewall = createServer((socket) => socket.destroy());
let work: string;
let env: NodeJS.ProcessEnv;

test.beforeAll(async () => {
  await once(firewall.listen(0, '127.0.0.1'), 'listening');
  work = mkdtempSync(join(tmpdir(), 'superb-package-'));
  await writeCorpus(join(work, 'tones'), classFolders());
  // Without what `npm run` has added, such as the checkout's tools on the PATH.
  env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'))),
    PATH: process.env.PATH!.replace(/[^:]*node_modules[^:]*:?/g, ''),
    GLOBAL_AGENT_HTTPS_PROXY: `http://127.0.0.1:${(firewall.address() as AddressInfo).port}`,
  };
});

test.afterAll(() => {
  firewall.close();
  rmSync(work, { recursive: true });
});

async function run(cwd: string, program: string, ...words: string[]): Promise<string> {
  return (await promisify(execFile)(program, words, { cwd, env, maxBuffer: Infinity })).stdout;
}

let tarball: Promise<string> | undefined;

async function packFreshClone(): Promise<string> {
  const clone = join(work, 'clone');
  execFileSync('git', ['clone', '--quiet', ROOT, clone]);
  const [{ filename, files }] = JSON.parse(await run(clone, 'npm', 'pack', '--json'));
  expect(files.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['LICENSE', 'dist/app/LICENSES.txt', 'dist/cli/LICENSES.txt']),
  );
  expect(readFileSync(join(clone, 'dist/app/LICENSES.txt'), 'utf8')).toMatch(/FAAD2.*GNU GENERAL PUBLIC/s);
  await expect(run(clone, 'grep', '-rlF', work, 'dist/app', 'dist/cli')).rejects.toMatchObject({ code: 1 });
  expect(statSync(join(clone, filename)).size).toBeLessThan(MOST_TARBALL_BYTES);

  const built = () =>
    ['app/index.html', 'cli/main.js'].map((at) => statSync(join(clone, 'dist', at)).mtimeMs);
  const before = built();
  await run(clone, 'npm', 'run', 'build');
  expect(built()).toEqual(before);
  rmSync(join(clone, 'node_modules'), { recursive: true });
  return join(clone, filename);
}

async function evaluates(program: string, home: string): Promise<void> {
  const json = async (line: string, ...paths: string[]) =>
    JSON.parse(await run(home, program, ...line.split(' '), ...paths, '--json'));
  const tones = join(work, 'tones');
  for (const runtime of ['wasm', 'onnx']) {
    const line = `run --task classify --lr 1e-2 --steps 100 --runtime ${runtime} --cache cache-${runtime} --out ${runtime}`;
    const result = await json(line, '--upstream', TINY_MODEL, '--data', tones);
    expect(result.metrics.accuracy.value).toBeGreaterThan(80);
    expect(result.execution.runtimes).toEqual([runtime]);
    expect(existsSync(join(home, runtime, 'report.html'))).toBe(true);
  }
  await json('instruct make --name Tones --out made --cache cache --data', tones);
  const line = 'instruct run made --rows 2 --system-max-tokens 4 --cache cache --out out --system';
  const [{ id }] = (await json(line, TINY_VOXTRAL)).tasks;
  const { rows } = await json(`instruct replies ${id} --cache cache`);
  expect(rows.map(({ reply }) => reply)).toEqual([expect.stringMatching(/\S/), expect.stringMatching(/\S/)]);
}

async function serves(program: string, home: string, app: App): Promise<void> {
  const server = spawn(program, ['--port', '0'], { cwd: home, env });
  try {
    const [line] = await once(server.stdout, 'data');
    await app.open(/http:\S+/.exec(String(line))![0]);
    await app.button('Run the sample').click();
    const result = await app.result(600_000);
    expect(result.metrics.accuracy.interval![0]).toBeGreaterThan(result.chance);
  } finally {
    server.kill();
  }
}

for (const version of [11, 10]) {
  for (const source of ['tarball', 'git URL']) {
    for (const place of ['in a project', 'globally']) {
      test(`npm ${version} installs the ${source} ${place}`, async ({ app }) => {
        const home = join(work, `npm ${version} ${source} ${place}`);
        mkdirSync(home);
        const spec =
          source === 'tarball' ? await (tarball ??= packFreshClone()) : `git+${pathToFileURL(ROOT)}`;
        const global = place === 'globally';
        if (!global) writeFileSync(join(home, 'package.json'), '{}');
        const flags = global ? ['--global', '--prefix', home] : [];
        await run(home, 'npx', '--yes', `npm@${version}`, 'install', ...flags, spec);

        const program = join(home, global ? 'bin' : 'node_modules/.bin', 'superb-workbench');
        await evaluates(program, home);
        await serves(program, home, app);
        rmSync(home, { recursive: true });
      });
    }
  }
}
