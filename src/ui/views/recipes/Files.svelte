<script lang="ts">
  import { onMount } from 'svelte';
  import type { Item } from '../../files/items.ts';
  import { localModel, type ModelChoice } from '../../sources.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { library } from '../../state/library.svelte.ts';
  import ModelPicker from '../../widgets/ModelPicker.svelte';
  import Pickers from '../../widgets/Pickers.svelte';
  import { bench } from './bench.svelte.ts';
  import { isModel, type Need } from './needs.ts';

  onMount(() => void library.refresh());
  /** The key of the need whose model is being chosen. */
  let picking: string | undefined = $state();

  function choose(need: Need, choice: ModelChoice) {
    bench.bind(need, choice);
    bench.intake.reset();
    picking = undefined;
  }

  takeDrops(() => ({
    title: 'Drop a recipe, or the files that it names',
    async receive(items, place) {
      const need = bench.needs.find(({ key }) => key === (place === 'model' ? picking : place));
      if (need) choose(need, localModel(await items));
      else await bench.receive(items);
    },
  }));
</script>

<section class="card stack tight" aria-label="Files">
  <h2>Files</h2>
  <p class="hint">
    {#if bench.needs.length > 0}
      Drop what the recipe names anywhere, or something else on the line that it stands for.
    {:else}The models and the data that the recipe names are listed here once it has no faults.{/if}
  </p>
  <ul class="rows">
    {#each bench.needs as need (need.key)}
      {const name = $derived(need.names.join(', '))}
      {const bound = $derived(bench.boundTo(need))}
      {const onpick = (items: Item[]) => choose(need, localModel(items))}
      <li data-drop={need.key}>
        <div>
          <strong>{name}</strong>
          <p class={['hint', { missing: !bound }]}>
            {need.field} · {bound
              ? bound.name === name
                ? 'here'
                : `bound to ${bound.name}`
              : 'not given yet'}
          </p>
        </div>
        {#if isModel(need)}
          <button
            type="button"
            aria-label="Choose a model for {name}"
            aria-expanded={picking === need.key}
            onclick={() => (picking = picking === need.key ? undefined : need.key)}
          >
            Choose a model
          </button>
        {:else}
          <div class="row">
            <Pickers what="for {name}" large={need.field === 'data' || need.field === 'noise'} {onpick} />
          </div>
        {/if}
        {#if picking === need.key}
          <div class="wide">
            <ModelPicker
              chosen={bound}
              baselines={need.field === 'upstream'}
              onpick={(choice) => choose(need, choice)}
            />
          </div>
        {/if}
      </li>
    {/each}
  </ul>
</section>

<style>
  li {
    background: var(--surface);
    overflow-wrap: anywhere;
  }
  .missing {
    color: var(--danger);
  }
  .wide {
    width: 100%;
  }
</style>
