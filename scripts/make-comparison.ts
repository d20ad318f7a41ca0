/**
 * Measures public/comparison.json with the built command line: the baselines, and another seed and head size, to set
 * beside the examples of make-examples.ts. It takes the same variables and cache.
 *
 *     WORKBENCH_DATA=... WORKBENCH_MODELS=... npx tsx scripts/make-comparison.ts [CACHE]
 */

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseResult } from '../src/engine/results.ts';
import { EXAMPLE_MODEL, EXAMPLES } from '../src/ui/examples.ts';
import { COMMAND, DATA, dataPath, modelPath, MODELS, ROOT } from '../testing/paths.ts';

if (!DATA) throw new Error('Set WORKBENCH_DATA to the folder that holds fsdd.');

const BASELINES = ['fbank', 'mfcc'];
const VARIATIONS = ['--seed=1', '--width=32'];

const cache = process.argv[2] ?? join(tmpdir(), 'examples-cache');

function measure(upstream: string, { data, label, credit }: (typeof EXAMPLES)[number], ...flags: string[]) {
  const command = [
    COMMAND,
    ...['run', '--task=classify', '--no-probe-layers', '--json', `--label=${label}`, ...flags],
    `--upstream=${upstream === EXAMPLE_MODEL && MODELS ? modelPath(upstream) : upstream}`,
    `--data=${data === 'sample' ? join(ROOT, 'public', 'sample') : dataPath(data)}`,
    `--cache=${cache}`,
    `--out=${join(cache, 'comparison')}`,
  ];
  const json = execFileSync(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
  const result = parseResult(JSON.parse(json.toString()));
  result.recipe = { ...result.recipe, upstream, data };
  result.data.description += ` ${credit}`;
  return result;
}

const results = EXAMPLES.flatMap((example) => [
  ...BASELINES.map((upstream) => measure(upstream, example)),
  ...(example.data === 'sample' ? VARIATIONS : []).flatMap((flag) =>
    [...BASELINES, EXAMPLE_MODEL].map((upstream) => measure(upstream, example, flag)),
  ),
]);
writeFileSync(join(ROOT, 'public', 'comparison.json'), `${JSON.stringify(results)}\n`);
