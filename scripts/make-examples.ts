/**
 * Measures the example results in public/examples with the built command line, and packs the lesson's features.
 *
 *     WORKBENCH_DATA=... WORKBENCH_MODELS=... npx tsx scripts/make-examples.ts [CACHE]
 *
 * WORKBENCH_DATA holds `fsdd`. Without WORKBENCH_MODELS, the model is downloaded.
 */

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packSpecimen } from '../src/engine/layers/packed.ts';
import { storedSpecimen } from '../src/engine/layers/specimen.ts';
import { parseResult } from '../src/engine/results.ts';
import { FolderStore } from '../src/store/folder.ts';
import { EXAMPLE_MODEL, EXAMPLES, LESSON_EXAMPLE } from '../src/ui/examples.ts';
import { COMMAND, DATA, dataPath, modelPath, MODELS, ROOT } from '../testing/paths.ts';

if (!DATA) throw new Error('Set WORKBENCH_DATA to the folder that holds fsdd.');

const cache = process.argv[2] ?? join(tmpdir(), 'examples-cache');
const folder = join(ROOT, 'public', 'examples');
const upstream = MODELS ? modelPath(EXAMPLE_MODEL) : EXAMPLE_MODEL;
const lesson = join(ROOT, 'public', 'lesson');
for (const own of [folder, lesson]) mkdirSync(own, { recursive: true });

for (const { id, data, label, credit } of EXAMPLES) {
  const out = join(cache, 'examples', id);
  const path = data === 'sample' ? join(ROOT, 'public', 'sample') : dataPath(data);
  const flags = Object.entries({ upstream, task: 'classify', data: path, label, cache, out });
  const command = [COMMAND, 'run', ...flags.flatMap(([flag, value]) => [`--${flag}`, value])];
  execFileSync(process.execPath, command, { stdio: 'inherit' });

  const result = parseResult(JSON.parse(readFileSync(join(out, 'result.json'), 'utf8')));
  result.recipe = { ...result.recipe, upstream: EXAMPLE_MODEL, data };
  result.data.description += ` ${credit}`;
  writeFileSync(join(folder, `${id}.json`), `${JSON.stringify(result)}\n`);
  if (id !== LESSON_EXAMPLE) continue;
  const files = await packSpecimen(await storedSpecimen(new FolderStore(cache), result));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(lesson, name), bytes);
}
