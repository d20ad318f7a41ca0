import { createRequire } from 'node:module';
import type * as Ort from 'onnxruntime-node';

/** The process's one copy of the native onnxruntime. */
export function requireOnnxRuntime(): typeof Ort {
  // Its official builds report to their maker, under a lasting device id, unless this is set before they start.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return createRequire(import.meta.url)('onnxruntime-node');
}
