/** Results in the store. Each has a summary, so that a list reads no predictions. */
import { InputError } from '../base/errors.ts';
import { compareText } from '../base/files.ts';
import { deleteUnder } from '../store/pieces.ts';
import { decodeJson, encodeJson } from '../store/record.ts';
import type { Store } from '../store/store.ts';
import { ifRoom } from './if-room.ts';
import { RESULT_FORMAT_VERSION, type Result } from './result.ts';
import { summarise, type Provenance, type Summary } from './summary.ts';
import { isSystemResult, type AnyResult } from './system-result.ts';
import { upgraded } from './upgrade.ts';

/** Raise it when a summary changes: each is then made again from its result. */
const SUMMARY_VERSION = 3;
const RESULT_ID = /^[a-z0-9][a-z0-9._-]{0,127}$/;

export type StoredResult = AnyResult & Provenance;

/** Refuses what has no format, or a newer one. */
export function ensureKnownFormat(json: unknown): asserts json is AnyResult {
  const version = (json as Partial<Result> | null | undefined)?.formatVersion;
  if (typeof version !== 'number') throw new InputError('This is not a result: it has no formatVersion.');
  if (version > RESULT_FORMAT_VERSION) {
    throw new InputError(
      `This result has format ${version}, from a newer release. Update SUPERB Workbench to open it.`,
    );
  }
}

/** Takes a parsed `result.json` that this product wrote. One from elsewhere goes through `checkResult`. */
export function parseAnyResult(json: unknown): AnyResult {
  ensureKnownFormat(json);
  return upgraded(json);
}

/** As {@link parseAnyResult}, where layers or heads are needed. */
export function parseResult(json: unknown): Result {
  const result = parseAnyResult(json);
  if (isSystemResult(result))
    throw new InputError(
      `This result scores the answers of ${result.system.name}: it has no layers or head.`,
    );
  return result;
}

/** Whether it can be a key in the store, and a part of an address. */
export function isResultId(id: string): boolean {
  return RESULT_ID.test(id);
}

/** A result without the marks that it has only here. */
export function asExported(result: StoredResult): AnyResult {
  const plain = { ...result };
  delete plain.importedFrom;
  delete plain.isExample;
  return plain;
}

async function keepSummary(store: Store, result: StoredResult): Promise<Summary> {
  const summary = summarise(result);
  await ifRoom(store.put('summaries', [[result.id, encodeJson({ version: SUMMARY_VERSION, summary })]]));
  return summary;
}

export async function saveResult(store: Store, result: StoredResult): Promise<void> {
  // In this order, an interruption leaves a summary missing, and never one of an earlier result.
  await store.delete('summaries', [result.id]);
  await store.put('results', [[result.id, encodeJson(result)]]);
  await keepSummary(store, result);
}

export async function loadAnyResult(store: Store, id: string): Promise<StoredResult | undefined> {
  const json = isResultId(id) ? decodeJson((await store.get('results', [id]))[0]) : undefined;
  return json === undefined ? undefined : parseAnyResult(json);
}

export async function requireResult(store: Store, id: string): Promise<StoredResult> {
  const result = await loadAnyResult(store, id);
  if (result) return result;
  if (!(await store.keys('results')).includes(id))
    throw new InputError('This browser holds no such result. It may have been deleted.');
  // Without its summary, lists show it as damaged too.
  await store.delete('summaries', [id]);
  throw new InputError(
    'This result is damaged. Run it again, or import a copy of it, which takes its place.',
  );
}

export async function requireProbeResult(store: Store, id: string): Promise<Result & Provenance> {
  return parseResult(await requireResult(store, id));
}

/** Refuses a system's result. */
export async function loadResult(store: Store, id: string): Promise<(Result & Provenance) | undefined> {
  const result = await loadAnyResult(store, id);
  return result && parseResult(result);
}

/** Newest first. `unreadable` has the ids of results that are damaged, or from a newer release. */
export async function listSummaries(store: Store): Promise<{ summaries: Summary[]; unreadable: string[] }> {
  const ids = await store.keys('results');
  const kept = await store.get('summaries', ids);
  const remake = async (id: string) => {
    const result = await loadAnyResult(store, id);
    return result && keepSummary(store, result);
  };
  const summaries: Summary[] = [];
  const unreadable: string[] = [];
  for (const [at, id] of ids.entries()) {
    const entry = decodeJson(kept[at]) as { version: number; summary: Summary } | undefined;
    const summary =
      entry?.version === SUMMARY_VERSION ? entry.summary : await remake(id).catch(() => undefined);
    if (summary) summaries.push(summary);
    else unreadable.push(id);
  }
  return { summaries: summaries.sort((a, b) => compareText(b.createdAt, a.createdAt)), unreadable };
}

/** Deletes its heads too. */
export async function deleteResult(store: Store, id: string): Promise<void> {
  await store.delete('summaries', [id]);
  await store.delete('results', [id]);
  await deleteUnder(store, 'heads', id);
}
