import { chmodSync, writeFileSync } from 'node:fs';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vite';
import manifest from './package.json' with { type: 'json' };
import { licences } from './scripts/plugins/licences.ts';
import { transformersOnOurRuntime } from './scripts/plugins/transformers.ts';

const executable: Plugin = {
  name: 'executable',
  writeBundle({ dir }) {
    writeFileSync(`${dir}/package.json`, '{ "type": "commonjs" }\n');
    chmodSync(manifest.bin['superb-workbench'], 0o755);
  },
};

export default defineConfig({
  plugins: [svelte({ configFile: false }), transformersOnOurRuntime, licences().write, executable],
  publicDir: false,
  // Only native code is installed with the package. All else is bundled, which also starts sooner.
  ssr: {
    noExternal: true,
    external: Object.keys(manifest.optionalDependencies),
  },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/cli',
    reportCompressedSize: false,
    rolldownOptions: {
      input: { main: 'src/cli/main.ts', 'kernel-thread': 'src/cli/kernel-thread.ts' },

      // Node loads CommonJS sooner than modules, which is a sixth of a short command's time.
      // One flat folder, so that every module finds the thread's entry and the app at the same relative path.
      output: {
        format: 'cjs',
        strict: true,
        entryFileNames: '[name].js',
        chunkFileNames: '[name]-[hash].js',
      },
    },
  },
});
