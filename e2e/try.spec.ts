import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import config from '../playwright.config.ts';
import { classFolders, toneWav } from '../testing/corpora.ts';
import { fixturePath } from '../testing/paths.ts';
import { expect, SHORT, test, TINY_MODEL } from './app.ts';

const { args = [], ...launch } = config.use!.launchOptions!;
test.use({
  launchOptions: {
    ...launch,
    args: [...args, '--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'],
  },
});

const LABEL = '<img src=x onerror=alert(1)>';

test('a head takes a dropped clip, a test clip and the microphone, exports, and finds its files again', async ({
  app,
  page,
  folder,
}) => {
  const files = Object.entries(classFolders(6)).map(([path, bytes]) => [path.replace(/^high/, LABEL), bytes]);
  const data = await folder('tones', Object.fromEntries(files));
  // A file chooser leaves no handle, so after a reload both must be given again.
  await app.pick('Choose folder of the model', TINY_MODEL);
  await app.pick('Choose folder of the dataset', data);
  await app.set(SHORT);
  const result = await app.run();
  const [{ id, predicted }] = result.predictions;
  await page.goto(`./#/try/${result.id}`);
  const cards = page.getByRole('article');
  const verdict = cards.first().locator('.verdict');
  const expectNoViolation = async () =>
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await expect(app.button('Record')).toBeVisible();
  await app.drop(join(data, id));
  await expect(verdict).toHaveText(predicted);
  await expect(cards.first().getByRole('list')).toContainText(LABEL);
  const states = await app.downloadBytes(`Hidden states of ${id.split('/')[1]}`);
  expect(states.toString('latin1')).toContain('"hidden_states":{"dtype":"F32"');
  await expectNoViolation();

  await page.evaluate(() => {
    const { mediaDevices } = navigator;
    const ask = mediaDevices.getUserMedia.bind(mediaDevices);
    let asked = 0;
    mediaDevices.getUserMedia = async (wanted) => {
      if (asked++ === 0) throw new DOMException('Permission denied', 'NotAllowedError');
      return ((window as any).stream = await ask(wanted));
    };
  });
  await app.button('Record').click();
  await expect(page.getByRole('alert')).toContainText('The microphone is blocked');
  await app.button('Record').click();
  await expect(app.button('Stop recording')).toContainText(/[1-9]\.\d s/);
  const track = () =>
    page.evaluate(() => {
      const [own] = (window as any).stream.getTracks();
      return { state: own.readyState, ...own.getSettings() };
    });
  expect(await track()).toMatchObject({
    echoCancellation: false,
    noiseSuppression: false,
    autoGainControl: false,
  });
  await app.button('Stop recording').click();
  await expect(page.getByRole('article', { name: 'Recording 1' }).locator('.verdict')).toBeVisible();
  expect((await track()).state).toBe('ended');
  // The playhead lasts only as long as the sound, which a poll could miss.
  await cards.first().evaluate((card: HTMLElement) => {
    const note = () => card.querySelector('.playhead') && (card.dataset.followed = '');
    new MutationObserver(note).observe(card, { childList: true, subtree: true });
  });
  await app.button('Play Recording 1').click();
  await expect(cards.first()).toHaveAttribute('data-followed');
  await expect(app.button('Play Recording 1')).toBeVisible();

  expect((await app.downloadBytes('head.onnx')).toString()).toContain(JSON.stringify(result.slots));
  expect((await app.downloadBytes('features.safetensors')).toString('latin1')).toContain('"shape":[18,');

  await page.reload();
  await app.button('A test clip').click();
  await expect(page.getByText('To try a test clip, drop or choose tones')).toBeVisible();
  await expectNoViolation();
  const others = await folder(
    'others',
    Object.fromEntries(files.map(([path]) => [path, toneWav('other', [1])])),
  );
  await app.pick('Choose folder of the audio', others);
  await expect(page.getByRole('alert')).toContainText('not the clip that was scored');
  await app.pick('Choose folder of the audio', data);
  await expect(cards.first()).toContainText('Waiting for the model');

  await app.drop(fixturePath('upstreams/hf-wav2vec2/bare'));
  await expect(page.getByRole('alert')).toContainText('not the model of this result');
  await app.drop(TINY_MODEL);
  await expect(verdict).toBeVisible();
  const name = await cards.first().getAttribute('aria-label');
  await expect(verdict).toHaveText(result.predictions.find((one) => one.id === name)!.predicted);
});
