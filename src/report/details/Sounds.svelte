<script lang="ts">
  import type { Result } from '../../engine/result.ts';
  import type { SoundsDetails } from '../../engine/sounds/details.ts';
  import { arrow, formatInterval, formatScore } from '../format.ts';
  import Section from '../widgets/Section.svelte';
  import Spectrogram from '../widgets/Spectrogram.svelte';
  import Table from '../widgets/Table.svelte';

  let { result, details }: { result: Result; details: SoundsDetails } = $props();

  const { unprocessed, scores, examples, pesqFrom } = $derived(details);
  const metrics = $derived(Object.entries(result.metrics));

  function scoresOf(id: string): string {
    const clip = result.predictions.findIndex((prediction) => prediction.id === id);
    return metrics
      .filter(([metric]) => metric in scores)
      .map(([metric, { name, unit }]) => `${name} ${formatScore(scores[metric][clip], unit)}`)
      .join(' · ');
  }
</script>

<Section
  title="Listen"
  about="The beginnings of a few test clips. Time runs to the right and pitch upwards. Scores are of the whole clip."
>
  <ul class="r-list r-examples">
    {#each examples as { id, place, sounds }, index (index)}
      <li>
        <p><span class="r-tag">{place}</span> {id}</p>
        <p class="r-about">{scoresOf(id)}</p>
        <div class={['r-sounds', { 'r-square': sounds.length === 4, 'r-paired': sounds.length === 5 }]}>
          {#each sounds as { label, sound }, at (at)}<Spectrogram {sound} {label} of={id} />{/each}
        </div>
      </li>
    {/each}
  </ul>
</Section>

<Section title="Against the unprocessed input">
  <Table
    caption="Means over the test clips; the arrow points to better"
    columns={['Metric', 'Input', 'Output', '95% interval']}
    rows={metrics.map(([id, { name, unit, value, interval, lowerIsBetter }]) => ({
      cells: [
        `${name} ${arrow(lowerIsBetter)}`,
        formatScore(unprocessed[id], unit),
        formatScore(value, unit),
        interval ? formatInterval(interval, unit) : '–',
      ],
    }))}
  />
  {#if pesqFrom !== undefined}
    <p class="r-about">PESQ was computed elsewhere, and read from {pesqFrom}.</p>
  {/if}
</Section>
