import { isAudioPath } from '../../audio/formats.ts';
import { groupBy } from '../../base/collections.ts';
import { fileError, InputError } from '../../base/errors.ts';
import { baseName, naturalOrder, type FileSet } from '../../base/files.ts';
import type { Job } from '../../base/job.ts';
import { isCodecResult, type CodecResult } from '../../engine/codec/details.ts';
import { runCodecs, type CodecFolder } from '../../engine/codec/run.ts';
import { requireHead } from '../../engine/heads/stored.ts';
import { upstreamFor } from '../../engine/heads/upstream.ts';
import type { Platform } from '../../engine/platform.ts';
import { requireProbeResult, requireResult } from '../../engine/results.ts';
import { namesOf } from '../../engine/scoring/given.ts';
import { roleByName } from '../../engine/scoring/roles.ts';
import type { Item, NextFiles } from '../files/items.ts';
import type { LocalSource, ModelSource } from '../sources.ts';
import type { OpenChoice, SystemChoice } from '../systems/choice.ts';
import { keepResults } from './keep-results.ts';
import { fileSet } from './local-files.ts';
import { Opener } from './opener.ts';

const MOST_FOLDERS = 200;

/** A dropped folder, or one that lies directly in it. */
export interface Folder {
  item: Item;
  /** From the item's parent. */
  path: string;
  sounds: number;
  namedAsOriginal: boolean;
}

export interface HeadChoice {
  id: string;
  model: ModelSource;
  dataset: LocalSource;
}

export interface CodecRun {
  original: Folder;
  codecs: { folder: Folder; kbps?: number; pesq?: Item }[];
  recogniser?: SystemChoice;
  transcripts?: Item[];
  heads: HeadChoice[];
  sample?: number;
}

export interface CodecScores {
  /** Without what they hold for each file. */
  results: CodecResult[];
  stored: boolean;
}

const inBrief = (result: CodecResult): CodecResult => ({
  ...result,
  predictions: [],
  tallies: undefined,
  details: { ...result.details, values: {}, remarks: [] },
});

/** Codec-SUPERB as the page uses it, in a worker. */
export class CodecService {
  private readonly opener: Opener;

  constructor(
    private readonly platform: Platform,
    private readonly openChoice: OpenChoice,
  ) {
    this.opener = new Opener(platform.store);
  }

  /** A folder that holds the originals' beside others is taken apart. */
  async sort(items: Item[], next: NextFiles, job: Job): Promise<Folder[]> {
    const isOriginal = (path: string) => roleByName(path) === 'reference';
    return (await this.opener.files.list(items, next, job)).flatMap(({ item, files }) => {
      if (!item.folder)
        throw fileError(item.name, 'this is a file. Drop folders of audio; PESQ values go in a codec’s row.');
      const sounds = files.filter(({ path }) => isAudioPath(path));
      if (sounds.length === 0) throw fileError(item.name, 'it holds no audio files.');
      const inner = groupBy(sounds, ({ path }) => path.split('/', 2).join('/'));
      const apart = inner.size > 1 && inner.size <= MOST_FOLDERS && [...inner.keys()].some(isOriginal);
      return [...(apart ? inner : new Map([[item.name, sounds]]))]
        .filter(([path, own]) => own[0].path !== path)
        .map(([path, own]) => ({ item, path, sounds: own.length, namedAsOriginal: isOriginal(path) }))
        .sort((a, b) => naturalOrder(a.path, b.path));
    });
  }

  async run(run: CodecRun, next: NextFiles, job: Job): Promise<CodecScores> {
    const { opener, platform } = this;
    const listed = async (items: Item[]) => fileSet(await opener.files.list(items, next, job));
    const open = async ({ item, path }: Folder): Promise<FileSet> => {
      const above = `${path}/`.slice(item.name.length + 1);
      const files = (await listed([item])).files.filter((file) => file.path.startsWith(above));
      return {
        name: baseName(path),
        files: files.map((file) => ({ ...file, path: file.path.slice(above.length) })),
      };
    };
    const codecs: CodecFolder[] = [];
    for (const { folder, kbps, pesq } of run.codecs)
      codecs.push({ ...(await open(folder)), kbps, pesq: pesq && (await listed([pesq])).files[0] });
    const heads = [];
    for (const { id, model, dataset } of run.heads) {
      const result = await requireProbeResult(platform.store, id);
      const head = await requireHead(platform.store, result);
      const upstream = upstreamFor(result, await opener.model(model, result.recipe, next, job));
      heads.push({ head, upstream, manifest: (await opener.dataset(dataset, next, job)).manifest });
    }
    const request = {
      original: await open(run.original),
      codecs: namesOf(codecs).map((name, at) => ({ ...codecs[at], name })),
      heads,
      sample: run.sample,
      transcripts: run.transcripts && (await listed(run.transcripts)),
      recogniser: run.recogniser && (await this.openChoice(run.recogniser, next, job)),
    };
    const results = await runCodecs(platform, request, job).finally(() => request.recogniser?.close());
    return { results: results.map(inBrief), stored: await keepResults(platform.store, results, job) };
  }

  /** Results of an earlier run. */
  async open(ids: string[]): Promise<CodecScores> {
    const results: CodecResult[] = [];
    for (const id of ids) {
      const result = await requireResult(this.platform.store, id);
      if (!isCodecResult(result)) throw new InputError('This is not a codec’s result.');
      results.push(inBrief(result));
    }
    return { results, stored: true };
  }
}
