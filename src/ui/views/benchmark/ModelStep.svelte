<script lang="ts">
  import type { LibraryModel } from '../../../store/models.ts';
  import { href } from '../../state/route.ts';
  import { setup } from '../../state/setup.svelte.ts';
  import { BASELINES, librarySource } from '../../sources.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import HubSearch from '../library/HubSearch.svelte';
  import DropHint from './DropHint.svelte';
  import ModelCard from './ModelCard.svelte';
  import ModelQuestion from './ModelQuestion.svelte';
  import Step from './Step.svelte';

  const model = $derived(setup.model.state);
  const clear = () => setup.chooseModel(undefined);
  const use = (ready: LibraryModel) => setup.chooseModel(librarySource(ready));
</script>

<Step
  number={1}
  title="Model"
  done={model.name === 'done'}
  onclear={model.name === 'idle' ? undefined : clear}
>
  {#if model.name === 'working'}
    <ProgressBar label="Reading the model" state={model} />
  {:else if model.name === 'done'}
    <ModelCard card={setup.lastPlan?.plan.card ?? model.value} />
  {:else if model.name === 'failed' && setup.asked}
    {#if model.failure !== setup.asked}<FailureNotice failure={model.failure} />{/if}
    <ModelQuestion
      message={setup.asked.message}
      question={setup.asked.question}
      onanswer={(answers) => setup.answer(answers)}
      onfiles={(items) => setup.addToModel(items)}
      onrandom={() => setup.chooseTuning('random')}
    />
  {:else}
    {#if model.name === 'failed'}<FailureNotice failure={model.failure} />{/if}
    <DropHint
      role="model"
      icon="layers"
      title="Drop a checkpoint"
      about="A Hugging Face folder, safetensors, PyTorch, ONNX or a zip"
    />
    <HubSearch onready={use} />
    <div class="row">
      <span class="hint">Or a baseline:</span>
      {#each BASELINES as name (name)}
        <button type="button" onclick={() => setup.chooseModel({ kind: 'baseline', name })}>
          {name.toUpperCase()}
        </button>
      {/each}
      <a class="hint" href={href('models')}>Model library</a>
    </div>
  {/if}
</Step>

<style>
  a {
    margin-left: auto;
    color: var(--accent);
  }
</style>
