<script lang="ts">
  import { FAMILIES } from '../../../tasks/task.ts';
  import type { OpenedDataset } from '../../services/engine.ts';
  import { setup } from '../../state/setup.svelte.ts';

  const [ALWAYS_SHOWN, FURTHER] = [FAMILIES.slice(0, 2), FAMILIES.slice(2)];

  let { dataset }: { dataset: OpenedDataset } = $props();

  const uid = $props.id();
  let open = $state(false);
  $effect(() => {
    if (setup.task && FURTHER.includes(setup.task.family)) open = true;
  });
</script>

{#snippet tasksOf(family: string)}
  <div class="field" role="group" aria-label={family}>
    <span aria-hidden="true">{family}</span>
    <div class="choices">
      {#each dataset.tasks.filter((task) => task.family === family) as { id, name, shortName, summary } (id)}
        <label title={summary}>
          <input
            type="radio"
            name={uid}
            checked={id === setup.form.task}
            onchange={() => setup.chooseTask(id)}
          />
          <span>
            {name}
            <small class="hint">
              {family === 'SUPERB' ? shortName : id}{id === dataset.suggestedTask ? ' · suggested' : ''}
            </small>
          </span>
        </label>
      {/each}
    </div>
  </div>
{/snippet}

{#each ALWAYS_SHOWN as family (family)}{@render tasksOf(family)}{/each}
<details bind:open>
  <summary>{FURTHER.join(', ')}</summary>
  <div class="stack">
    {#each FURTHER as family (family)}{@render tasksOf(family)}{/each}
  </div>
</details>
<p class="hint">{setup.task?.summary}</p>

<style>
  details > div {
    margin-top: 0.625rem;
  }
  small {
    display: block;
  }
</style>
