import { createRequire } from 'node:module';
import type * as Ort from 'onnxruntime-node';

const NAME = 'onnxruntime-node';
/** What scripts/keep-onnxruntime.js kept, in case npm removed the package. */
const SPARE = `../spare/node_modules/${NAME}`;

const load = createRequire(import.meta.url);

function isInstalled(name: string): boolean {
  try {
    load.resolve(name);
    return true;
  } catch {
    return false;
  }
}

/** The process's one copy of the native onnxruntime. The build makes transformers.js use it too. */
export function requireOnnxRuntime(): typeof Ort {
  const found = [NAME, SPARE].find(isInstalled);
  if (!found) throw new Error(`the optional package ${NAME} is not installed`);
  // Its official builds report to their maker, under a lasting device id, unless this is set before they start.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return load(found);
}
