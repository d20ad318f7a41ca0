import { defined } from '../../base/collections.ts';
import { fileError, messageOf } from '../../base/errors.ts';
import { readText, type FileSet } from '../../base/files.ts';
import { formatBytes, listSome, plural } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import { Stage, type Job } from '../../base/job.ts';
import { describeImpostor } from '../../base/signatures.ts';
import type { OnnxDevice } from '../../tensor/onnx/model.ts';
import { chooseExport, type TextExport } from '../../upstreams/hub/text-export.ts';
import { Gate } from '../../base/gate.ts';
import type { LocalSpec } from '../spec.ts';
import { noAnswer, promptText, type System } from '../system.ts';
import { loadFastest } from './device.ts';
import type { Generator, Runner } from './generator.ts';

/** Raise this with any change that alters the replies of unchanged weights, so that caches are not reused. */
const DECODING = 1;
const HASHED_BYTES = 2 ** 25;

export async function openLocal(spec: LocalSpec, set: FileSet, runner: Runner, job: Job): Promise<System> {
  const model = await chooseExport(set, spec.precision);
  const { family, precision } = model;
  // The library names a model by its weights file.
  const title = set.name.replace(`/${model.weights}`, '');
  const name = precision === 'fp32' ? title : `${title} (${precision})`;
  const takes = { instructions: family !== 'whisper', audio: family !== 'text' };
  const { maxTokens, language } = spec;
  if (!takes.instructions && language) await checkLanguage(name, model, language);
  const settings = takes.instructions ? maxTokens : language;
  const hash = await sha256(JSON.stringify([DECODING, settings, await hashFiles(title, model, job)]));

  const gate = new Gate(1);
  let generator: Generator | undefined;
  const unload = async () => {
    const loaded = generator;
    generator = undefined;
    await loaded?.close();
  };
  return {
    name,
    description: takes.instructions
      ? `${takes.audio ? 'An audio language' : 'A text'} model in ${precision}, decoded greedily for at most ${plural(maxTokens, 'token')}.`
      : `Whisper in ${precision}, decoded greedily, with the language ${language ? `set to ${language}` : 'detected'}.`,
    hash,
    takes,
    concurrency: 1,
    answer: (prompt, job = {}) =>
      gate.pass(async () => {
        job.signal?.throwIfAborted();
        const { clips = [] } = prompt;
        if (clips.length > 0 && !takes.audio)
          throw fileError(
            name,
            'a text model hears no audio. Put a Whisper recogniser before it, as a cascade.',
          );
        if (clips.length === 0 && !takes.instructions)
          return noAnswer('request', `${name}: a recogniser needs audio, and this prompt has none.`);
        generator ??= await load(name, model, spec, runner, job);
        try {
          return await generator.generate({ text: promptText(prompt), clips, maxTokens, language }, job);
        } catch (error) {
          await unload();
          job.signal?.throwIfAborted();
          return noAnswer('request', `${name}: ${messageOf(error)}`);
        }
      }),
    close: () => gate.pass(unload),
  };
}

async function load(name: string, model: TextExport, spec: LocalSpec, runner: Runner, job: Job) {
  const { family, precisions, files, bytes } = model;
  const on = async (device: OnnxDevice) => {
    const stage = new Stage(job, `Loading ${name}`, bytes, 'bytes');
    const counted = new Set<string>();
    const read = async (path: string) => {
      const content = await defined(files.get(path)).read();
      const isNew = counted.size < counted.add(path).size;
      await stage.skip(isNew ? content.length : 0);
      return content;
    };
    try {
      return await runner.load({ family, precisions, paths: [...files.keys()], device }, read, job);
    } catch (error) {
      job.signal?.throwIfAborted();
      throw fileError(
        name,
        `it could not be loaded${device === 'webgpu' ? ' on WebGPU' : ''}. ${messageOf(error)}`,
      );
    }
  };
  const fitsCpu = bytes <= runner.cpuBytes;
  if (spec.device === 'webgpu') return on('webgpu');
  if (spec.device === 'auto' && (await runner.hasGpu()))
    return fitsCpu ? loadFastest(on, family !== 'text', job) : on('webgpu');
  if (fitsCpu) return on('cpu');
  throw fileError(
    name,
    `it is ${formatBytes(bytes)}, and without WebGPU a browser holds ${formatBytes(runner.cpuBytes)}. Use a lower precision, the command line or an endpoint.`,
  );
}

async function hashFiles(name: string, { files, bytes }: TextExport, job: Job): Promise<string[]> {
  const stage = new Stage(job, `Checking ${name}`, bytes, 'bytes');
  const digests = [];
  for (const [path, file] of files) {
    const fault = file.size === 0 ? 'it is empty.' : describeImpostor(await file.read(0, 512));
    if (fault) throw fileError(`${name}/${file.path}`, fault);
    digests.push(path);
    for (let start = 0; start < file.size; start += HASHED_BYTES) {
      const part = await file.read(start, start + HASHED_BYTES);
      digests.push(await sha256(part));
      await stage.advance(part.length);
    }
  }
  return digests;
}

async function checkLanguage(name: string, { files }: TextExport, language: string): Promise<void> {
  const file = files.get('generation_config.json');
  const text = file ? await readText(file) : '';
  const codes = [...text.matchAll(/"<\|([a-z]{2,3})\|>"/g)].map(([, code]) => code);
  const known = codes.length > 0 ? codes : ['en'];
  if (!known.includes(language))
    throw fileError(name, `it knows no language "${language}". Its codes are ${listSome(known, 12)}.`);
}
