<script lang="ts">
  import type { Fact } from '../facts.ts';

  let { facts, code = false }: { facts: Fact[]; code?: boolean } = $props();
</script>

<dl class="r-facts">
  {#each facts as [label, value] (label)}
    {#if value}
      <dt>{label}</dt>
      <dd class={{ 'r-code': code }}>{value}</dd>
    {/if}
  {/each}
</dl>
