/**
 * Whole features at their usual size and at ten times that, with a cheap upstream and few steps, so that all but the
 * model shows. `-g NAME` picks rows. With WORKBENCH_PROFILES, each command leaves a CPU profile in that folder.
 */
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { test, TINY_MODEL } from '../e2e/app.ts';
import { sum } from '../src/base/collections.ts';
import { mockEndpoint } from '../testing/endpoint.ts';
import { COMMAND } from '../testing/paths.ts';
import { featureData } from './feature-data.ts';
import { SCREENS, type Step } from './feature-screens.ts';
import { browserProcesses } from './measure.ts';
import { watchLongTasks } from './stages.ts';

const SCALES = (process.env.WORKBENCH_FEATURE_SCALES ?? '1,10').split(',').map(Number);
const PROFILES = process.env.WORKBENCH_PROFILES;
const TICKS_A_SECOND = 100;

const SHORT = '--lr 0.01 --steps 20 --width 32';
const run = (task: string, data = 'speech', upstream = 'fbank') =>
  `run --upstream ${upstream} --task ${task} --data @${data} ${SHORT} --out out`;
const POOLED = run('classify --label language', 'speech', 'MODEL');
const MAKE = 'instruct make --data @speech --label language --all-splits --name Language_Tones --out made';
const EXPORT = 'workspace export all.zip --caches';

/** `@` starts a path in the data. Only the last line of a row is timed. */
const COMMANDS: Record<string, string | string[]> = {
  inspect: 'inspect @speech',
  features: 'features --upstream MODEL @long.wav --out states.safetensors',
  pooled: POOLED,
  asr: run('asr'),
  asv: run('asv'),
  sd: run('sd', 'voices'),
  qbe: 'run --upstream fbank --task qbe --label language --data @voices --out out',
  'ml-superb': run('ml-joint', 'ml-superb'),
  translation: run('st'),
  retrieval: run('retrieval'),
  separation: run('ss', 'voices'),
  'target-speaker': run('tse', 'voices'),
  conversion: run('vc', 'parallel'),
  spoof: run('spoof', 'spoof'),
  tuning: `${POOLED} --tune lora`,
  suite: `suite --upstream fbank mfcc --data classify,pr=@speech --label language ${SHORT} --out out`,
  extract: 'extract --upstream fbank --task asr --data @speech --shard 1/1',
  validate: [POOLED, 'validate out/recipe.json'],
  predict: [POOLED, 'predict out @speech'],
  'export-features': [POOLED, 'export-features out --out means.safetensors'],
  layers: [POOLED, 'layers out'],
  stress: [POOLED, 'stress out --sample all --out curves'],
  search: 'search --upstream fbank --data @speech --query @query.wav',
  'score wer': 'score --ref @ref.txt --hyp @hyp.txt --metric wer',
  'score bleu': 'score --ref @ref.txt --hyp @hyp.txt --metric bleu --out out',
  'score der': 'score --ref @ref.rttm --hyp @hyp.rttm --collar 0.25',
  'score signal': 'score --ref @original --hyp @toy-6kbps',
  codec: 'codec @original @toy-6kbps --out out',
  compare: 'compare @results',
  'instruct make': MAKE,
  'instruct run': [MAKE, 'instruct run made --system ENDPOINT --out out'],
  'workspace export': [POOLED, EXPORT],
  'workspace import': [POOLED, EXPORT, 'workspace import all.zip --cache other'],
};

/** The archive to import comes from the command line. */
const IMPORT: Step[] = [
  (_, data) => commands('', [POOLED, EXPORT], data, test.info().outputPath()),
  async (app) => {
    await app.view('Storage');
    await app.pick('Import a workspace', test.info().outputPath('all.zip'));
    await app.page.getByText(/Imported 1 result/).waitFor();
  },
];

interface Cost {
  cpu: number;
  wall: number;
  longestMs?: number;
}

async function costOf(cpuSoFar: () => number | Promise<number>, work: () => Promise<unknown>): Promise<Cost> {
  const [cpu, start] = [await cpuSoFar(), performance.now()];
  await work();
  return { wall: (performance.now() - start) / 1000, cpu: (await cpuSoFar()) - cpu };
}

/** Of the child processes that have ended, with their threads. */
const childrenCpu = () =>
  sum(readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(13, 15).map(Number)) /
  TICKS_A_SECOND;

/** What the last line costs. The kernels get one thread, since a thread that waits for work would count. */
async function commands(name: string, lines: string[], data: string, cwd: string): Promise<Cost> {
  const endpoint = await mockEndpoint(() => 'en');
  const env = {
    SUPERB_WORKBENCH_CACHE: join(cwd, 'cache'),
    SLURM_CPUS_ON_NODE: '1',
    HF_ENDPOINT: 'offline:',
  };
  const profile = PROFILES && name ? ['--cpu-prof', `--cpu-prof-dir=${join(PROFILES, name)}`] : [];
  const named: Record<string, string> = { MODEL: TINY_MODEL, ENDPOINT: endpoint.url };
  const costs: Cost[] = [];
  mkdirSync(cwd, { recursive: true });
  try {
    for (const line of lines) {
      const words = line.split(' ').map((word) => named[word] ?? word.replace('@', `${data}/`));
      const values = [...(line === lines.at(-1) ? profile : []), COMMAND, ...words];
      const options = { cwd, env, maxBuffer: Infinity };
      costs.push(await costOf(childrenCpu, () => promisify(execFile)(process.execPath, values, options)));
    }
  } finally {
    endpoint.close();
  }
  return costs[costs.length - 1];
}

const firstCpu = new Map<string, number>();

function print(name: string, scale: number, { cpu, wall, longestMs }: Cost): void {
  const first = firstCpu.get(name);
  if (!first) firstCpu.set(name, cpu);
  const cells = [
    `${cpu.toFixed(2)} s of CPU in ${wall.toFixed(2)} s`,
    first && `${(cpu / first).toFixed(1)} times the first`,
    longestMs !== undefined && `longest task ${Math.round(longestMs) || '<50'} ms`,
  ];
  console.log(`${name}, ${scale}×: ${cells.filter(Boolean).join('; ')}`);
}

test.skip(!existsSync('/proc'), 'Reads CPU time from /proc.');

for (const [name, lines] of Object.entries(COMMANDS)) {
  for (const scale of SCALES) {
    test(`command: ${name}, ${scale}×`, async () => {
      const [data, cwd] = [await featureData(scale), test.info().outputPath()];
      print(`command: ${name}`, scale, await commands(`${name} ${scale}`, [lines].flat(), data, cwd));
    });
  }
}

for (const [name, steps] of Object.entries({ ...SCREENS, 'workspace import': IMPORT })) {
  for (const scale of SCALES) {
    test(`app: ${name}, ${scale}×`, async ({ app, page }) => {
      const data = await featureData(scale);
      // Without a GPU, drawing an endless progress bar costs as much as the work behind it.
      await page.emulateMedia({ reducedMotion: 'reduce' });
      page.setDefaultTimeout(5 * 60_000);
      for (const step of steps.slice(0, -1)) await step(app, data);
      await page.evaluate(watchLongTasks);
      const cpuSoFar = async () => sum((await browserProcesses(page)).map(({ cpuTime }) => cpuTime));
      const cost = await costOf(cpuSoFar, () => steps[steps.length - 1](app, data));
      const longestMs = await page.evaluate(() =>
        Math.max(0, ...window.longTasks.map(({ duration }) => duration)),
      );
      print(`app: ${name}`, scale, { ...cost, longestMs });
    });
  }
}
