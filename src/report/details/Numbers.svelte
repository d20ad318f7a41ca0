<script lang="ts">
  import { formatCount } from '../../base/format.ts';
  import type { Prediction } from '../../engine/result.ts';
  import { extent, linearAxis } from '../widgets/chart.ts';
  import LineChart from '../widgets/LineChart.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import { evenSample } from './examples.ts';

  const MOST_DOTS = 500;
  const MOST_LISTED = 10;

  let { predictions }: { predictions: Prediction[] } = $props();

  const all = $derived(
    predictions
      .map(({ id, expected, predicted }) => ({ name: id, x: Number(expected[0]), y: Number(predicted[0]) }))
      .filter(({ y }) => Number.isFinite(y)),
  );
  const points = $derived(evenSample(all, MOST_DOTS));
  const ends = $derived(extent(points.flatMap(({ x, y }) => [x, y])));
  const axis = $derived(linearAxis(ends));
  const worst = $derived(
    all.toSorted((a, b) => Math.abs(b.y - b.x) - Math.abs(a.y - a.x)).slice(0, MOST_LISTED),
  );
</script>

<Section
  title="Predicted against expected"
  about="A dot for {points.length < all.length
    ? `${MOST_DOTS} of the ${formatCount(all.length)} test clips, taken evenly`
    : 'each test clip'}."
>
  <div class="r-columns">
    <LineChart
      series={[
        { name: 'Test clips', points, scattered: true },
        { name: 'No error', points: ends.map((end) => ({ x: end, y: end })) },
      ]}
      xLabel="Expected"
      yLabel="Predicted"
      across={axis}
      up={axis}
      tall
    />
    <Table
      caption="Largest errors"
      columns={['Clip', 'Expected', 'Predicted']}
      rows={worst.map(({ name, x, y }) => ({ cells: [name, String(x), String(Number(y.toPrecision(4)))] }))}
    />
  </div>
</Section>
