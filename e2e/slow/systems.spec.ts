import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SAMPLE_RATE } from '../../src/audio/formats.ts';
import { readText } from '../../src/base/files.ts';
import { openPath } from '../../src/cli/files.ts';
import { joinClips } from '../../src/systems/clips.ts';
import { LLAMA_SERVER, llamaServer } from '../../testing/llama-server.ts';
import { dataPath, modelPath, ROOT } from '../../testing/paths.ts';
import { openTestSystem, readClip } from '../../testing/systems.ts';
import { expect, test } from '../app.ts';
import { command } from '../command.ts';
import { run, setUp, TASK, taskFiles } from '../systems.ts';

const WHISPER = modelPath('Xenova/whisper-tiny');
const LLM = modelPath('HuggingFaceTB/SmolLM2-135M-Instruct');
const PYTHON = process.env.WORKBENCH_PYTHON;
const MAX_TOKENS = 12;
const KEY = 'made-up-for-this-test';

const ROWS = ['3_theo_1', '4_jackson_2', '9_lucas_3'].map((name, at) => ({
  instruction: at % 2 ? 'Which digit is spoken? Answer with one word.' : 'Name the number that you hear.',
  paths: [dataPath('fsdd/recordings', `${name}.wav`)],
  label: name[0],
}));

const inputs = [WHISPER, join(LLM, 'onnx'), modelPath('openai/whisper-tiny'), dataPath('fsdd')];
test.skip(!PYTHON || !inputs.every((path) => existsSync(path)), 'It needs the inputs in docs/systems.md.');

let references: { transcript: string; reply: string }[] | undefined;

/** On the same 16 kHz samples, so that resampling plays no part. */
function python(task: string) {
  const rows = ROWS.map(({ instruction }, at) => ({ instruction, path: join(task, `${at}.wav`) }));
  const words = [
    join(ROOT, 'scripts/cascade_replies.py'),
    modelPath('openai/whisper-tiny'),
    LLM,
    `${MAX_TOKENS}`,
  ];
  references ??= JSON.parse(
    execFileSync(PYTHON!, words, { input: JSON.stringify(rows), encoding: 'utf8', stdio: 'pipe' }),
  );
  return references!.map(({ transcript, reply }) => ({ Heard: transcript, Reply: reply }));
}

test('a cascade gives Python’s greedy replies in Chromium', async ({ app, folder }) => {
  const task = await folder(TASK, await taskFiles(ROWS));
  const picker = await setUp(app, task, 'Whisper → text model');
  await app.pick('Choose folder of the Whisper model', WHISPER);
  await app.pick('Choose folder of the Text model', LLM);
  await picker.getByLabel('Most tokens').fill(`${MAX_TOKENS}`);
  expect(await run(app, 600_000)).toMatchObject(python(task));
});

test('llama.cpp gives the same replies, to Chromium and to the command line', async ({
  app,
  folder,
}, info) => {
  test.skip(!LLAMA_SERVER, 'It needs llama-server.');
  const task = await folder(TASK, await taskFiles(ROWS));
  const server = await llamaServer(join(LLM, 'model.gguf'), KEY);
  try {
    const picker = await setUp(app, task, 'Whisper → text model');
    await app.pick('Choose folder of the Whisper model', WHISPER);
    await picker.getByLabel('behind an endpoint').check();
    await picker.getByLabel('Address').fill(server.url);
    await picker.getByLabel('Key').fill(KEY);
    await picker.getByLabel('Most tokens').fill(`${MAX_TOKENS}`);
    expect(await run(app, 600_000)).toMatchObject(python(task));

    const flags = [
      '--recogniser',
      WHISPER,
      '--system',
      server.url,
      '--system-key-env',
      'KEY',
      '--system-max-tokens',
    ];
    const [cache, out] = [info.outputPath('cache'), info.outputPath('out')];
    const words = ['instruct', 'run', task, ...flags, `${MAX_TOKENS}`, '--cache', cache, '--out', out];
    command(words, { KEY });
    const written = [...(await openPath(cache)).files, ...(await openPath(out)).files];
    for (const file of written) expect(await readText(file)).not.toContain(KEY);
    const result = JSON.parse(await readText(written.find(({ path }) => path.endsWith('result.json'))!));
    expect(result.predictions).toMatchObject(python(task).map(({ Reply }) => ({ predicted: [Reply] })));

    const spec = { kind: 'endpoint', url: server.url, retries: 0 };
    const system = await openTestSystem(spec, { key: KEY });
    expect(await system.answer({ instruction: 'word '.repeat(900) })).toMatchObject({
      failure: 'request',
      message: expect.stringContaining('context size'),
    });
    const clips = [await readClip(ROWS[0].paths[0])];
    await expect(system.answer({ instruction: 'Listen.', clips })).rejects.toThrow(
      'audio input is not supported',
    );
    const refused = await openTestSystem(spec, { key: 'another-key' });
    await expect(refused.answer({ instruction: 'Hello' })).rejects.toThrow('the key was refused');
  } finally {
    server.close();
  }
});

test('Whisper hears all of a recording that is over 30 s', async () => {
  const lines = readFileSync(dataPath('librispeech.csv'), 'utf8').split('\n').slice(1, 6);
  const rows = lines.map((line) => line.split(','));
  const clip = joinClips(await Promise.all(rows.map(([path]) => readClip(dataPath(path)))));
  expect(clip.length).toBeGreaterThan(40 * SAMPLE_RATE);
  const system = await openTestSystem({ kind: 'local', model: WHISPER });
  const reply = await system.answer({ instruction: '', clips: [clip] });
  await system.close();
  const wordsOf = (text: string) => text.toLowerCase().match(/[a-z']+/g) ?? [];
  const [said, heard] = [rows.map((row) => row[3]).join(' '), reply.ok ? reply.text : ''].map(wordsOf);
  expect(Math.abs(heard.length - said.length)).toBeLessThan(6);
  expect(heard.slice(-7)).toEqual(said.slice(-7));
});
