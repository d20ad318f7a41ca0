import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vite';
import { licences } from './scripts/plugins/licences.ts';
import { release } from './scripts/plugins/release.ts';
import { ISOLATION_HEADERS } from './src/base/hosting.ts';

/** The Hub redirects large files to hosts under these two domains. */
const HUB = 'https://huggingface.co https://*.huggingface.co https://*.hf.co';

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  `connect-src 'self' ${HUB}`,
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  'media-src data:',
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page, so that it holds on any static host. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY },
      injectTo: 'head-prepend',
    },
  ],
};

/** Zod tries `eval` as soon as a schema is made, and Firefox reports the policy's refusal as an error. */
const zodWithoutEval = (): Plugin => ({
  name: 'zod-without-eval',
  transform: {
    filter: { id: /zod\/v4\/core\/core\.js$/ },
    handler: (code) => `${code}\nconfig({ jitless: true });`,
  },
});

const notices = licences();
const rolldownOptions = { checks: { pluginTimings: false, ineffectiveDynamicImport: false } };

export default defineConfig({
  base: './',
  plugins: [svelte({ configFile: false }), contentSecurityPolicy, zodWithoutEval(), notices.write, release],
  worker: { format: 'es', plugins: () => [zodWithoutEval(), notices.collect()], rolldownOptions },
  optimizeDeps: { entries: ['index.html', 'workers/*.ts'] },
  server: { headers: ISOLATION_HEADERS },
  build: {
    outDir: 'dist/app',
    target: ['chrome123', 'firefox124', 'safari17.5'],
    reportCompressedSize: false,
    rolldownOptions,
  },
});
