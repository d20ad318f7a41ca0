<script lang="ts">
  import type { Result } from '../../engine/result.ts';
  import { headline } from '../../engine/summary.ts';
  import { axisLabel, formatScore } from '../format.ts';
  import { indexAxis } from '../widgets/chart.ts';
  import LineChart from '../widgets/LineChart.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';

  let { result, layer, devLayerScores }: { result: Result; layer: number; devLayerScores: number[] } =
    $props();

  const { upstream, layerScores, devMeasure } = $derived(result);
  const onTest = $derived(headline(result).name);
  const isAlike = $derived(onTest === devMeasure.name);
  const [dev, test] = $derived(
    isAlike ? ['Dev', 'Test'] : [`Dev ${devMeasure.name.toLowerCase()}`, `Test ${onTest.toLowerCase()}`],
  );
</script>

{#if upstream.layers.length > 1}
  <Section
    title="Layers"
    about="Each layer is searched alone. The ring marks the best on dev, which gives the result."
  >
    <div class="r-columns">
      <LineChart
        series={[
          { name: dev, points: devLayerScores.map((y, x) => ({ x, y, marked: x === layer })) },
          { name: test, points: layerScores.map((y, x) => ({ x, y })) },
        ]}
        xLabel="Layer"
        yLabel={axisLabel(isAlike ? devMeasure : { ...devMeasure, name: 'Score' })}
        across={indexAxis(layerScores.length)}
        discrete
        tall
      />
      <Table
        caption="Every layer"
        columns={['Layer', 'Dev', 'Test']}
        rows={upstream.layers.map((name, at) => ({
          cells: [name, formatScore(devLayerScores[at], '%'), formatScore(layerScores[at], '%')],
          tag: at === layer ? 'chosen' : undefined,
          marked: at === layer,
        }))}
      />
    </div>
  </Section>
{/if}
