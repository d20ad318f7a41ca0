<script lang="ts">
  import { onMount } from 'svelte';
  import { plural } from '../../../base/format.ts';
  import { library } from '../../state/library.svelte.ts';
  import { modelsAtHand, sourceKey } from '../../state/models.ts';
  import { queue } from '../../state/queue.svelte.ts';
  import { setup } from '../../state/setup.svelte.ts';

  let { onclose }: { onclose: () => void } = $props();

  const uid = $props.id();
  onMount(() => void library.refresh());

  const models = $derived(modelsAtHand());
  const tasks = $derived(setup.dataset.value?.tasks ?? []);

  let modelIds = $state(setup.modelSource ? [sourceKey({ source: setup.modelSource })] : []);
  let taskIds = $state([setup.form.task]);

  /** Model by model, so that each is opened once. */
  function onsubmit() {
    const runs = models
      .filter((model) => modelIds.includes(sourceKey(model)))
      .flatMap((model) =>
        tasks
          .filter(({ id }) => taskIds.includes(id))
          .map((task) => ({
            name: `${task.name} with ${model.name}`,
            request: setup.requestFor(model, task),
          })),
      );
    void queue.add(runs);
  }
</script>

<dialog class="card" aria-labelledby={uid} {onclose} {@attach (node) => node.showModal()}>
  <form method="dialog" class="stack" {onsubmit}>
    <h2 id={uid}>Queue several runs on {setup.dataset.value?.summary.name}</h2>
    <div class="field" role="group" aria-label="Models">
      <span>Models</span>
      <div class="choices">
        {#each models as model (sourceKey(model))}
          <label><input type="checkbox" value={sourceKey(model)} bind:group={modelIds} />{model.name}</label>
        {/each}
      </div>
      <p class="hint">Any model that you drop or download is offered here.</p>
    </div>
    <div class="field" role="group" aria-label="Tasks">
      <span>Tasks</span>
      <div class="choices">
        {#each tasks as { id, name } (id)}
          <label><input type="checkbox" value={id} bind:group={taskIds} />{name}</label>
        {/each}
      </div>
      <p class="hint">All take the preset and the settings that are chosen now.</p>
    </div>
    <div class="row end">
      <button type="button" onclick={onclose}>Cancel</button>
      <button class="primary" disabled={modelIds.length * taskIds.length === 0}>
        Add {plural(modelIds.length * taskIds.length, 'run')}
      </button>
    </div>
  </form>
</dialog>

<style>
  dialog {
    width: min(42rem, 100% - 2rem);
  }
</style>
