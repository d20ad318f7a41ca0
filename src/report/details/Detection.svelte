<script lang="ts">
  import { range } from '../../base/collections.ts';
  import { detCurve, type ScoredTrial } from '../../metrics/eer.ts';
  import { extent, linearAxis } from '../widgets/chart.ts';
  import DetChart from '../widgets/DetChart.svelte';
  import LineChart from '../widgets/LineChart.svelte';

  const MOST_BINS = 40;

  interface Props {
    trials: ScoredTrial[];
    eer: number;
    kinds: [toAccept: string, toReject: string];
    scoreName: string;
  }
  let { trials, eer, kinds, scoreName }: Props = $props();

  const [low, high] = $derived(extent(trials.map(({ score }) => score)));

  function histogram(kind: boolean) {
    const some = trials.filter(({ same }) => same === kind);
    const bins = Math.min(MOST_BINS, Math.ceil(Math.sqrt(trials.length)));
    const width = (high - low) / bins;
    const counts = range(bins).fill(0);
    for (const { score } of some) counts[Math.min(bins - 1, Math.floor((score - low) / width) || 0)]++;
    return counts.map((count, bin) => ({ x: low + (bin + 0.5) * width, y: (100 * count) / some.length }));
  }
</script>

<div class="r-columns">
  <DetChart curve={detCurve(trials)} {eer} />
  <LineChart
    series={[
      { name: kinds[0], points: histogram(true) },
      { name: kinds[1], points: histogram(false) },
    ]}
    xLabel={scoreName}
    yLabel="Share of the trials (%)"
    across={linearAxis([low, high])}
    tall
  />
</div>
