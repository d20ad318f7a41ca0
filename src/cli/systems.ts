import { existsSync } from 'node:fs';
import { fileError, InputError, messageOf } from '../base/errors.ts';
import type { FileSet } from '../base/files.ts';
import type { Job } from '../base/job.ts';
import { leavesMachine, uploadNotice } from '../systems/endpoint/address.ts';
import { send } from '../systems/endpoint/http.ts';
import type { Runner } from '../systems/local/generator.ts';
import { loadGenerator } from '../systems/local/transformers.ts';
import { openSystem } from '../systems/open.ts';
import {
  endpointOf,
  parseSystemSpec,
  sentBy,
  USUAL_TOKENS,
  type LocalSpec,
  type SystemRole,
  type SystemSpec,
} from '../systems/spec.ts';
import type { System } from '../systems/system.ts';
import { parseHubId } from '../upstreams/hub/id.ts';
import { openPath } from './files.ts';
import { download, openLibrary } from './models.ts';
import { nodePlatform } from './platform.ts';
import type { SystemFlags } from './system-flags.ts';
import { say } from './terminal.ts';
import { looksLikePath } from './upstream.ts';

/** Undefined if the flags name none. */
function specOf(flags: SystemFlags, role: SystemRole): SystemSpec | undefined {
  const named = flags[role];
  const recogniser = role === 'system' ? flags.recogniser : undefined;
  if (named === undefined && recogniser !== undefined)
    throw new InputError(
      '--recogniser needs a language model as --system. For Whisper alone, give it as --system.',
    );
  if (named === undefined) return undefined;
  const local = { kind: 'local', language: flags.spokenLanguage, device: flags.device };
  const maxTokens = flags[`${role}MaxTokens`] ?? USUAL_TOKENS[role];
  const isEndpoint = /^(\w+:\/\/|[\w.-]+:\d+(\/|$))/.test(named) && !parseHubId(named);
  const last = isEndpoint
    ? {
        kind: 'endpoint',
        url: named,
        model: flags[`${role}Model`],
        maxTokens,
        joinClips: role === 'system' && flags.joinClips,
        timeoutSeconds: flags.requestTimeout,
        retries: flags.retries,
        requestsPerMinute: flags.requestsPerMinute,
        concurrency: flags.concurrency,
      }
    : { ...local, model: named, precision: flags[`${role}Precision`], maxTokens };
  return parseSystemSpec(
    recogniser === undefined
      ? last
      : { kind: 'cascade', recogniser: { ...local, model: recogniser }, llm: last },
  );
}

/** Undefined if the flags name none. The caller closes it. */
export async function openSystemFlags(
  flags: SystemFlags,
  role: SystemRole,
  job: Job,
): Promise<System | undefined> {
  const spec = specOf(flags, role);
  if (!spec) return undefined;
  const { cache, allowUpload } = flags;
  const url = endpointOf(spec)?.url;
  if (url && leavesMachine(url)) {
    const notice = uploadNotice(url, sentBy(spec.kind === 'cascade', role));
    if (!allowUpload) throw new InputError(`${notice} Add --allow-upload to agree.`);
    say(notice);
  }
  const { store, onnx, threads } = nodePlatform(cache);
  const runner: Runner = {
    hasGpu: onnx.hasGpu,
    cpuBytes: Infinity,
    load: async (layout, read) => loadGenerator(await loadLibrary(), layout, read, threads.threads),
  };
  const findModel = (local: LocalSpec) => findFiles(local, cache, job);
  return openSystem(
    spec,
    { replies: store, runner, findModel, send, allowUpload, key: keyOf(flags, role) },
    job,
  );
}

/** No variable is read unasked: OPENAI_API_KEY must not reach whichever server is named. */
function keyOf(flags: SystemFlags, role: SystemRole): string | undefined {
  const variable = flags[`${role}KeyEnv`];
  if (variable === undefined) return undefined;
  const key = process.env[variable];
  // The text is not repeated, in case it is the key itself.
  if (!key) throw new InputError(`--${role}-key-env names an environment variable, and that one is not set.`);
  return key;
}

async function findFiles({ model, precision }: LocalSpec, cache: string, job: Job): Promise<FileSet> {
  const hubId = parseHubId(model);
  if (existsSync(model) || !hubId) return openPath(model, job);
  const library = openLibrary(cache);
  const isKept = (await library.list()).some(({ repository }) => repository === hubId.repository);
  if (!isKept && looksLikePath(model, hubId))
    throw fileError(model, "there is no such folder. For a model on Hugging Face, give its page's address.");
  return download(library, await library.describeSystem(model, precision, job), job);
}

async function loadLibrary() {
  try {
    return await import('@huggingface/transformers');
  } catch (error) {
    throw new InputError(
      `Local models need onnxruntime, which does not load on this computer. Use an endpoint (${messageOf(error)})`,
    );
  }
}
