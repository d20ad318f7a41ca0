import { encodeWav } from '../src/audio/encode-wav.ts';
import { audioFixture } from '../testing/audio.ts';
import { LONG_TALK, talk, wordPath } from '../testing/spoken-words.ts';
import { expect, test, TINY_MODEL } from './app.ts';
import { expectAccessible } from './checks.ts';

const MARKUP = '=1+1<img src=x onerror=alert(1)>.wav';

test.use({
  networkOff: true,
  launchOptions: async ({ launchOptions }, use) => {
    const microphone = ['--use-fake-ui-for-media-stream', '--use-fake-device-for-media-stream'];
    await use({ ...launchOptions, args: [...(launchOptions.args ?? []), ...microphone] });
  },
});

test('search by example, from the sample to a folder of long recordings', async ({ app, page, folder }) => {
  const hits = page.getByRole('region', { name: 'Hits' });
  const rows = hits.getByRole('listitem');
  const examples = page.getByRole('list', { name: 'Examples' }).getByRole('listitem');
  const settled = () => expect(hits).toHaveAttribute('aria-busy', 'false');
  const table = async () =>
    (await app.download('CSV'))
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));

  await app.view('Search');
  await app.button('Try the sample').click();
  await expect(rows.nth(2)).toContainText('stop/');
  await expect(hits.getByRole('img', { name: /Similarity of the query/ })).toBeVisible();
  await expect(page).toHaveURL(/search\?data=sample/);
  expect((await app.downloadBytes('Audacity labels')).includes('labels/stop/voice-f2.flac.txt')).toBe(true);
  await app.button(/^Remove stop/).click();

  const { samples, starts } = await talk(LONG_TALK);
  const files = {
    [MARKUP]: encodeWav(samples),
    'video.mp4': audioFixture('video.mp4'),
    'broken.wav': 'text',
  };
  await app.button('Change the recordings').click();
  await app.pick('Choose folder of recordings', await folder('talks', files));
  await expect(page.getByText(/2 recordings, .* indexed/)).toBeVisible();
  await expect(page.getByText('broken.wav: this is not WAV')).toBeVisible();

  // A region, by keyboard and then by pointer.
  await app.button('Select in a recording').click();
  const edge = (name: string) => page.getByRole('slider', { name: `Region ${name}` });
  await edge('end').press('Shift+ArrowRight');
  await expect(edge('end')).toHaveAttribute('aria-valuenow', '1.2');
  const waveform = page.getByRole('group', { name: 'Waveform' });
  const { width } = (await waveform.boundingBox())!;
  const [sourcePosition, targetPosition] = [starts[3], starts[4]].map((time) => ({
    x: (time / 10) * width,
    y: 20,
  }));
  await waveform.hover({ position: sourcePosition });
  await page.mouse.down();
  await waveform.hover({ position: targetPosition });
  await page.mouse.up();
  await app.button('Add the region').click();
  await settled();
  const found = (await table()).slice(0, 3);
  expect(found.map(([, file]) => file)).toEqual(Array(3).fill(`"'${MARKUP}"`));
  const wordAt = ([, , start, end]: string[]) =>
    LONG_TALK[starts.findLastIndex((time) => time < (+start + +end) / 2)];
  expect(found.map(wordAt)).toEqual(['stop', 'stop', 'stop']);
  await expect(rows.first()).toContainText(MARKUP);
  expect(await app.download('Audacity labels')).toMatch(/^\d+\.\d{6}\t\d+\.\d{6}\thit \d/);
  await app.button('Play hit 3').click();
  await app.button('Open the waveform').click();
  await expect(waveform.locator('polygon')).toBeVisible();
  await expectAccessible(page);

  await hits.getByRole('slider', { name: 'Threshold' }).fill('1');
  await expect(hits.getByRole('heading', { name: 'No match' })).toBeVisible();
  await app.button('Show the closest anyway').click();
  await expect(rows.nth(4)).toBeVisible();

  // More examples, another model, and one of its layers.
  await app.drop(wordPath('stop', 'm2'));
  await expect(examples).toHaveCount(2);
  await app.button('Say it').click();
  await expect(app.button('Stop recording')).toContainText(/[1-9]\.\d s/);
  await app.button('Stop recording').click();
  await app.button('Remove Microphone 1').click();
  await settled();
  await app.drop(TINY_MODEL);
  await expect(hits).toContainText('layers 0, 1. Arrows show the change from fbank');
  await page.getByRole('checkbox', { name: /^Layer 0/ }).uncheck();
  await expect(hits).toContainText('layer 1. Arrows');
  await expect(page).toHaveURL(/layers=1/);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
