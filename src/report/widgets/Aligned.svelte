<script lang="ts">
  import { formatCount } from '../../base/format.ts';
  import type { Alignment } from './alignment.ts';

  const MOST_STEPS = 100;

  /** A saved report has no script, so only the app may offer the rest. */
  let { alignment, expandable = false }: { alignment: Alignment; expandable?: boolean } = $props();

  const { steps } = $derived(alignment);
  let shown = $derived(Math.min(steps.length, MOST_STEPS));
  const rest = $derived(`and ${formatCount(steps.length - shown)} more`);
</script>

<p class={['r-aligned r-code', { 'r-letters': alignment.by === 'characters' }]} dir="auto">
  {#each steps.slice(0, shown) as { kind, reference, hypothesis }, index (index)}
    {#if kind === 'hit'}<span>{reference}</span>
    {:else}<span><del>{reference ?? '∅'}</del><ins>{hypothesis ?? '∅'}</ins></span>{/if}
  {/each}
  {#if steps.length > shown}
    {#if expandable}<button type="button" class="quiet" onclick={() => (shown *= 5)}>{rest}</button>
    {:else}<i>{rest}</i>{/if}
  {/if}
</p>
