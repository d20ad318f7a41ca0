<script lang="ts">
  import { FAILURES, type ShownRow } from '../../engine/scoring/details.ts';
  import Aligned from '../widgets/Aligned.svelte';
  import Facts from '../widgets/Facts.svelte';
  import Timeline from '../widgets/Timeline.svelte';

  let { row }: { row: ShownRow } = $props();

  const { id, verdict, failure, steps, expected, predicted, timeline } = $derived(row);
</script>

<li>
  <p class="r-about">
    <strong>{id}</strong>: {verdict}
    {#if failure}<span class="r-tag r-matters">{FAILURES[failure]}</span>{/if}
  </p>
  {#if steps}<Aligned alignment={{ steps, errors: 0, tokens: 0 }} />
  {:else}<Facts
      facts={[
        ['Reference', expected || '∅'],
        ['Prediction', predicted || '∅'],
      ]}
    />
  {/if}
  {#if timeline}<Timeline {...timeline} />{/if}
</li>
