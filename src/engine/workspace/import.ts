/** Adds a workspace to a store. Nothing that is there and whole is replaced, and importing again finishes an import that stopped. */
import { defined, groupBy, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import type { FileSet } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { Stage, type Job } from '../../base/job.ts';
import { indexBeside } from '../../store/pieces.ts';
import { StorageFull, type Shelf, type Store } from '../../store/store.ts';
import { importResults } from '../compare/import.ts';
import { curveId, listCurves, readCurves, saveCurve } from '../stress/curve.ts';
import { decodePack } from './format.ts';
import { openWorkspace, type Member } from './open.ts';

export interface Tally {
  added: number;
  /** Those that were here already. */
  known: number;
}

export interface ImportedWorkspace {
  results: Tally;
  curves: Tally;
  /** Of caches and downloads. */
  entries: Tally;
  /** Whole messages, about what was taken and about what was not. */
  cautions: string[];
  refusals: string[];
}

type Of<Kind> = Extract<Member, { kind: Kind }>;

/** Fills in what the result lacks. A record that is here in another edition stays as it is. */
async function addHeads(store: Store, id: string, members: Of<'head'>[], job: Job): Promise<void> {
  const entries = members.map((member) => ({ ...member, key: `${id}/${member.rest}` }));
  for (const [index, record] of groupBy(entries, ({ key }) => indexBeside(key))) {
    const own = record.filter(({ key }) => key === index);
    const [stored] = await store.get('heads', [index]);
    if (stored && (await sha256(stored)) !== own.at(0)?.sha256) continue;
    for (const { key, file } of [...record.filter(({ key }) => key !== index), ...own]) {
      job.signal?.throwIfAborted();
      if (!(await store.get('heads', [key]))[0]) await store.put('heads', [[key, await file.read()]]);
    }
  }
}

async function addCurves(store: Store, members: Of<'curve'>[], outcome: ImportedWorkspace): Promise<void> {
  const { curves, unreadable } = await listCurves(store);
  const taken = new Map<string, string>([
    ...curves.map((curve) => [curve.id, JSON.stringify(curve)] as const),
    ...unreadable.map((id) => [id, ''] as const),
  ]);
  for (const { file } of members) {
    const read = await readCurves(file).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      outcome.refusals.push(error.message);
      return [];
    });
    for (const curve of read) {
      const differs = taken.has(curve.id) && taken.get(curve.id) !== JSON.stringify(curve);
      const id = differs ? await curveId(curve) : curve.id;
      outcome.curves[taken.has(id) ? 'known' : 'added']++;
      if (taken.has(id)) continue;
      await saveCurve(store, { ...curve, id });
      taken.set(id, JSON.stringify({ ...curve, id }));
      if (differs)
        outcome.cautions.push(
          `${file.path}: the stress test of ${curve.subject.name} differs from the stored one. Both are kept.`,
        );
    }
  }
}

async function addPacks(store: Store, packs: Of<'pack'>[], tally: Tally, job: Job): Promise<void> {
  if (packs.length === 0) return;
  const stage = new Stage(job, 'Importing caches', sum(packs.map(({ file }) => file.size)), 'bytes');
  const taken = new Map<Shelf, Set<string>>();
  for (const { shelf, file } of packs) {
    const keys = taken.get(shelf) ?? new Set(await store.keys(shelf));
    taken.set(shelf, keys);
    const entries = defined(decodePack(await file.read()));
    const fresh = entries.filter(([key]) => !keys.has(key));
    if (fresh.length > 0) await store.put(shelf, fresh);
    tally.added += fresh.length;
    tally.known += entries.length - fresh.length;
    await stage.advance(file.size);
  }
}

export async function importWorkspace(store: Store, set: FileSet, job: Job = {}): Promise<ImportedWorkspace> {
  const members = await openWorkspace(set, job);
  const only = <Kind extends Member['kind']>(kind: Kind) =>
    members.filter((member): member is Of<Kind> => member.kind === kind);

  const heads = groupBy(only('head'), ({ id }) => id);
  const headsOf = new Map(only('result').map(({ id, file }) => [file, heads.get(id) ?? []]));
  const { added, known, ...messages } = await importResults(store, [...headsOf.keys()], job, (id, file) =>
    addHeads(store, id, defined(headsOf.get(file)), job),
  );
  const outcome: ImportedWorkspace = {
    results: { added: added.length, known: known.length },
    curves: { added: 0, known: 0 },
    entries: { added: 0, known: 0 },
    ...messages,
  };
  await addCurves(store, only('curve'), outcome);
  try {
    await addPacks(store, only('pack'), outcome.entries, job);
  } catch (error) {
    if (!(error instanceof StorageFull)) throw error;
    outcome.refusals.push(
      `${set.name}: storage is full, so some of its caches or downloads were left out. Free some space and import it again.`,
    );
  }
  return outcome;
}
