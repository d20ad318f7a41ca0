import { defineConfig } from '@playwright/test';
import app from '../playwright.config.ts';
import { PAGE_PORT } from './settings.ts';

/** Playwright only drives the browser here. Nothing passes or fails on its time. */
export default defineConfig({
  testMatch: '*.bench.ts',
  outputDir: '../test-results/bench',
  workers: 1,
  timeout: 30 * 60_000,
  expect: app.expect,
  reporter: 'line',
  quiet: false,
  use: { ...app.use, actionTimeout: 0 },
  webServer: [
    ...[app.webServer ?? []].flat().map((server) => ({ ...server, cwd: '..' })),
    {
      command: `vite build page --logLevel error && vite preview page --port ${PAGE_PORT}`,
      port: PAGE_PORT,
      timeout: 300_000,
    },
  ],
});
