<script lang="ts">
  import { formatCount } from '../../base/format.ts';

  const MOST_SHOWN = 500;

  let { title, items, open = false }: { title: string; items: string[]; open?: boolean } = $props();
</script>

{#if items.length > 0}
  <details {open}>
    <summary>{title} ({formatCount(items.length)})</summary>
    <ul class="r-list r-code">
      {#each items.slice(0, MOST_SHOWN) as item, index (index)}<li>{item}</li>{/each}
    </ul>
    {#if items.length > MOST_SHOWN}
      <p class="r-about">These are the first {MOST_SHOWN}. All are in result.json.</p>
    {/if}
  </details>
{/if}
