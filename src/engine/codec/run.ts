/** Codec-SUPERB: a folder of originals, and one of resyntheses for each codec. */
import { InputError } from '../../base/errors.ts';
import type { FileSet, InputFile } from '../../base/files.ts';
import type { Job } from '../../base/job.ts';
import { readPesq } from '../../datasets/outputs/pesq.ts';
import { Core } from '../../tensor/core/core.ts';
import type { Platform } from '../platform.ts';
import { applicationsOf, openListeners, type Listeners } from './applications.ts';
import { checkBitRate } from './bit-rate.ts';
import type { Application, CodecResult } from './details.ts';
import { examplesOf } from './examples.ts';
import { measurePairs, undefinedCause, type MeasuredPair } from './measure.ts';
import { PESQ, SIGNAL_MEASURES } from './measures.ts';
import { pairFolders, type Pair } from './pairs.ts';
import { partsOf, type Part } from './parts.ts';
import type { Mention } from './remarks.ts';
import { codecResult, type Column } from './result.ts';

export interface CodecFolder extends FileSet {
  kbps?: number;
  pesq?: InputFile;
}

export interface CodecRequest extends Listeners {
  original: FileSet;
  codecs: CodecFolder[];
}

type PesqByOriginal = Map<InputFile, number | undefined>;

async function pesqOf(codecs: CodecFolder[], pairs: Pair[], mentions: Mention[]): Promise<PesqByOriginal[]> {
  const all: PesqByOriginal[] = [];
  for (const [system, { pesq }] of codecs.entries()) {
    const ids = pairs.map(({ copies }) => copies[system].audio.path);
    const { values, extra } = pesq ? await readPesq(pesq, ids) : { values: [], extra: [] };
    for (const file of extra)
      mentions.push({ cause: 'Given a PESQ value, but not among the pairs', file, system });
    all.push(new Map(values.map((value, row) => [pairs[row].original, value])));
  }
  return all;
}

/** For each system. The systems that have a metric at all have it on the same files. */
function columnsOf(
  part: Part,
  pairs: MeasuredPair[],
  pesq: PesqByOriginal[],
  mentions: Mention[],
): Column[][] {
  const columns = pesq.map((): Column[] => []);
  const add = (
    column: Omit<Column, 'values'>,
    cause: string,
    valueOf: (pair: MeasuredPair, system: number) => number | undefined,
  ) => {
    const all = pesq.map((_, system) => pairs.map((pair) => valueOf(pair, system) ?? NaN));
    const having = all.filter((values) => values.some(Number.isFinite));
    const shared = pairs.map((_, row) => having.every((values) => Number.isFinite(values[row])));
    for (const [system, given] of all.entries()) {
      if (column.measure === PESQ && !having.includes(given)) continue;
      const values = given.map((value, row) => (shared[row] && Number.isFinite(value) ? value : null));
      values.forEach(
        (value, row) =>
          value === null && mentions.push({ cause, file: pairs[row].original.path, system, leftOut: true }),
      );
      if (values.some((value) => value !== null)) columns[system].push({ ...column, values });
    }
  };
  for (const id of part.ids)
    add(
      { id, measure: SIGNAL_MEASURES[id] },
      undefinedCause(id),
      ({ outcomes }, system) => outcomes[system].scores[id],
    );
  add({ id: 'pesq', measure: PESQ }, 'Left out of PESQ, as a value is missing', ({ original }, system) =>
    pesq[system].get(original),
  );
  return columns;
}

/** A result for each part and each codec, in that order. The first part's hold what the recogniser and the heads found. */
export async function runCodecs(
  platform: Platform,
  request: CodecRequest,
  job: Job = {},
): Promise<CodecResult[]> {
  const { original, codecs } = request;
  if (codecs.length === 0) throw new InputError('Give at least one folder of resynthesised audio.');
  for (const { name, kbps } of codecs) checkBitRate(name, kbps);
  const { pairs, mentions } = pairFolders(original, codecs);
  const pesq = await pesqOf(codecs, pairs, mentions);
  const { parts, others } = partsOf(original.name, pairs);
  for (const { original: file } of others)
    mentions.push({
      cause: 'Outside the challenge’s sets, and so only for recognisers and heads',
      file: file.path,
    });
  const listenersOf = (some: Pair[]) => openListeners(platform, request, original, some, job);
  const checked = await listenersOf(pairs);

  const measured = [];
  const core = await Core.create(platform.threads);
  try {
    for (const part of parts) {
      const measuring = { ...part, core, systems: codecs.map(({ name }) => name), mentions: [...mentions] };
      const own = await measurePairs(part.pairs, measuring, job);
      const columns = columnsOf(part, own, pesq, measuring.mentions);
      measured.push({
        part,
        own,
        columns,
        mentions: measuring.mentions,
        examples: await examplesOf(core, own),
      });
    }
  } finally {
    core.dispose();
  }
  const fit = [...measured.flatMap(({ own }) => own), ...others];
  const listeners = fit.length < pairs.length ? await listenersOf(fit) : checked;
  const applications: Application[][] = [];
  for (const listener of listeners)
    applications.push(await applicationsOf(platform, listener, codecs.length, job));

  return Promise.all(
    measured.flatMap(({ part, own, columns, mentions, examples }, at) =>
      codecs.map((codec, system) =>
        codecResult({
          ...{ part, pairs: own, codec, system },
          columns: columns[system],
          examples: examples[system],
          mentions,
          applications: at === 0 ? applications.map((each) => each[system]) : [],
        }),
      ),
    ),
  );
}
