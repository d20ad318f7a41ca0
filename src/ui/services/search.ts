import { loadAudio } from '../../audio/decode.ts';
import { InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { Gate } from '../../base/gate.ts';
import type { Job } from '../../base/job.ts';
import type { Samples } from '../../engine/features/windows.ts';
import type { Example } from '../../engine/find/examples.ts';
import { Finder } from '../../engine/find/finder.ts';
import { filesToSearch } from '../../engine/find/recordings.ts';
import type {
  AlignedHit,
  IndexSummary,
  Picture,
  Query,
  SearchIndex,
} from '../../engine/find/search-index.ts';
import type { Platform } from '../../engine/platform.ts';
import type { ModelCard } from '../../upstreams/upstream.ts';
import type { Item, NextFiles } from '../files/items.ts';
import { afterOtherTabs } from '../locks.ts';
import { itemsOf, type LocalSource, type ModelChoice } from '../sources.ts';
import { Last } from './last.ts';
import { fileSet } from './local-files.ts';
import { Opener } from './opener.ts';
import { sortDrop } from './sort-drop.ts';

export interface SearchSetup {
  recordings: LocalSource;
  model: ModelChoice;
  /** None stands for the suggested ones. */
  layers: number[];
}

export interface KeyedExample extends Example {
  key: string;
}

/** Search by example, in a worker of its own. As with the engine, every call names all that it needs. */
export class SearchService {
  private readonly opener: Opener;
  private readonly finder: Finder;
  private readonly files = new Last<{ name: string; files: InputFile[] }>();
  private readonly index = new Last<SearchIndex>();
  private readonly query = new Last<Query>();
  /** Work that was overtaken stops only at its next report, and until then it has the model. */
  private readonly turns = new Gate(1);

  constructor(platform: Platform) {
    this.opener = new Opener(platform.store);
    this.finder = new Finder(platform);
  }

  /** The keys of those items that are a model. */
  async modelAmong(items: Item[], next: NextFiles, job: Job): Promise<string[]> {
    const listed = await this.opener.files.list(items, next, job);
    try {
      return (await sortDrop(listed)).model;
    } catch (error) {
      // They are then taken for recordings, and a video is one too.
      if (error instanceof InputError) return [];
      throw error;
    }
  }

  async decode(item: Item, next: NextFiles, job: Job): Promise<Samples> {
    if (item.folder) throw new InputError(`${item.name}: an example is one file, and this is a folder.`);
    const [{ files }] = await this.opener.files.list([item], next, job);
    return loadAudio(files[0]);
  }

  async openModel({ source, answers = {} }: ModelChoice, next: NextFiles, job: Job): Promise<ModelCard> {
    return (await this.opener.model(source, answers, next, job)).card;
  }

  async open(setup: SearchSetup, next: NextFiles, job: Job): Promise<IndexSummary> {
    this.opener.files.keepOnly(itemsOf(setup.model.source, setup.recordings).map(({ key }) => key));
    return (await this.indexOf(setup, next, job)).summary;
  }

  async search(
    setup: SearchSetup,
    examples: KeyedExample[],
    most: number,
    next: NextFiles,
    job: Job,
  ): Promise<AlignedHit[]> {
    const index = await this.indexOf(setup, next, job);
    return index.search(await this.queryOf(index, setup, examples, job), { most }, job);
  }

  async picture(
    setup: SearchSetup,
    examples: KeyedExample[],
    hit: AlignedHit,
    next: NextFiles,
    job: Job,
  ): Promise<Picture> {
    const index = await this.indexOf(setup, next, job);
    return index.picture(await this.queryOf(index, setup, examples, job), hit);
  }

  async levels(setup: SearchSetup, file: string, next: NextFiles, job: Job): Promise<Int16Array> {
    return (await this.indexOf(setup, next, job)).levels(file);
  }

  async sound(
    setup: SearchSetup,
    file: string,
    start: number,
    end: number,
    next: NextFiles,
    job: Job,
  ): Promise<Samples> {
    return (await this.indexOf(setup, next, job)).sound(file, start, end);
  }

  private indexOf(setup: SearchSetup, next: NextFiles, job: Job): Promise<SearchIndex> {
    const { recordings, model, layers } = setup;
    return this.index.get(setup, async () => {
      const upstream = await this.opener.model(model.source, model.answers ?? {}, next, job);
      const { name, files } = await this.files.get(recordings, async () => {
        const set = fileSet(await this.opener.files.list(recordings.items, next, job));
        return { name: set.name, files: await filesToSearch(set, job) };
      });
      const open = () => this.finder.open({ upstream, name, files, layers, keepSound: true }, job);
      return this.turns.pass(() => afterOtherTabs(`index/${upstream.card.hash}/${name}`, job, open));
    });
  }

  private queryOf(
    index: SearchIndex,
    setup: SearchSetup,
    examples: KeyedExample[],
    job: Job,
  ): Promise<Query> {
    return this.query.get([setup, examples.map(({ key }) => key)], () =>
      this.turns.pass(() => index.query(examples, job)),
    );
  }
}
