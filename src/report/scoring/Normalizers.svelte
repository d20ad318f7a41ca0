<script lang="ts">
  import type { Board } from '../../engine/scoring/boards.ts';
  import Grid from '../widgets/Grid.svelte';
  import Section from '../widgets/Section.svelte';
  import { normalizerGrid } from './format.ts';

  let { board }: { board: Board } = $props();

  const grid = $derived(normalizerGrid(board));
</script>

{#if grid}
  <Section title="Effect of the normaliser" about={grid.finding}>
    <Grid caption="{board.places[0].metric.name} under each normaliser" {grid} />
  </Section>
{/if}
