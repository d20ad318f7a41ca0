<script lang="ts">
  import { formatBytes } from '../../../base/format.ts';
  import { SUGGESTED_MODEL } from '../../../engine/find/layers.ts';
  import { CATALOGUE } from '../../../upstreams/hub/catalogue.ts';
  import { libraryModel, type ModelChoice } from '../../sources.ts';
  import ModelPicker from '../../widgets/ModelPicker.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import Step from '../benchmark/Step.svelte';
  import HubLookup from '../library/HubLookup.svelte';
  import LayerChoice from './LayerChoice.svelte';
  import { search } from './search.svelte.ts';

  const suggestedBytes = CATALOGUE.find(({ id }) => id === SUGGESTED_MODEL)?.bytes ?? 0;
  const { model, opening } = $derived(search);
  const card = $derived(opening.value);
  let picking = $state(false);
  let fetching = $state(false);

  function onpick(choice: ModelChoice) {
    picking = fetching = false;
    void search.chooseModel(choice);
  }
</script>

<Step number={2} title="Model" done={card !== undefined} onclear={() => (picking = !picking)}>
  {#if opening.state.name === 'working'}
    <ProgressBar label="Reading the model" state={opening.state} />
  {:else if card}
    <p><strong>{card.name}</strong> <span class="hint">{card.architecture}, {card.summary}</span></p>
    {#if card.layers.length > 1}<LayerChoice {card} />{/if}
  {/if}
  {#if !model || model.source.kind === 'baseline'}
    <p class="hint">
      {model?.name ?? 'FBANK'} needs no download, but finds mostly the voice of the example. wav2vec 2.0 finds the
      word in other voices too.
    </p>
    {#if fetching}
      <HubLookup id={SUGGESTED_MODEL} onready={(kept) => onpick(libraryModel(kept))} />
    {:else}
      <div class="row">
        <button type="button" onclick={() => (fetching = true)}>
          Use wav2vec 2.0 (suggested, {formatBytes(suggestedBytes)})
        </button>
      </div>
    {/if}
  {/if}
  {#if picking || opening.failure}<ModelPicker {onpick} chosen={model} failure={opening.failure} />{/if}
</Step>
