<!-- The codecs of one run, side by side. -->
<script lang="ts">
  import { WHY_NO_PESQ } from '../../datasets/outputs/pesq.ts';
  import type { CodecResult } from '../../engine/codec/details.ts';
  import { axisLabel } from '../format.ts';
  import LineChart from '../widgets/LineChart.svelte';
  import '../report.css';
  import Grid from '../widgets/Grid.svelte';
  import Section from '../widgets/Section.svelte';
  import Applications from './Applications.svelte';
  import Cautions from '../widgets/Cautions.svelte';
  import Listen from './Listen.svelte';
  import { byData, codecGrid, curvesOf, formatKbps, notesOf } from './tables.ts';

  let { results, hrefOf }: { results: CodecResult[]; hrefOf?: (result: CodecResult) => string } = $props();
</script>

{#each byData(results) as same, index (index)}
  {const { data, task } = $derived(same[0])}
  {const curves = $derived(curvesOf(same))}
  {const cautions = $derived(
    same.flatMap(({ deviations }) =>
      deviations.flatMap(({ matters, description }) => (matters ? description : [])),
    ),
  )}
  <div class="report">
    <Section title="Codecs on {data.name}" about="{data.description}. {task.protocol}">
      <Grid caption="Signal metrics of {data.name}" grid={codecGrid(same)} narrow />
      <p class="r-about">{[...new Set(cautions)].join(' ')} {WHY_NO_PESQ}</p>
      {#if hrefOf}
        <ul class="r-chips" aria-label="Reports">
          {#each same as result, at (at)}<li>
              <a href={hrefOf(result)}>Report of {result.system.name}</a>
            </li>{/each}
        </ul>
      {/if}
    </Section>
    <Cautions notes={notesOf(same)} />
    {#if curves.length > 0}
      <Section
        title="Quality against bit rate"
        about="The bars are 95% intervals. The rate’s axis is logarithmic."
      >
        <div class="r-sounds">
          {#each curves as { measure, series }, at (at)}
            <LineChart {series} xLabel="kbit/s" yLabel={axisLabel(measure)} formatX={formatKbps} discrete />
          {/each}
        </div>
      </Section>
    {/if}
    <Applications results={same} />
    <Listen results={same} />
  </div>
{/each}
