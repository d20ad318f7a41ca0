import { writeColumns } from '../../base/csv.ts';
import { InputError } from '../../base/errors.ts';
import type { Job } from '../../base/job.ts';
import { ErrorList, type ErrorFilter, type ErrorPage } from '../../engine/compare/errors.ts';
import { importResults, isResultFile, type Imported } from '../../engine/compare/import.ts';
import { pairResults, type Pair } from '../../engine/compare/pair.ts';
import type { Result } from '../../engine/result.ts';
import { outputFiles } from '../../engine/sounds/outputs.ts';
import { withPesq } from '../../engine/sounds/pesq.ts';
import {
  asExported,
  parseResult,
  requireResult,
  saveResult,
  type StoredResult,
} from '../../engine/results.ts';
import type { Store } from '../../store/store.ts';
import type { Item, NextFiles } from '../files/items.ts';
import { afterOtherTabs } from '../locks.ts';
import { zipped } from './blob.ts';
import { LocalFiles } from './local-files.ts';

/** A stored result's id, or a result that only the page has. */
export type ResultSource = string | StoredResult;
/** Whose errors to list, and whose to set beside them. */
export type ErrorSources = [own: ResultSource, against?: ResultSource];

const keyOf = (sources: ErrorSources) =>
  sources.map((source) => (typeof source === 'object' ? source.id : source)).join();

/** All that reads whole results, which stay in this worker. */
export class CompareService {
  private listed?: { key: string; list: Promise<ErrorList> };

  constructor(private readonly store: Store) {}

  async pair(a: ResultSource, b: ResultSource, job: Job): Promise<Pair> {
    const [first, second] = [await this.load(a), await this.load(b)];
    job.signal?.throwIfAborted();
    return pairResults(first, second, job);
  }

  /** Reads the results afresh. */
  async openErrors(sources: ErrorSources) {
    this.listed = undefined;
    const list = await this.errorsOf(sources);
    return { kind: list.kind, ...list.choices() };
  }

  async errorPage(sources: ErrorSources, filter: ErrorFilter): Promise<ErrorPage> {
    return (await this.errorsOf(sources)).page(filter);
  }

  async errorsCsv(sources: ErrorSources, filter: ErrorFilter): Promise<string> {
    const joined = (answers?: string[]) => (answers?.length ? answers.join(' | ') : undefined);
    return writeColumns((await this.errorsOf(sources)).select(filter).rows, [
      ['id', ({ own }) => own.id],
      ['speaker', ({ own }) => own.speaker],
      ['expected', ({ own }) => joined(own.expected)],
      ['predicted', ({ own }) => joined(own.predicted)],
      ['score', ({ own }) => own.score],
      ['other_predicted', ({ other }) => joined(other?.predicted)],
      ['other_score', ({ other }) => other?.score],
    ]);
  }

  /** Every loose file is tried, and of a folder only those that are named as results. */
  async importItems(items: Item[], next: NextFiles, job: Job): Promise<Imported> {
    const listed = (await new LocalFiles().list(items, next, job)).map(({ item, files }) => ({
      name: item.name,
      files: item.folder ? files.filter(isResultFile) : files,
    }));
    const all = listed.flatMap(({ files }) => files);
    const outcome = await afterOtherTabs('import', job, () => importResults(this.store, all, job));
    for (const { name, files } of listed)
      if (files.length === 0)
        outcome.refusals.push(`${name}: there is no result.json in this folder or below it.`);
    return outcome;
  }

  /** A list of results in JSON, one to a line. */
  async exportResults(sources: ResultSource[]): Promise<Blob> {
    const lines: Blob[] = [];
    for (const source of sources) {
      const json = JSON.stringify(asExported(await this.load(source)));
      lines.push(new Blob([lines.length > 0 ? ',\n' : '', json]));
    }
    return new Blob(['[\n', ...lines, '\n]\n']);
  }

  hasOutputAudio(result: Pick<Result, 'id' | 'predictions'>): Promise<boolean> {
    return outputFiles(this.store, result, {})
      .next()
      .then(
        ({ done }) => !done,
        () => false,
      );
  }

  async outputAudio(id: string, job: Job): Promise<Blob> {
    return zipped(outputFiles(this.store, parseResult(await this.load(id)), job));
  }

  async addPesq(id: string, items: Item[], next: NextFiles, job: Job): Promise<void> {
    const files = await new LocalFiles().filesOf(items, next, job);
    if (files.length !== 1) throw new InputError('Give one file of PESQ values.');
    await saveResult(this.store, await withPesq(parseResult(await this.load(id)), files[0]));
  }

  private async load(source: ResultSource): Promise<StoredResult> {
    return typeof source === 'string' ? requireResult(this.store, source) : source;
  }

  private errorsOf(sources: ErrorSources): Promise<ErrorList> {
    const [own, against] = sources;
    const make = async () =>
      new ErrorList(await this.load(own), against ? await this.load(against) : undefined);
    if (this.listed?.key !== keyOf(sources)) this.listed = { key: keyOf(sources), list: make() };
    return this.listed.list;
  }
}
