import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../testing/paths.ts';

const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));

it("keeps npm 10, which knows no allowScripts, from running onnxruntime-node's download", () => {
  const advice = 'Delete this line from the lock file: see docs/install.md';
  expect(packages['node_modules/onnxruntime-node'], advice).not.toHaveProperty('hasInstallScript');
});
