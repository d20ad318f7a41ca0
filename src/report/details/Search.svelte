<script lang="ts">
  import { range } from '../../base/collections.ts';
  import { formatCount } from '../../base/format.ts';
  import type { Details, Result } from '../../engine/result.ts';
  import { bestScore } from '../format.ts';
  import { linearAxis } from '../widgets/chart.ts';
  import LineChart from '../widgets/LineChart.svelte';
  import Section from '../widgets/Section.svelte';
  import { strokes } from '../widgets/strokes.ts';
  import { evenSample } from './examples.ts';
  import LayerChoice from './LayerChoice.svelte';

  const MOST_QUERIES = 12;
  const SHADES = 6;
  /** At low thresholds the value falls to thousands below zero, which would flatten its peak. */
  const LEAST_VALUE_SHOWN = -10;

  let { result, details }: { result: Result; details: Extract<Details, { kind: 'search' }> } = $props();

  const { upstream, devMeasure } = $derived(result);
  const { layer, devLayerScores, curve, queries, example } = $derived(details);
  const { rows, columns, distances, path } = $derived(example);
  const peak = $derived(
    curve.findIndex(
      ({ value }) =>
        value ===
        bestScore(
          curve.map((point) => point.value),
          devMeasure,
        ),
    ),
  );
  const values = $derived(
    curve
      .map(({ threshold, value }, at) => ({ x: threshold, y: value, marked: at === peak }))
      .filter(({ y, marked }) => marked || y >= LEAST_VALUE_SHOWN),
  );
  const shown = $derived(evenSample(queries, MOST_QUERIES));
  const shadeOf = (row: number, column: number) =>
    Math.min(SHADES - 1, Math.floor(SHADES * (1 - distances[row * columns + column]) ** 2));
</script>

<Section
  title="Best match"
  about="{example.query} (downwards) against {example.document} (across), on {upstream.layers[
    layer
  ]}. Stronger shades are closer frames, and the line is the warping path."
>
  <svg
    class="r-distances"
    viewBox="0 0 {columns} {rows}"
    preserveAspectRatio="none"
    role="img"
    aria-label="Distances between frames, with the warping path"
  >
    {#each range(SHADES).slice(1) as shade (shade)}
      <path
        d={strokes(rows, columns, (row, column) => shadeOf(row, column) === shade)}
        opacity={(shade / SHADES).toFixed(2)}
      />
    {/each}
    <polyline class="r-line" points={path.map(([row, column]) => `${column},${row}`).join(' ')} />
  </svg>
</Section>

<Section
  title="Threshold and top hits"
  about="The ring marks the threshold with the highest value, which is the score. Scores are standardised for each query."
>
  <div class="r-columns">
    <LineChart
      series={[{ name: 'Test', points: values }]}
      xLabel="Threshold"
      yLabel="Term-weighted value (%)"
      across={linearAxis(values.map(({ x }) => x))}
      tall
    />
    <div class="r-scroll">
      <table class="r-table">
        <caption>
          {shown.length} of {formatCount(queries.length)} queries: ● holds the query, ○ does not
        </caption>
        <thead>
          <tr>
            <th scope="col">Query</th><th scope="col">Targets</th><th scope="col">Top hits, best first</th>
          </tr>
        </thead>
        <tbody>
          {#each shown as { id, targets, hits } (id)}
            <tr>
              <th scope="row">{id}</th>
              <td>{formatCount(targets)}</td>
              <td class="r-hits">
                {#each hits as hit (hit.id)}<span title="{hit.id}: {hit.score.toFixed(2)}">
                    {hit.relevant ? '●' : '○'}
                  </span>{/each}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  </div>
</Section>

<LayerChoice {result} {layer} {devLayerScores} />
