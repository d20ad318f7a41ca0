import type { Job } from '../../base/job.ts';
import type { Result } from '../../engine/result.ts';
import {
  deleteResult,
  listSummaries,
  requireProbeResult,
  requireResult,
  type StoredResult,
} from '../../engine/results.ts';
import { predictZip, type Submission } from '../../engine/suite/predict-zip.ts';
import { standings, type Standing } from '../../engine/suite/standings.ts';
import { isProbe } from '../../engine/summary.ts';
import { ModelLibrary, type LibraryModel } from '../../store/models.ts';
import type { Store } from '../../store/store.ts';

/** What is kept on this device, and downloads to it. It runs in a worker. */
export class StorageService {
  constructor(private readonly store: Store) {}

  listSummaries(): ReturnType<typeof listSummaries> {
    return listSummaries(this.store);
  }

  async hasResult(id: string): Promise<boolean> {
    return (await this.store.keys('results')).includes(id);
  }

  loadAnyResult(id: string): Promise<StoredResult> {
    return requireResult(this.store, id);
  }

  /** Refuses a system's result. */
  loadResult(id: string): Promise<Result> {
    return requireProbeResult(this.store, id);
  }

  deleteResult(id: string): Promise<void> {
    return deleteResult(this.store, id);
  }

  async standings(): Promise<Standing[]> {
    return standings((await listSummaries(this.store)).summaries.filter(isProbe));
  }

  /** `key` is a standing's. */
  async predictZip(key: string): Promise<Submission> {
    const own = (await this.standings()).find((standing) => standing.key === key)?.results ?? [];
    return predictZip(this.store, await Promise.all(own.map(({ id }) => this.loadResult(id))));
  }

  listModels(): Promise<LibraryModel[]> {
    return new ModelLibrary(this.store).list();
  }

  describeModel(id: string, token: string, job: Job): Promise<LibraryModel> {
    return new ModelLibrary(this.store, { token }).describe(id, job);
  }

  async downloadModel(model: LibraryModel, token: string, job: Job): Promise<void> {
    await new ModelLibrary(this.store, { token }).download(model, job);
  }

  async deleteModel(id: string): Promise<void> {
    await new ModelLibrary(this.store).delete(id);
  }
}
