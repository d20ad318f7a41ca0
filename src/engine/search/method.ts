/** QbE: nothing is trained. Every layer is tried on the dev queries, and the best is reported on the test queries. */
import { defined, range, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import { Stage } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import type { Clip, SearchSet } from '../../datasets/manifest.ts';
import { searchSets } from '../../datasets/search.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import {
  meanAveragePrecision,
  meanAveragePrecisionInterval,
  mtwv,
  mtwvInterval,
  type ScoredQuery,
} from '../../metrics/mtwv.ts';
import type { Task } from '../../tasks/task.ts';
import { Core } from '../../tensor/core/core.ts';
import { excerptsIn, inManifestOrder, type Part } from '../design.ts';
import type { Excerpt } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Context, Method, Outcome, RunRequest } from '../method.ts';
import { lengthFault, screen } from '../screen.ts';
import { resampling } from '../training/notes.ts';
import { once } from '../training/resume.ts';
import { QUERY_BYTES, Scan } from './scan.ts';
import { degenerateFault, withoutCopiesOfQueries } from './screen.ts';
import { talliesAt } from './tallies.ts';

const MTWV = { name: 'Maximum term-weighted value', unit: '%', lowerIsBetter: false };
const HITS_KEPT = 10;
/** A clip's frames, and its distances from another's, are held whole. */
const MAX_SECONDS = 300;
/** The share of the matrix product's rate that matching reaches. */
const EFFICIENCY = 0.7;

const PROTOCOL =
  'Each query is matched against each document by subsequence dynamic time warping on one layer’s standardised frames, ' +
  'with exponential cosine distances rescaled for each query frame. The dev queries choose the layer.';

/** A set without the clips that were left out. */
interface Search extends Omit<SearchSet, 'queries' | 'documents'> {
  queries: Excerpt[];
  documents: Excerpt[];
}

function searchOf(name: string, set: SearchSet, usable: Excerpt[]): Search {
  const byClip = new Map(usable.map((excerpt) => [excerpt.clip, excerpt]));
  const [queries, documents] = [set.queries, set.documents].map((clips) =>
    clips.flatMap((clip) => byClip.get(clip) ?? []),
  );
  if (!queries.some((query) => documents.some(({ id }) => set.relevant.get(query.id)?.has(id)))) {
    throw new InputError(`${name}: no usable query is in any usable document.`);
  }
  return { ...set, queries, documents };
}

/** One layer's part of all the scores. The ground truth's queries that were not searched count as never found. */
function queriesAt(
  { queries, documents, relevant, unsearched }: Search,
  scores: Float32Array,
  layer: number,
): ScoredQuery[] {
  const searched = queries.map(({ id }, query) => {
    const start = (layer * queries.length + query) * documents.length;
    const targets = unsearched?.targets.get(id) ?? 0;
    return {
      scores: scores.subarray(start, start + documents.length),
      relevant: documents.map((one) => Number(relevant.get(id)?.has(one.id) ?? false)),
      unsearched: unsearched && { targets, others: unsearched.documents - targets },
    };
  });
  return [
    ...searched,
    ...range(unsearched?.queries ?? 0).map(() => ({
      scores: [],
      relevant: [],
      unsearched: { targets: 1, others: 1 },
    })),
  ];
}

async function execute(
  dev: Search,
  test: Search,
  seed: number,
  core: Core,
  { id, platform, cache, job }: Context<RoundedStates>,
): Promise<Outcome> {
  const layers = range(cache.upstream.card.layers.length);
  const stage = new Stage(job, 'Matching queries', dev.documents.length + test.documents.length, 'clips');
  async function scan(name: string, search: Search) {
    const scanner = new Scan(core, cache, search.queries, search.documents, stage);
    await stage.without(() => scanner.standardise());
    const { tensors } = await once(
      platform.store,
      `${id}/${name}`,
      stage,
      search.documents.length,
      async () => {
        const data = await scanner.scores();
        return { about: {}, tensors: { scores: { shape: [data.length], data } } };
      },
    );
    const scores = tensors.scores.data;
    return {
      scanner,
      scores,
      layerScores: layers.map((layer) => mtwv(queriesAt(search, scores, layer)).value),
    };
  }
  const devLayerScores = (await scan('dev', dev)).layerScores;
  const layer = devLayerScores.indexOf(Math.max(...devLayerScores));
  const { scanner, scores, layerScores } = await scan('test', test);
  const scored = queriesAt(test, scores, layer);
  const { value, threshold, curve } = mtwv(scored);

  const queries = test.queries.map((query, row) => {
    const { scores: own, relevant } = scored[row];
    const best = range(own.length)
      .sort((a, b) => own[b] - own[a])
      .slice(0, HITS_KEPT);
    return {
      id: query.id,
      targets: sum(Array.from(relevant)),
      hits: best.map((at) => ({
        id: test.documents[at].id,
        score: Number(own[at].toFixed(4)),
        relevant: relevant[at] > 0,
      })),
    };
  });
  const shown = Math.max(
    0,
    queries.findIndex(({ hits }) => hits[0].relevant),
  );
  const found = defined(test.documents.find((one) => one.id === queries[shown].hits[0].id));
  const size = test.queries.length * test.documents.length;
  const tallies = talliesAt(threshold, scored, queries.length);
  return {
    scores: {
      ...(tallies && { tallies }),
      metrics: {
        mtwv: { ...MTWV, value, interval: mtwvInterval(scored, new Random('bootstrap', seed)) },
        map: {
          name: 'Mean average precision',
          unit: '%',
          lowerIsBetter: false,
          value: meanAveragePrecision(scored),
          interval: meanAveragePrecisionInterval(scored, new Random('bootstrap', seed)),
        },
      },
      ...resampling(undefined, plural(queries.length, 'query', 'queries')),
      chance: 0,
      layerWeights: [],
      layerScores,
      devMeasure: MTWV,
      sweep: [],
      shareCurve: [],
      predictions: [],
      details: {
        kind: 'search',
        layer,
        devLayerScores,
        curve: curve.map((point) => ({ threshold: point.threshold, value: point.value })),
        documents: test.documents.map((one) => one.id),
        queries,
        example: {
          query: queries[shown].id,
          document: found.id,
          ...(await scanner.picture(test.queries[shown], found, layer)),
        },
      },
      notes: [
        'By its definition, MTWV takes the best threshold for the queries that it scores. The layer was chosen on dev.',
        ...(layers.length > 1 && devLayerScores[layer] === 0
          ? ['Every layer scored 0 on dev, so the first was taken.']
          : []),
      ],
    },
    records: {
      outputs: {
        about: {},
        tensors: {
          scores: {
            shape: [test.queries.length, test.documents.length],
            data: scores.slice(layer * size, (layer + 1) * size),
          },
        },
      },
    },
  };
}

export async function search(
  task: Task,
  { upstream, manifest, recipe }: RunRequest,
): Promise<Method<RoundedStates>> {
  const sets = searchSets(manifest, { label: recipe.label, seed: recipe.seed });
  const excerpts = new Map<Clip, Excerpt>();
  const excerptsOf = ({ queries, documents }: SearchSet) =>
    [...queries, ...documents].map(
      (clip) => excerpts.get(clip) ?? defined(excerpts.set(clip, { id: clip.id, clip }).get(clip)),
    );
  const part: Part = { share: 1, train: [], dev: excerptsOf(sets.dev), test: excerptsOf(sets.test) };
  const { layers, width, stride } = upstream.card;
  return {
    upstream,
    manifest,
    columns: [],
    conditioning: { gainDb: task.gainDb ?? 0 },
    reduction: ROUNDED,
    design: {
      parts: [part],
      splitRule: sets.rule,
      splitGiven: sets.given,
      hiddenTest: false,
      badClips: manifest.badClips,
      leftOut: [],
    },
    answerOf: ({ id }) => [sets.dev, sets.test].map(({ relevant }) => [...(relevant.get(id) ?? [])].sort()),
    partnersOf: ({ id }) =>
      [sets.dev, sets.test].flatMap(({ relevant }) => [...(relevant.get(id) ?? [])].slice(0, 1)),
    withoutLeaks: (parts, fingerprintOf) => withoutCopiesOfQueries(sets, parts, fingerprintOf),
    screen: (parts, surveyed) =>
      screen(parts, () => ({ clip }) => {
        const facts = surveyed?.(clip);
        if (!facts) return undefined;
        // The protocol keeps all of a corpus's own queries and documents.
        return (
          lengthFault(task, clip, facts.samples, MAX_SECONDS) ??
          (sets.given ? undefined : degenerateFault(upstream, clip, facts))
        );
      }),
    setUp(parts, samplesOf) {
      const [dev, test] = (['dev', 'test'] as const).map((split) =>
        searchOf(manifest.name, sets[split], parts[0][split]),
      );
      const frames = (some: Excerpt[]) => sum(some.map(({ clip }) => samplesOf(clip))) / stride;
      const pairs = sum([dev, test].map(({ queries, documents }) => frames(queries) * frames(documents)));
      return {
        protocol: PROTOCOL,
        settings: [dev, test].map(({ queries, unsearched }) => [
          queries.length,
          unsearched && { ...unsearched, targets: [...unsearched.targets] },
        ]),
        slots: [],
        deviations: [],
        excerpts: inManifestOrder(excerptsIn(parts), manifest),
        cost: {
          macs: () => (pairs * layers.length * width) / EFFICIENCY,
          memoryBytes: 1.5 * Math.min(QUERY_BYTES, 4 * frames(test.queries) * layers.length * width),
          storedBytes: 4 * test.queries.length * test.documents.length,
          redrawnSamples: 0,
          passes: 4,
        },
        async execute(context) {
          const core = await Core.create(context.platform.threads);
          return execute(dev, test, recipe.seed, core, context).finally(() => core.dispose());
        },
      };
    },
  };
}
