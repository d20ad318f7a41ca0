import { join } from 'node:path';
import { loadAudio } from '../audio/decode.ts';
import { isAudioPath } from '../audio/formats.ts';
import { batchesOf } from '../base/collections.ts';
import { fileError, InputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { Stage, type Job } from '../base/job.ts';
import { isHidden } from '../datasets/reader.ts';
import { Predictor, type NamedClip } from '../engine/heads/predictor.ts';
import { compareVoices, voiceThreshold, type Reading } from '../engine/heads/reading.ts';
import { onlyFold } from '../engine/heads/stored.ts';
import type { Recipe } from '../engine/recipe.ts';
import type { Result } from '../engine/result.ts';
import { formatScore } from '../report/format.ts';
import { takesEnrolment } from '../tasks/mixing.ts';
import { findTask } from '../tasks/registry.ts';
import { loadLanguageModel } from '../text/arpa.ts';
import { isFolder, openFile, openPath } from './files.ts';
import { nodePlatform } from './platform.ts';
import { soundWriter } from './sounds.ts';
import { print, printJson } from './terminal.ts';
import { openHead, openOwnUpstream, openResult } from './trained.ts';

const BYTES_AT_ONCE = 1e6;
/** A head may know thousands of speakers. */
const MOST_CLASSES = 20;

interface PredictFlags {
  cache: string;
  upstream?: string;
  fold?: number;
  languageModel?: string;
  enrolment?: string;
  runtime: Recipe['runtime'];
  out?: string;
  json?: boolean;
}

async function audioAt(path: string, job: Job): Promise<InputFile[]> {
  if (!isFolder(path)) return [openFile(path)];
  const files = (await openPath(path, job)).files.filter(
    (file) => isAudioPath(file.path) && !isHidden(file.path),
  );
  if (files.length === 0) throw fileError(path, 'this folder holds no audio.');
  return files.map((file) => ({ ...file, path: join(path, file.path) }));
}

/** Sounds are written at once, and only their paths are kept. */
type Kept = Exclude<Reading, { kind: 'sound' }> | { kind: 'sound'; files: string[] };

function inWords(reading: Kept): string {
  switch (reading.kind) {
    case 'classes':
      return reading.slots
        .map(({ classes: [best] }) => `${best.name} (${formatScore(100 * best.probability, '%')})`)
        .join(', ');
    case 'number':
      return String(Number(reading.value.toPrecision(6)));
    case 'spoof':
      return `${reading.bonaFide ? 'bonafide' : 'spoof'} (score ${reading.score.toFixed(3)}, threshold ${reading.threshold.toFixed(3)})`;
    case 'transcript':
      return reading.withLanguageModel ?? reading.text;
    case 'translation':
      return reading.text;
    case 'turns':
      return reading.turns.map(({ speaker, start, end }) => `${speaker} ${start}-${end} s`).join(', ');
    case 'voice':
      return 'the voice to compare with';
    case 'sound':
      return reading.files.join(', ');
  }
}

function shortened(reading: Kept): Kept {
  if (reading.kind !== 'classes') return reading;
  const slots = reading.slots.map((slot) => ({ ...slot, classes: slot.classes.slice(0, MOST_CLASSES) }));
  return { ...reading, slots };
}

async function enrolmentFor({ task }: Result, path: string | undefined): Promise<NamedClip | undefined> {
  if (takesEnrolment(task.id) && path === undefined)
    throw new InputError(
      `${task.name} listens for one speaker. Give a clip of that speaker with --enrolment.`,
    );
  if (path === undefined) return undefined;
  if (!takesEnrolment(task.id)) throw new InputError(`--enrolment: ${task.id} does not use one.`);
  return { name: path, samples: await loadAudio(openFile(path)) };
}

export async function predict(
  resultPath: string,
  paths: string[],
  flags: PredictFlags,
  job: Job,
): Promise<void> {
  const file = await openResult(resultPath);
  const { result } = file;
  const platform = nodePlatform(flags.cache);
  const head = onlyFold(await openHead(file, platform.store), flags.fold);
  const files = (await Promise.all(paths.map((path) => audioAt(path, job)))).flat();
  const threshold = voiceThreshold(result);
  if (threshold !== undefined && files.length < 2 && !flags.json)
    throw new InputError(
      'Speaker verification compares clips: give two or more, or --json for one embedding.',
    );
  if (flags.languageModel !== undefined && findTask(result.task.id).input !== 'languageModel')
    throw new InputError(`--language-model: ${result.task.id} does not use one.`);
  const enrolment = await enrolmentFor(result, flags.enrolment);
  const writeSounds = soundWriter(result, flags.out, files);
  const languageModel =
    flags.languageModel === undefined
      ? undefined
      : await loadLanguageModel(openFile(flags.languageModel), job);
  const options = { runtime: flags.runtime, clipCount: files.length, languageModel };
  const predictor = new Predictor(platform, head, await openOwnUpstream(file, flags, job), options);

  const readings: Kept[] = [];
  try {
    const stage = new Stage(job, 'Predicting', files.length, 'clips');
    for (const some of batchesOf(files, ({ size }) => size, BYTES_AT_ONCE)) {
      const clips = some.map(async (audio) => ({
        name: audio.path,
        samples: await loadAudio(audio),
        enrolment,
      }));
      const own = files.length === 1 ? job : { signal: job.signal };
      for (const reading of await predictor.predict(await Promise.all(clips), own)) {
        readings.push(
          reading.kind === 'sound'
            ? { kind: 'sound', files: await writeSounds(readings.length, reading.sounds) }
            : shortened(reading),
        );
      }
      await stage.advance(some.length);
    }
  } finally {
    await predictor.dispose();
  }

  const [first] = readings;
  const verdictOf = (reading: Kept) =>
    first.kind === 'voice' && reading.kind === 'voice' && reading !== first && threshold !== undefined
      ? compareVoices(first.embedding, reading.embedding, threshold)
      : undefined;
  if (flags.json) {
    const predictions = readings.map((reading, at) => ({
      file: files[at].path,
      ...reading,
      ...verdictOf(reading),
    }));
    return printJson({ result: result.id, task: result.task.id, fold: flags.fold, threshold, predictions });
  }
  readings.forEach((reading, at) => {
    const verdict = verdictOf(reading);
    const words = verdict
      ? `${verdict.same ? 'the same' : 'another'} speaker (score ${verdict.score.toFixed(3)}, threshold ${threshold?.toFixed(3)})`
      : inWords(reading);
    print(`${files[at].path}: ${words}`);
  });
}
