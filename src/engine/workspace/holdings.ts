/** Lists and deletes what a store holds, over every shelf. */
import { groupBy } from '../../base/collections.ts';
import { formatCount, plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { deleteKeys, estimateBytes } from '../../store/bulk.ts';
import { ModelLibrary, type LibraryModel } from '../../store/models.ts';
import { bytesOfPieces, deleteUnder } from '../../store/pieces.ts';
import { encodeJson } from '../../store/record.ts';
import { firstPart, type Shelf, type Store } from '../../store/store.ts';
import { deleteReplies, listReplies } from '../../systems/replies.ts';
import { deleteFeatures, listFeatures } from '../features/catalogue.ts';
import { deleteIndex, listIndexes } from '../find/catalogue.ts';
import { forgetLeaderboard, LEADERBOARD, TaskLibrary } from '../instructions/library.ts';
import { deleteResult, isResultId, listSummaries } from '../results.ts';
import { deleteCurve, listCurves } from '../stress/curve.ts';
import { isProbe, labelOf } from '../summary.ts';
import { listTraining } from '../training/unfinished.ts';
import { ALL_KINDS, type Holding, type Kind } from './kinds.ts';

type Found = Omit<Holding, 'kind'>;

interface Keeper {
  list(store: Store): Promise<Found[]>;
  delete(store: Store, holding: Holding, job: Job): Promise<unknown>;
}

const UNREADABLE = 'damaged, or from a newer release';
const UNFINISHED = 'Unfinished download';
const shortHash = (hash: string) => hash.slice(0, 12);
const dayOf = (time: string) => time.slice(0, 10);

async function listResults(store: Store): Promise<Found[]> {
  const { summaries, unreadable } = await listSummaries(store);
  const heads = groupBy(await store.keys('heads'), firstPart);
  const listed = new Set([...summaries.map(({ id }) => id), ...unreadable]);
  const all = [
    ...summaries.map((summary) => ({
      key: summary.id,
      title: heads.get(summary.id)?.some((key) => key.includes('/head-')) ? 'Result and head' : 'Result',
      detail: [summary.task.name, labelOf(summary), dayOf(summary.createdAt)].filter(Boolean).join(' · '),
      model: (isProbe(summary) ? summary.upstream : summary.system).name,
      dataset: summary.data.name,
    })),
    ...unreadable.map((key) => ({ key, title: 'Result', detail: `${shortHash(key)} · ${UNREADABLE}` })),
    ...[...heads.keys()]
      .filter((key) => isResultId(key) && !listed.has(key))
      .map((key) => ({ key, title: 'Head without its result', detail: shortHash(key) })),
  ];
  const found: Found[] = [];
  for (const one of all) {
    const own = await estimateBytes(store, 'results', [one.key]);
    found.push({ ...one, bytes: own + (await bytesOfPieces(store, 'heads', heads.get(one.key) ?? [])) });
  }
  return found;
}

function downloads(
  shelf: Shelf,
  Library: new (store: Store) => Pick<ModelLibrary, 'list' | 'strays' | 'delete'>,
  describe: (download: LibraryModel) => Omit<Found, 'key' | 'bytes'>,
): Keeper {
  return {
    async list(store) {
      const library = new Library(store);
      const listed = (await library.list()).map((one) => ({
        key: one.id,
        ...describe(one),
        bytes: one.storedBytes,
      }));
      const strays = (await library.strays()).map(async (key) => ({
        key,
        title: 'Remains of a download',
        detail: shortHash(key),
        bytes: await estimateBytes(store, shelf, await store.keys(shelf, `${key}/`)),
      }));
      return [...listed, ...(await Promise.all(strays))];
    },
    async delete(store, { key }) {
      const library = new Library(store);
      await ((await library.strays()).includes(key) ? deleteUnder(store, shelf, key) : library.delete(key));
    },
  };
}

const TASKS = downloads('tasks', TaskLibrary, ({ id, complete }) => ({
  title: complete ? 'Instruction task' : UNFINISHED,
  dataset: id.replace(/@[0-9a-f]{40}/, ''),
}));

const KEEPERS: Record<Kind, Keeper> = {
  results: { list: listResults, delete: (store, { key }) => deleteResult(store, key) },
  stress: {
    async list(store) {
      const { curves, unreadable } = await listCurves(store);
      return [
        ...curves.map((curve) => ({
          key: curve.id,
          title: 'Stress test',
          detail: `${plural(curve.points.length, 'condition')} · ${dayOf(curve.createdAt)}`,
          model: curve.subject.name,
          dataset: curve.test.name,
          bytes: encodeJson(curve).length,
        })),
        ...unreadable.map((key) => ({ key, title: 'Stress test', detail: UNREADABLE, bytes: 0 })),
      ];
    },
    delete: (store, { key }) => deleteCurve(store, key),
  },
  features: {
    list: async (store) =>
      (await listFeatures(store)).map(({ family, model, dataset, frames, clips, sharedClips, bytes }) => ({
        key: family,
        title: `${frames ? 'Frames' : 'Mean features'} of ${plural(clips, 'clip')}`,
        detail:
          (sharedClips > 0 ? `${formatCount(sharedClips)} shared with another dataset · ` : '') +
          shortHash(family),
        model,
        dataset,
        bytes,
      })),
    delete: (store, { key, dataset }, job) => deleteFeatures(store, key, dataset, job),
  },
  indexes: {
    list: async (store) =>
      (await listIndexes(store)).map(({ id, model, folder, layers, recordings, bytes }) => ({
        key: id,
        title: `Search index of ${plural(recordings, 'recording')}`,
        detail: plural(layers.length, 'layer'),
        model,
        dataset: folder,
        bytes,
      })),
    delete: (store, { key }) => deleteIndex(store, key),
  },
  training: {
    list: async (store) =>
      (await listTraining(store)).map(({ id, ...run }) => ({
        key: id,
        title: 'Unfinished training',
        ...run,
      })),
    delete: (store, { key }) => deleteUnder(store, 'training', key),
  },
  audio: {
    async list(store) {
      const keys = await store.keys('audio');
      if (keys.length === 0) return [];
      const title = `Checked audio of ${plural(keys.length, 'clip')}`;
      const detail = 'lengths and fingerprints, and no sound';
      return [{ key: 'all', title, detail, bytes: await estimateBytes(store, 'audio', keys) }];
    },
    delete: async (store, _, job) => deleteKeys(store, 'audio', await store.keys('audio'), job),
  },
  replies: {
    list: async (store) =>
      (await listReplies(store)).map(({ hash, name, count, bytes }) => ({
        key: hash,
        title: `Replies to ${plural(count, 'prompt')}`,
        detail: shortHash(hash),
        model: name,
        bytes,
      })),
    delete: (store, { key }) => deleteReplies(store, key),
  },
  models: downloads('models', ModelLibrary, ({ id, complete }) => ({
    title: complete ? 'Downloaded model' : UNFINISHED,
    model: id,
  })),
  tasks: {
    async list(store) {
      const tasks = await TASKS.list(store);
      const bytes = await estimateBytes(store, 'tasks', [LEADERBOARD]);
      return bytes > 0 ? [...tasks, { key: LEADERBOARD, title: 'Imported leaderboard', bytes }] : tasks;
    },
    delete: (store, holding, job) =>
      holding.key === LEADERBOARD ? forgetLeaderboard(store) : TASKS.delete(store, holding, job),
  },
};

export async function listHoldings(store: Store, kinds: readonly Kind[] = ALL_KINDS): Promise<Holding[]> {
  const lists = kinds.map(async (kind) => (await KEEPERS[kind].list(store)).map((one) => ({ kind, ...one })));
  return (await Promise.all(lists)).flat();
}

/** What several of them share goes with the last. */
export async function deleteHoldings(
  store: Store,
  holdings: readonly Holding[],
  job: Job = {},
): Promise<void> {
  for (const holding of holdings) {
    job.signal?.throwIfAborted();
    await KEEPERS[holding.kind].delete(store, holding, job);
  }
}
