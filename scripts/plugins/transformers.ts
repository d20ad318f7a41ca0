import { join } from 'node:path';
import type { Plugin } from 'vite';

const LOADER = JSON.stringify(join(import.meta.dirname, '../../src/cli/onnxruntime.ts'));

const EDITS = [
  ['typeof import.meta !== "undefined" && ', ''],
  ['requireFromHere("onnxruntime-node")', 'requireOnnxRuntime()'],
  // It only checks that the image library is there. No model here takes images.
  ['import sharp from "sharp";', `import { requireOnnxRuntime } from ${LOADER}; const sharp = {};`],
];

/**
 * Fits transformers.js for the command line's bundle. Installed as a package, it would bring an image library and
 * a second native onnxruntime, which clashes with ours.
 */
export const transformersOnOurRuntime: Plugin = {
  name: 'transformers-on-our-runtime',
  transform: {
    filter: { id: /transformers\.node\.mjs$/ },
    handler(code) {
      for (const [before, after] of EDITS) {
        if (!code.includes(before)) this.error(`transformers.js no longer has ${before}`);
        code = code.replace(before, () => after);
      }
      return code;
    },
  },
};
