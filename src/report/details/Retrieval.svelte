<script lang="ts">
  import { groupBy, mean, range } from '../../base/collections.ts';
  import { formatCount } from '../../base/format.ts';
  import type { Result } from '../../engine/result.ts';
  import { CENTRING_WORDS, type RetrievalDetails } from '../../engine/retrieval/details.ts';
  import { textEncoderOf } from '../../engine/suite/variants.ts';
  import { formatScore } from '../format.ts';
  import { linearAxis } from '../widgets/chart.ts';
  import Facts from '../widgets/Facts.svelte';
  import LineChart from '../widgets/LineChart.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import { evenSample } from './examples.ts';
  import LayerChoice from './LayerChoice.svelte';

  const MOST_QUERIES = 12;
  const DEEPEST_RANK = 10;

  let { result, details }: { result: Result; details: RetrievalDetails } = $props();

  const { keys, layer, centring, learnedMap, withoutMap, devLayerScores, ranks, languages } =
    $derived(details);
  const pools = $derived([...groupBy(ranks.keys(), (at) => languages[at]).values()]);
  const within = $derived(
    range(Math.max(2, Math.min(DEEPEST_RANK, Math.floor(keys.mean)))).map((index) => ({
      x: index + 1,
      y: 100 * mean(pools.map((pool) => mean(pool.map((at) => Number(ranks[at] <= index + 1))))),
    })),
  );
  const shown = $derived(evenSample([...result.predictions.entries()], MOST_QUERIES));
  const map = $derived(
    !learnedMap
      ? `None${result.sweep.length > 0 ? ': it did not help on dev' : ''}`
      : `Learned on train${withoutMap === undefined ? '' : `. Without it, precision at 1 is ${formatScore(withoutMap, '%')}`}`,
  );
</script>

<Section title="Retrieval" about="The layer, the centring and the map were settled on dev.">
  <div class="r-columns">
    <LineChart
      series={[{ name: 'Test', points: within }]}
      xLabel="Keys returned"
      yLabel="Queries whose right key is among them (%)"
      across={linearAxis(within.map(({ x }) => x))}
      up={linearAxis([0, 100])}
      discrete
      tall
    />
    <div>
      <Facts
        facts={[
          [
            'Each query searches',
            `${formatCount(Math.round(keys.mean))} ${keys.of === 'text' ? 'texts' : 'clips'} in ${keys.language ?? 'its own language, on average'}`,
          ],
          ['Text encoder', textEncoderOf(result.recipe)],
          ['Layer', result.upstream.layers[layer]],
          ['Mean features', CENTRING_WORDS[centring]],
          ['Linear map', map],
        ]}
      />
    </div>
  </div>
</Section>

<Section title="Queries" about="Every query is in predictions.csv.">
  <Table
    caption="{shown.length} of {formatCount(result.predictions.length)}"
    columns={['Clip', 'Right key', 'Its rank', 'First key, if another']}
    rows={shown.map(([at, { id, expected, predicted }]) => ({
      cells: [id, expected[0], String(ranks[at]), ranks[at] === 1 ? '' : predicted[0]],
      tag: languages[at],
    }))}
    wordy
  />
</Section>

<LayerChoice {result} {layer} {devLayerScores} />
