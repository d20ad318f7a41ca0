<script lang="ts">
  import { hasStressTest } from '../../../engine/stress/kinds.ts';
  import { headline, isProbe, titleOf } from '../../../engine/summary.ts';
  import { formatScore } from '../../../report/format.ts';
  import type { Item } from '../../files/items.ts';
  import type { StressTarget } from '../../services/stress.ts';
  import { go, href } from '../../state/route.ts';
  import { watchSummaries } from '../results/catalogue.svelte.ts';
  import HeadInputs from '../try/HeadInputs.svelte';

  /** The target is undefined until the result's model and audio are at hand. */
  let { id, ontarget }: { id?: string; ontarget: (target: StressTarget | undefined) => void } = $props();

  const { task: listing } = watchSummaries();
  const results = $derived(listing.value?.summaries.filter(isProbe).filter(hasStressTest));
  let inputs: HeadInputs | undefined = $state();

  export const receive = (items: Item[], place?: string) => inputs?.receive(items, place);
</script>

{#if results?.length === 0}
  <p>
    No result in this browser has a head that can be stressed. <a href={href('benchmark')}>Run a benchmark</a> to
    train one.
  </p>
{:else if results}
  <label class="field">
    <span>Result</span>
    <select value={id ?? ''} onchange={({ currentTarget }) => go('stress', currentTarget.value)}>
      <option value="">Choose a result</option>
      {#each results as result (result.id)}
        {const { value, unit } = $derived(headline(result))}
        <option value={result.id}>{titleOf(result)} · {result.task.name} · {formatScore(value, unit)}</option>
      {/each}
    </select>
  </label>
{/if}

{#if id}
  <HeadInputs
    bind:this={inputs}
    {id}
    purpose="degrade the test clips"
    onfound={(found) => ontarget(found && { kind: 'head', ...found })}
  />
{/if}
