import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** No serious violation. Legacy mode spares the second page that axe otherwise opens. */
export async function expectAccessible(page: Page, within = 'html') {
  const { violations } = await new AxeBuilder({ page }).include(within).setLegacyMode().analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
}

/** A short sound is over before a poll could see it, so the page notes that it began. */
export async function expectSound(page: Page, play: () => Promise<void>) {
  await page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function () {
      AudioBufferSourceNode.prototype.start = start;
      document.body.dataset.played = String(this.buffer!.duration);
      start.call(this);
    };
    delete document.body.dataset.played;
  });
  await play();
  await expect(page.locator('body')).toHaveAttribute('data-played', /[1-9]/);
}
