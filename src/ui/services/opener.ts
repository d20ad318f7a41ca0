import { InputError } from '../../base/errors.ts';
import { compareText, type FileSet } from '../../base/files.ts';
import { listSome } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import type { Job } from '../../base/job.ts';
import type { Manifest } from '../../datasets/manifest.ts';
import { readDataset } from '../../datasets/read.ts';
import { parseRecipe } from '../../engine/recipe.ts';
import { ModelLibrary } from '../../store/models.ts';
import type { Store } from '../../store/store.ts';
import { openUpstream } from '../../upstreams/open.ts';
import type { OpenOptions, Upstream } from '../../upstreams/upstream.ts';
import { SAMPLE_CREDIT } from '../examples.ts';
import type { NextFiles } from '../files/items.ts';
import { SAMPLE } from '../files/sample.ts';
import type { Inputs, InputSource, LocalSource, ModelSource, RunRequest } from '../sources.ts';
import { Last } from './last.ts';
import { besideWeights, fileSet, LocalFiles, modelFileSet } from './local-files.ts';
import { watched, type Watched } from './watched-files.ts';

/** Any training changes these, and hashing every tensor twice would slow the opening. */
const WATCHED_WEIGHT_BYTES = 2 ** 16;

/**
 * Opens sources for a service in a worker, and keeps the last of each kind open. `next` is the page's
 * `feedOf(itemsOf(source))`.
 */
export class Opener {
  readonly files = new LocalFiles();
  private readonly lastModel = new Last<Watched<Upstream>>();
  private readonly lastDataset = new Last<Watched<{ manifest: Manifest; listingHash: string }>>();
  private readonly lastNoise = new Last<FileSet>();
  private readonly lastTextEncoder = new Last<FileSet>();

  constructor(private readonly store: Store) {}

  /** All that a run needs. */
  async request({ model, dataset, inputs, settings }: RunRequest, next: NextFiles, job: Job) {
    const upstream = await this.model(model, settings, next, job);
    const { manifest, listingHash } = await this.dataset(dataset, next, job);
    const further = await this.inputs(inputs, next, job);
    const recipe = parseRecipe({
      ...settings,
      upstream: upstream.card.name,
      data: manifest.name,
      lexicon: further.lexicon?.map(({ path }) => path),
      languageModel: further.languageModel?.path,
      noise: further.noise?.name,
      textEncoder: further.textEncoder?.name,
    });
    return { upstream, manifest, recipe, listingHash, ...further };
  }

  /** Refuses a model or a dataset that is open here, and whose files have changed since. */
  async ensureUnchanged({ model, dataset, settings }: RunRequest, next: NextFiles, job: Job): Promise<void> {
    await (await this.watchedModel(model, settings, next, job)).ensureUnchanged();
    await (await this.watchedDataset(dataset, next, job)).ensureUnchanged();
  }

  async inputs({ lexicon, languageModel, noise, textEncoder }: Inputs, next: NextFiles, job: Job) {
    const list = ({ items }: LocalSource) => this.files.list(items, next, job);
    const filesOf = async (source: LocalSource) =>
      (await list(source)).flatMap(({ files }) => files).sort((a, b) => compareText(a.path, b.path));
    const models = languageModel ? await filesOf(languageModel) : [];
    if (models.length > 1)
      throw new InputError(
        `A language model is one file. Give one of ${listSome(models.map(({ path }) => path))}.`,
      );
    return {
      lexicon: lexicon && (await filesOf(lexicon)),
      languageModel: models.at(0),
      // The engine keeps its mixtures for as long as it is handed the same object.
      noise: noise && (await this.lastNoise.get(noise, async () => fileSet(await list(noise)))),
      textEncoder:
        textEncoder &&
        (await this.lastTextEncoder.get(textEncoder, () => this.modelFiles(textEncoder, next, job))),
    };
  }

  async model(source: ModelSource, options: OpenOptions, next: NextFiles, job: Job): Promise<Upstream> {
    return (await this.watchedModel(source, options, next, job)).value;
  }

  private watchedModel(
    source: ModelSource,
    { normalize, layerOutputs, tuning }: OpenOptions,
    next: NextFiles,
    job: Job,
  ) {
    const options = { normalize, layerOutputs, tuning: tuning?.method === 'random' ? tuning : undefined };
    return this.lastModel.get([source, options], async () => {
      if (source.kind === 'baseline')
        return watched({ name: source.name, files: [] }, () => openUpstream(source.name));
      const files = await this.modelFiles(source, next, job);
      return watched(files, (set) => openUpstream(set, options, job), WATCHED_WEIGHT_BYTES);
    });
  }

  private async modelFiles(source: InputSource, next: NextFiles, job: Job): Promise<FileSet> {
    const listed = await this.files.list(source.items, next, job);
    return source.kind === 'local'
      ? modelFileSet(listed)
      : besideWeights(await new ModelLibrary(this.store).openKept(source.id), listed);
  }

  /** `listingHash` covers the clips' ids and sizes. */
  async dataset(source: LocalSource, next: NextFiles, job: Job) {
    return (await this.watchedDataset(source, next, job)).value;
  }

  private watchedDataset(source: LocalSource, next: NextFiles, job: Job) {
    async function open(set: FileSet) {
      const manifest = await readDataset(set, job);
      if (source.items[0].key === SAMPLE.key) manifest.description += ` ${SAMPLE_CREDIT}`;
      const listing = manifest.clips.map(({ id, audio }) => `${id} ${audio.size}`);
      return { manifest, listingHash: await sha256(listing.join('\n')) };
    }
    return this.lastDataset.get(source, async () =>
      watched(fileSet(await this.files.list(source.items, next, job)), open),
    );
  }
}
