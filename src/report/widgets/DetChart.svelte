<script lang="ts">
  import { formatScore } from '../format.ts';
  import { detAxis } from './chart.ts';
  import LineChart from './LineChart.svelte';

  /** All in percent. */
  let { curve, eer }: { curve: { falseAlarm: number; miss: number }[]; eer: number } = $props();

  const axis = $derived(detAxis(eer < 20 ? 50 : 95));
</script>

<LineChart
  series={[
    { name: 'Test trials', points: curve.map(({ falseAlarm, miss }) => ({ x: falseAlarm, y: miss })) },
    {
      name: 'Equal error rate',
      points: [{ x: eer, y: eer, marked: true, label: `EER ${formatScore(eer, '%')}` }],
      scattered: true,
    },
  ]}
  xLabel="False alarms (%)"
  yLabel="Misses (%)"
  across={axis}
  up={axis}
  tall
/>
