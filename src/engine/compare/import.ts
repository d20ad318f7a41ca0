/** Results from files, which hold one result or a list of them. */
import { fileError, InputError, isBadInput, messageOf } from '../../base/errors.ts';
import { baseName, readText, type InputFile } from '../../base/files.ts';
import { formatBytes } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import { Stage, type Job } from '../../base/job.ts';
import { describeImpostor } from '../../base/signatures.ts';
import type { Store } from '../../store/store.ts';
import { asExported, loadAnyResult, saveResult } from '../results.ts';
import { headline, titleOf } from '../summary.ts';
import type { AnyResult } from '../system-result.ts';
import { casesOf, contradiction } from './cases.ts';
import { checkResult } from './schema.ts';

/** Under the longest text that JavaScript engines can hold. */
const MOST_BYTES = 500e6;
const HEAD_BYTES = 512;

/** What is taken from a folder: `result.json`, `results.json`, and a browser's `result (2).json`. */
export function isResultFile({ path }: InputFile): boolean {
  return /^results?(\W.*)?\.json$/i.test(baseName(path));
}

async function readJson(file: InputFile): Promise<unknown> {
  const head = await file.read(0, HEAD_BYTES);
  if (!/^\s*[[{]/.test(new TextDecoder().decode(head))) {
    const cause = file.size === 0 ? 'it is empty.' : 'this is not a result.json, which is JSON in UTF-8.';
    throw fileError(file.path, describeImpostor(head) ?? cause);
  }
  if (file.size > MOST_BYTES)
    throw fileError(file.path, `it is over the limit of ${formatBytes(MOST_BYTES)} for a file of results.`);
  const text = await readText(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw fileError(file.path, `its JSON is damaged or cut short (${messageOf(error)}).`);
  }
}

export async function readResults(file: InputFile): Promise<AnyResult[]> {
  const json = await readJson(file);
  const isList = Array.isArray(json);
  if (isList && json.length === 0) throw fileError(file.path, 'its list of results is empty.');
  return (isList ? json : [json]).map((one, at) => {
    try {
      return asExported(checkResult(one));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw fileError(isList ? `${file.path}, entry ${at + 1}` : file.path, error.message);
    }
  });
}

/** Of what was found, and not of when or where: a run that is repeated has the same. */
export function findingsHash({ id, metrics, predictions, details }: AnyResult): Promise<string> {
  return sha256(JSON.stringify([id, metrics, predictions, details]));
}

/** An id of its own, for a result that has another's id and other findings. */
export async function idApart(result: AnyResult): Promise<string> {
  return (await findingsHash(result)).slice(0, 32);
}

/** A sentence, if the result's predictions give another score than it states. */
export function doubtAbout(result: AnyResult): string | undefined {
  const { counts } = casesOf(result);
  const counted = counts && contradiction(result, counts);
  if (counted === undefined) return undefined;
  const [stated, found] = [headline(result).value, counted].map((one) => one.toPrecision(4));
  return `${titleOf(result)} states a score of ${stated}, but its predictions give ${found}.`;
}

export interface Imported {
  added: string[];
  /** The ids of those that were here already. */
  known: string[];
  /** Whole messages, about results that were taken and about files that were not. */
  cautions: string[];
  refusals: string[];
}

/**
 * Nothing that is stored whole is replaced. A bad file is refused whole, and does not stop the others. `onStored` gets the id
 * that each result has in the store, also if it was there already.
 */
export async function importResults(
  store: Store,
  files: readonly InputFile[],
  job: Job,
  onStored?: (id: string, file: InputFile) => Promise<void>,
): Promise<Imported> {
  const outcome: Imported = { added: [], known: [], cautions: [], refusals: [] };
  const taken = new Set(await store.keys('results'));

  async function keep(result: AnyResult, { path }: InputFile): Promise<string> {
    // One from a newer release is refused, and stays. One that is damaged gives way.
    const holder = await loadAnyResult(store, result.id).catch(() => null);
    if (holder === undefined) taken.delete(result.id);
    const isSame = holder && (await findingsHash(holder)) === (await findingsHash(result));
    const id = taken.has(result.id) && !isSame ? await idApart(result) : result.id;
    if (taken.has(id)) {
      outcome.known.push(id);
      return id;
    }
    const cautions = [
      id !== result.id && `${titleOf(result)} differs from a stored result of the same run. Both are kept.`,
      doubtAbout(result),
    ];
    await saveResult(store, { ...result, id, importedFrom: path });
    taken.add(id);
    outcome.added.push(id);
    outcome.cautions.push(...cautions.flatMap((caution) => (caution ? `${path}: ${caution}` : [])));
    return id;
  }

  const stage = new Stage(job, 'Importing results', files.length, 'files');
  for (const file of files) {
    try {
      for (const result of await readResults(file)) {
        const id = await keep(result, file);
        await onStored?.(id, file);
      }
    } catch (error) {
      if (!isBadInput(error)) throw error;
      outcome.refusals.push(error.message);
    }
    await stage.advance();
  }
  return outcome;
}
