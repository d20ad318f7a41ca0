<script lang="ts">
  import { onMount } from 'svelte';
  import type { UpstreamOptions } from '../../upstreams/upstream.ts';
  import type { Failure } from '../bridge/failure.ts';
  import type { Item } from '../files/items.ts';
  import { libraryModel, localModel, type ModelChoice } from '../sources.ts';
  import { library } from '../state/library.svelte.ts';
  import { modelsAtHand, sourceKey } from '../state/models.ts';
  import ModelQuestion from '../views/benchmark/ModelQuestion.svelte';
  import HubSearch from '../views/library/HubSearch.svelte';
  import FailureNotice from './FailureNotice.svelte';
  import Pickers from './Pickers.svelte';

  interface Props {
    /** Nothing is opened here: pass `source` and `answers` to an `Opener`. */
    onpick: (choice: ModelChoice) => void;
    chosen?: ModelChoice;
    /** Why the chosen model did not open. A question about it is asked here, and the answer comes as a new pick. */
    failure?: Failure;
    baselines?: boolean;
  }
  /** A drop on it has the place `model`, which the view's `takeDrops` hands to `localModel`. */
  let { onpick, chosen, failure, baselines = true }: Props = $props();

  onMount(() => void library.refresh());

  const choices = $derived(
    modelsAtHand(...(chosen ? [chosen] : [])).filter(({ source }) => baselines || source.kind !== 'baseline'),
  );

  const pickLocal = (items: Item[]) => onpick(localModel(items));

  function onanswer(answers: UpstreamOptions) {
    if (chosen) onpick({ ...chosen, answers: { ...chosen.answers, ...answers } });
  }

  function onfiles(added: Item[]) {
    if (chosen && 'items' in chosen.source)
      onpick({ ...chosen, source: { ...chosen.source, items: [...chosen.source.items, ...added] } });
  }
</script>

<div class="stack" role="group" aria-label="Choose a model">
  {#if failure?.kind === 'question'}
    <ModelQuestion message={failure.message} question={failure.question} {onanswer} {onfiles} />
  {:else if failure}
    <FailureNotice {failure} />
  {/if}
  {#if choices.length > 0}
    <div class="row">
      {#each choices as choice (sourceKey(choice))}
        <button
          type="button"
          aria-pressed={chosen !== undefined && sourceKey(chosen) === sourceKey(choice)}
          onclick={() => onpick(choice)}
        >
          {choice.name}
        </button>
      {/each}
    </div>
  {/if}
  <div class="row spread zone" data-drop="model">
    <span class="hint">Drop a checkpoint here</span>
    <div class="row">
      <Pickers what="of the model" large={false} onpick={pickLocal} />
    </div>
  </div>
  <HubSearch onready={(model) => onpick(libraryModel(model))} />
</div>

<style>
  [aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  .zone {
    padding: 0.625rem 0.875rem;
    border: 1.5px dashed color-mix(in srgb, var(--line-strong) 60%, transparent);
    border-radius: 10px;
    background: var(--page);
  }
</style>
