import { z } from 'zod';
import { sum } from '../base/collections.ts';
import { fileError } from '../base/errors.ts';
import { compareText, type FileSet } from '../base/files.ts';
import { formatBytes } from '../base/format.ts';
import { sha256 } from '../base/hash.ts';
import { Stage, type Job } from '../base/job.ts';
import { modelFolderOf } from '../upstreams/checkpoints/choose.ts';
import { HubClient, type HubOptions } from '../upstreams/hub/client.ts';
import { describeModel, describeSystemModel, ModelDescription } from '../upstreams/hub/describe.ts';
import { formatHubId, requireHubId } from '../upstreams/hub/id.ts';
import type { Precision } from '../upstreams/hub/precision.ts';
import { chunksOf, storedFiles } from './model-chunks.ts';
import { downloadFile } from './model-download.ts';
import { firstPart, type Store } from './store.ts';

/** A model on the Hub, and how much of it is on this device. Plain data. */
export interface LibraryModel extends ModelDescription {
  storedBytes: number;
  /** Whether it is all here and checked, and so opens offline. */
  complete: boolean;
}

/** Under `<hash of id>/record`. File `f` of the model is in chunks `<hash of id>/<commit>/<f>/<0, 1, ...>`. */
const ModelRecord = z.object({
  formatVersion: z.literal(1),
  model: ModelDescription,
  chunkBytes: z.int().positive(),
  verified: z.boolean(),
});
type ModelRecord = z.infer<typeof ModelRecord>;

const RECORD = 'record';
const CHUNK_BYTES = 2 ** 21;
const MAX_MODEL_BYTES = 100e9;

/** Models downloaded from the Hugging Face Hub. An id is anything that `parseHubId` reads. */
export class ModelLibrary {
  private readonly hub: HubClient;

  constructor(
    private readonly store: Store,
    options?: HubOptions,
  ) {
    this.hub = new HubClient(options);
  }

  /** The files needed, their size and the licence. The Hub is asked only if the model is not in the library. */
  async describe(id: string, job: Job = {}): Promise<LibraryModel> {
    const record = await this.readRecord(await prefixOf(id));
    if (record) return this.statusOf(record);
    return {
      ...(await describeModel(this.hub, requireHubId(id), job.signal)),
      storedBytes: 0,
      complete: false,
    };
  }

  /** As {@link describe}, for a model that answers in text. */
  async describeSystem(id: string, precision?: Precision, job: Job = {}): Promise<LibraryModel> {
    const wanted = requireHubId(id);
    const name = formatHubId(wanted);
    const kept = (await this.list()).find(({ id, weights, system }) => {
      const isPrecision = precision ? system?.precision === precision : id === name || system?.preferred;
      const folder = formatHubId({ ...requireHubId(id), path: modelFolderOf(weights) });
      return system && isPrecision && (id === name || folder === name);
    });
    if (kept) return kept;
    const model = await describeSystemModel(this.hub, wanted, precision, job.signal);
    return { ...model, storedBytes: 0, complete: false };
  }

  /**
   * Downloads what is missing, which for a complete model is nothing, and gives its files.
   * Pass what `describe` gave in order to get exactly the commit that the user was shown.
   */
  async download(wanted: string | ModelDescription, job: Job = {}): Promise<FileSet> {
    const model = ModelDescription.parse(
      typeof wanted === 'string' ? await this.describe(wanted, job) : wanted,
    );
    if (model.bytes > MAX_MODEL_BYTES) {
      throw fileError(
        model.id,
        `it is ${formatBytes(model.bytes)}, and the limit is ${formatBytes(MAX_MODEL_BYTES)}.`,
      );
    }
    const prefix = await prefixOf(model.id);
    const stored = await this.readRecord(prefix);
    const isSame = stored?.model.commit === model.commit && stored.model.bytes === model.bytes;
    const resumed = isSame ? stored : undefined;
    const record = resumed ?? { formatVersion: 1, model, chunkBytes: CHUNK_BYTES, verified: false };
    const files = layOut(prefix, record);
    const { storedBytes, complete } = await this.statusOf(record);

    if (!complete) {
      await this.checkSpace(model.id, model.bytes - storedBytes);
      if (!resumed) await this.delete(model.id);
      await this.writeRecord(prefix, { ...record, verified: false });
      const stage = new Stage(job, `Downloading ${model.id}`, model.bytes, 'bytes');
      const download = { store: this.store, hub: this.hub, snapshot: model, stage, signal: job.signal };
      for (const { file, chunks } of files) await downloadFile(download, file, chunks);
      await this.writeRecord(prefix, { ...record, verified: true });
    }
    return { name: model.id, chosen: record.model.weights, files: storedFiles(this.store, model.id, files) };
  }

  /** The files of a model that is all here. Never asks the Hub. */
  async openKept(id: string): Promise<FileSet> {
    const kept = (await this.list()).find((model) => model.id === id && model.complete);
    if (!kept) throw fileError(id, 'it is no longer on this device. Download it again.');
    return this.download(kept);
  }

  /** By id. Unfinished downloads are included. */
  async list(): Promise<LibraryModel[]> {
    const models: LibraryModel[] = [];
    for (const key of await this.store.keys('models')) {
      const record = key.endsWith(`/${RECORD}`) && (await this.readRecord(key.slice(0, -RECORD.length)));
      if (record) models.push(await this.statusOf(record));
    }
    return models.sort((a, b) => compareText(a.id, b.id));
  }

  /** The first parts of the keys of downloads that {@link list} cannot show: their record is damaged, or was never imported. */
  async strays(): Promise<string[]> {
    const keys = (await this.store.keys('models')).filter((key) => key.includes('/'));
    const strays = [];
    for (const part of new Set(keys.map(firstPart)))
      if (!(await this.readRecord(`${part}/`))) strays.push(part);
    return strays;
  }

  /** Says whether there was anything to delete. */
  async delete(id: string): Promise<boolean> {
    const prefix = await prefixOf(id);
    const keys = await this.store.keys('models', prefix);
    // The record goes last, so that whatever an interruption leaves is still listed.
    await this.store.delete(
      'models',
      keys.filter((key) => key !== prefix + RECORD),
    );
    await this.store.delete('models', [prefix + RECORD]);
    return keys.length > 0;
  }

  private async checkSpace(id: string, neededBytes: number): Promise<void> {
    const freeBytes = (await this.store.freeBytes()) ?? Infinity;
    if (neededBytes <= freeBytes) return;
    const sizes = `it needs ${formatBytes(neededBytes)} more, and ${formatBytes(freeBytes)} is free`;
    throw fileError(id, `${sizes}. Delete other models or free some space.`);
  }

  private async statusOf(record: ModelRecord): Promise<LibraryModel> {
    const prefix = await prefixOf(record.model.id);
    const keys = new Set(await this.store.keys('models', prefix));
    const chunks = layOut(prefix, record).flatMap((file) => file.chunks);
    const storedBytes = sum(chunks.map(({ key, size }) => (keys.has(key) ? size : 0)));
    return { ...record.model, storedBytes, complete: record.verified && storedBytes === record.model.bytes };
  }

  private async readRecord(prefix: string): Promise<ModelRecord | undefined> {
    const [bytes] = await this.store.get('models', [prefix + RECORD]);
    try {
      return bytes && ModelRecord.parse(JSON.parse(new TextDecoder().decode(bytes)));
    } catch {
      return undefined;
    }
  }

  private writeRecord(prefix: string, record: ModelRecord): Promise<void> {
    return this.store.put('models', [[prefix + RECORD, new TextEncoder().encode(JSON.stringify(record))]]);
  }
}

async function prefixOf(id: string): Promise<string> {
  return `${(await sha256(formatHubId(requireHubId(id)))).slice(0, 32)}/`;
}

function layOut(prefix: string, { model, chunkBytes }: ModelRecord) {
  return model.files.map((file, index) => ({
    file,
    chunks: chunksOf(`${prefix}${model.commit}/${index}/`, file.size, chunkBytes),
  }));
}
