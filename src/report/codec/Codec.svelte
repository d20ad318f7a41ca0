<script lang="ts">
  import { WHY_NO_PESQ } from '../../datasets/outputs/pesq.ts';
  import type { CodecResult } from '../../engine/codec/details.ts';
  import { arrow, direction, formatInterval, formatScore } from '../format.ts';
  import Cautions from '../widgets/Cautions.svelte';
  import Facts from '../widgets/Facts.svelte';
  import Grid from '../widgets/Grid.svelte';
  import LongList from '../widgets/LongList.svelte';
  import Section from '../widgets/Section.svelte';
  import Applications from './Applications.svelte';
  import Listen from './Listen.svelte';
  import { setGrid, worstGrid } from './tables.ts';

  let { result }: { result: CodecResult } = $props();

  const { details, deviations, hashes } = $derived(result);
  const [first, ...others] = $derived(Object.values(result.metrics));
</script>

<section class="r-card r-score" aria-label="Score">
  <div>
    <p class="r-about">{first.name}</p>
    <p class="r-figure" data-testid="score">{formatScore(first.value, first.unit)}</p>
    <p class="r-about">
      {direction(first)}{#if first.interval}; {formatInterval(first.interval, first.unit)}{/if}
    </p>
  </div>
  <dl class="r-stats r-rest">
    {#each others as { name, value, unit, interval, lowerIsBetter }, index (index)}
      <div>
        <dt>{name} {arrow(lowerIsBetter)}</dt>
        <dd>
          {formatScore(value, unit)}
          {#if interval}<small>{formatInterval(interval, unit)}</small>{/if}
        </dd>
      </div>
    {/each}
  </dl>
  <p class="r-about r-method">{result.system.description}. {result.intervalMethod}</p>
</section>

<Cautions notes={result.notes} />
{#if details.sets.length > 0}
  <Section title="By set"><Grid caption="Each set’s means" grid={setGrid(result)} narrow /></Section>
{/if}
<Applications results={[result]} />
<Listen results={[result]} />

<Section title="File by file" about="Every file’s values are in result.json.">
  <Grid caption="The worst files" grid={worstGrid(result)} narrow />
  {#each details.remarks as { cause, files }, index (index)}<LongList title={cause} items={files} />{/each}
</Section>

<Section title="How it was scored">
  <Facts
    facts={[
      ['Protocol', result.task.protocol],
      ['Deviations', deviations.map(({ description }) => description).join(' ')],
      ['PESQ', WHY_NO_PESQ],
    ]}
  />
  <Facts
    facts={[
      ['Originals', hashes.testSet],
      ['Resyntheses', hashes.system],
    ]}
    code
  />
</Section>
