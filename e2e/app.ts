import { readFileSync } from 'node:fs';
import { test as base, expect, type BrowserContext, type Locator, type Page } from '@playwright/test';
import type { Result } from '../src/engine/result.ts';
import { writeCorpus, type Corpus } from '../testing/corpora.ts';
import { fixturePath } from '../testing/paths.ts';
import { staticHost } from '../testing/static-host.ts';

export { expect };

export const TINY_MODEL = fixturePath('upstreams', 'wav2vec2', 'safetensors');
export const tinyFile = (name: string) => readFileSync(`${TINY_MODEL}/${name}`);

/** The app as a user drives it. */
export class App {
  constructor(readonly page: Page) {}

  step = (name: 'Model' | 'Dataset' | 'Task' | 'Run') => this.page.getByRole('region', { name, exact: true });
  button = (name: string | RegExp) => this.page.getByRole('button', { name, exact: true });

  home = './';

  /** A view's code is loaded on demand, and it takes drops only once it is shown. */
  async view(name: string) {
    const link = this.page.getByRole('navigation').getByRole('link', { name });
    await link.click();
    await expect(link).toHaveAttribute('aria-current', 'page');
    await expect(this.page.getByRole('main').getByRole('heading').first()).toBeAttached();
  }

  /** The address is whole, or a view's: `#/results`. */
  async open(address = '') {
    await this.page.goto(/^(#|$)/.test(address) ? this.home + address : address);
    await expect(this.page.getByRole('navigation')).toBeVisible();
    return this;
  }

  task = (name: string | RegExp) => this.step('Task').getByRole('radio', { name });

  /** Not by a click, which can miss while the cards above still grow. */
  private async unfold(hasText: string) {
    const details = this.step('Task').locator('details', { hasText });
    await details.evaluate((element: HTMLDetailsElement) => (element.open = true));
    return details;
  }

  /** One of the further families' tasks, by its id. */
  async chooseTask(id: string) {
    await this.unfold('ML-SUPERB');
    await this.task(new RegExp(` ${id}( · suggested)?$`)).check();
  }

  /** As from a file manager. In the margin, where no field's own place can be, however the page is scrolled. */
  drop = (...paths: string[]) => this.dropAt({ x: 14, y: 200 }, paths);

  async dropOn(target: Locator, ...paths: string[]) {
    await target.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    const { x, y } = (await target.boundingBox())!;
    await this.dropAt({ x: x + 20, y: y + 20 }, paths);
  }

  private async dropAt(point: { x: number; y: number }, paths: string[]) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await session.send('Input.dispatchDragEvent', { type, ...point, data });
    }
    await session.detach();
  }

  async pick(button: string, paths: string | string[]) {
    const chooser = this.page.waitForEvent('filechooser');
    await this.button(button).click();
    await (await chooser).setFiles(paths);
  }

  /** No test can answer `showDirectoryPicker`, so it is made to give the handle of a drop, which can only read. */
  async answerFolderPicker(path: string) {
    await this.page.evaluate(() => {
      const take = (event: DragEvent) => {
        event.stopImmediatePropagation();
        event.preventDefault();
        const handle = event.dataTransfer!.items[0].getAsFileSystemHandle!();
        window.showDirectoryPicker = () => handle as Promise<FileSystemDirectoryHandle>;
        dispatchEvent(new DragEvent('dragleave'));
      };
      addEventListener('drop', take, { capture: true, once: true });
    });
    await this.drop(path);
  }

  /** Fills in fields under "More settings". */
  async set(fields: Record<string, string>) {
    const more = await this.unfold('More settings');
    for (const [label, value] of Object.entries(fields)) await more.getByLabel(label).fill(value);
  }

  async run(): Promise<Result> {
    await this.button('Run').click();
    return this.result();
  }

  /** Waits for a report, and downloads its result. */
  async result(timeout?: number): Promise<Result> {
    await expect(this.page.locator('article.report').or(this.page.getByRole('alert'))).toBeVisible({
      timeout,
    });
    expect(await this.page.getByRole('alert').allTextContents()).toEqual([]);
    return JSON.parse(await this.download('result.json'));
  }

  async download(name: string): Promise<string> {
    return (await this.downloadBytes(name)).toString();
  }

  async downloadBytes(name: string): Promise<Buffer> {
    const download = this.page.waitForEvent('download');
    await this.button(name).click();
    return readFileSync(await (await download).path());
  }

  async delete(what: string | RegExp) {
    await this.page.getByRole('button', { name: what }).click();
    await this.page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await expect(this.page.getByRole('dialog')).toBeHidden();
  }
}

/** Everything in a result that must not depend on how the run went. */
export function scoresOf({ id, metrics, layerWeights, layerScores, sweep, predictions, details }: Result) {
  return { id, metrics, layerWeights, layerScores, sweep, predictions, details };
}

/** Few steps of a narrow head. */
export const SHORT = { 'Learning rates': '1e-2', Steps: '20', 'Head width': '16' };

interface Fixtures {
  /** With `test.use`: the app is visited once on a static host, which then closes, and opened again with no network. */
  networkOff: boolean;
  app: App;
  /** Writes files to a new folder, and gives its path. */
  folder: (name: string, files: Corpus) => Promise<string>;
  /** Requests to other origins. A test that makes any must take them out, or it fails. */
  outside: string[];
}

export const test = base.extend<Fixtures>({
  networkOff: [false, { option: true }],
  // A profile on disk, as a user has: private windows keep neither file handles nor a real quota.
  context: async ({ playwright, launchOptions, baseURL, viewport, networkOff }, use, info) => {
    const serviceWorkers = networkOff ? 'allow' : 'block';
    const options = { ...launchOptions, baseURL, viewport, serviceWorkers } as const;
    const context: BrowserContext = await playwright.chromium.launchPersistentContext(
      info.outputPath('profile'),
      options,
    );
    await use(context);
    await context.close();
  },
  outside: async ({ context }, use) => {
    const requests: string[] = [];
    context.on('request', (request) => {
      if (!/^(blob:|data:|file:|http:\/\/127\.0\.0\.1:)/.test(request.url())) requests.push(request.url());
    });
    await use(requests);
    expect(requests).toEqual([]);
  },
  app: async ({ context, page, outside, networkOff }, use) => {
    const errors: string[] = [];
    context.on('weberror', (error) => errors.push(error.error().message));
    context.on('console', (message) => {
      // The browser logs each failed request, which the tests of the Hub cause on purpose.
      // A page that has not heard yet that it is offline asks for a new release.
      const asksForRelease = networkOff && message.location().url.endsWith('/release.json');
      const expected =
        message.text().startsWith('Failed to load resource') && (outside.length > 0 || asksForRelease);
      if (message.type() === 'error' && !expected)
        errors.push(`${message.text()} (${message.location().url})`);
    });
    const app = new App(page);
    if (networkOff) {
      const host = await staticHost();
      await app.open((app.home = host.address));
      await expect(page.getByRole('banner')).toContainText('works offline');
      host.close();
      await context.setOffline(true);
      await page.goto('about:blank');
    }
    await use(await app.open());
    expect(errors).toEqual([]);
  },
  // eslint-disable-next-line no-empty-pattern
  folder: async ({}, use, info) => use((name, files) => writeCorpus(info.outputPath(name), files)),
});
