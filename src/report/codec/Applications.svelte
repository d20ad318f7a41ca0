<script lang="ts">
  import type { CodecResult } from '../../engine/codec/details.ts';
  import Grid from '../widgets/Grid.svelte';
  import Section from '../widgets/Section.svelte';
  import { applicationGrids } from './tables.ts';

  let { results }: { results: CodecResult[] } = $props();

  const grids = $derived(applicationGrids(results));
</script>

{#if grids.length > 0}
  <Section
    title="What models still hear"
    about="Each is scored on the originals, and on the same clips after the codec."
  >
    {#each grids as grid, index (index)}<Grid caption={grid.caption} {grid} />{/each}
  </Section>
{/if}
