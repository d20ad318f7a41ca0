import { defineConfig } from '@playwright/test';
import { findProgram } from './testing/programs.ts';

// Tests have files and folders with names beyond ASCII, which Chromium cannot read in the C locale.
if (process.platform === 'linux') process.env.LC_ALL = 'C.UTF-8';

const port = Number(process.env.WORKBENCH_E2E_PORT ?? 4317);

/** Undefined leaves it to Playwright's own download. */
const chromium = process.env.CHROMIUM_PATH ?? findProgram('chromium', 'chromium-browser', 'google-chrome');

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/browser-check.ts',
  // The checks on real weights take the better part of an hour: `npm run test:slow`.
  projects: [
    { name: 'quick', testIgnore: 'slow/**' },
    { name: 'slow', testMatch: 'slow/**/*.spec.ts', timeout: 3_600_000, workers: 1 },
  ],
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 90_000 },
  reporter: 'list',
  use: {
    actionTimeout: 60_000,
    baseURL: `http://127.0.0.1:${port}/`,
    launchOptions: {
      executablePath: chromium,
      // Whatever a test does not mock cannot leave this machine.
      args: [
        '--no-proxy-server',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
      ],
    },
  },
  webServer: { command: `node dist/cli/main.js serve --port ${port}`, port },
});
