import { existsSync } from 'node:fs';
import { chromium, type FullConfig } from '@playwright/test';

/** Says once what is missing, where every test would fail in turn. */
export default function checkBrowser({ projects }: FullConfig): void {
  const named = projects[0].use.launchOptions?.executablePath;
  if (existsSync(named ?? chromium.executablePath())) return;
  const lines = [
    named ? `CHROMIUM_PATH is ${named}, and there is no such file.` : 'The browser tests need Chromium.',
    'Install it with `apt install chromium` or `npx playwright install chromium`, or set CHROMIUM_PATH to a Chrome.',
    'Then `npx playwright test --project quick` runs the browser tests alone.',
  ];
  throw Object.assign(new Error(lines.join('\n')), { stack: undefined });
}
