<script lang="ts">
  import { formatCount } from '../../base/format.ts';
  import type { Metric, Result } from '../../engine/result.ts';
  import { axisLabel, formatInterval, formatScore, formatShare } from '../format.ts';
  import LineChart from '../widgets/LineChart.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';

  let { curve, metric }: { curve: Result['shareCurve']; metric: Metric } = $props();

  const points = $derived(
    curve.map(({ share, score }) => ({ x: share, y: score.value, interval: score.interval })),
  );
</script>

<Section
  title="Training share"
  about="The score after training on part of the training clips, with 95% intervals."
>
  <div class="r-columns">
    <LineChart
      series={[{ name: 'Score', points }]}
      xLabel="Share of the training clips"
      yLabel={axisLabel(metric)}
      formatX={formatShare}
      discrete
    />
    <Table
      caption="Every share"
      columns={['Share', 'Clips', metric.name, 'Interval']}
      rows={curve.map(({ share, trainClips, score: { value, unit, interval } }) => ({
        cells: [
          formatShare(share),
          formatCount(trainClips),
          formatScore(value, unit),
          interval ? formatInterval(interval, unit) : '–',
        ],
      }))}
    />
  </div>
</Section>
