import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');

/** The built command line. */
export const COMMAND = join(ROOT, 'dist/cli/main.js');

export const fixturePath = (...parts: string[]) => join(ROOT, 'fixtures', ...parts);

/** Real recordings, which are not part of the project. Tests that need them are skipped without them. */
export const DATA = process.env.WORKBENCH_DATA;
export const dataPath = (...parts: string[]) => join(DATA ?? '', ...parts);

/** Real checkpoints, as `<folder>/<owner>/<name>`. Tests that need them are skipped without them. */
export const MODELS = process.env.WORKBENCH_MODELS;
export const modelPath = (id: string) => join(MODELS ?? '', id);
