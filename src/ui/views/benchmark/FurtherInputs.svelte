<script lang="ts">
  import { listSome } from '../../../base/format.ts';
  import { SUGGESTED_TEXT_ENCODER } from '../../../tasks/retrieval.ts';
  import { INPUT_ROLES, itemsOf, librarySource, type InputRole } from '../../sources.ts';
  import { setup } from '../../state/setup.svelte.ts';
  import LargeFolderButton from '../../widgets/LargeFolderButton.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import HubSearch from '../library/HubSearch.svelte';

  const INPUTS: Record<InputRole, { title: string; task: string; without: string }> = {
    lexicon: {
      title: 'Lexicon',
      task: 'phoneme recognition',
      without: 'CMUdict, unless you drop lexicon files here.',
    },
    languageModel: {
      title: 'Language model',
      task: 'speech recognition',
      without: 'None. Drop an ARPA file here, plain or gzip, to add a beam search to greedy decoding.',
    },
    noise: {
      title: 'Noise',
      task: 'tasks that make mixtures',
      without:
        'None. Drop a folder of audio here, such as WHAM!, for mixtures that are made from your clips.',
    },
    textEncoder: {
      title: 'Text encoder',
      task: 'speech-to-text retrieval',
      without: 'Drop the folder of a sentence encoder here, or download one below.',
    },
  };
</script>

{#each INPUT_ROLES as role (role)}
  {const { title, task, without } = $derived(INPUTS[role])}
  {const source = $derived(setup.inputs[role])}
  {const names = $derived(
    source?.kind === 'library' ? source.id : listSome(itemsOf(source).map(({ name }) => name)),
  )}
  {const isRead = $derived(setup.task?.input === role)}
  {const folder = $derived(role === 'noise' || role === 'textEncoder')}
  {#if isRead || names}
    <div class="input row" role="group" aria-label={title} data-drop={role}>
      <p>
        <strong>{title}</strong>
        {#if names}
          {names}
          {#if !isRead}<span class="hint">Kept for {task}, and not read here.</span>{/if}
        {:else}
          <span class="hint">{without}</span>
        {/if}
      </p>
      {#if names}
        <button
          type="button"
          class="quiet"
          aria-label="Remove the {title.toLowerCase()}"
          onclick={() => setup.chooseInput(role, undefined)}
        >
          Remove
        </button>
      {:else}
        {const choose = $derived(`Choose ${folder ? 'folder' : 'files'}`)}
        <PickButton
          label="{choose} of the {title.toLowerCase()}"
          {folder}
          onpick={(items) => setup.receive(items, role)}
        >
          {choose}
        </PickButton>
        {#if role === 'noise'}
          <LargeFolderButton onpick={(items) => setup.receive(items, role)} />
        {:else if role === 'textEncoder'}
          <div class="hub stack tight">
            <HubSearch
              label="Hugging Face id of the text encoder"
              suggested={SUGGESTED_TEXT_ENCODER}
              onready={(model) => setup.chooseInput(role, librarySource(model))}
            />
          </div>
        {/if}
      {/if}
    </div>
  {/if}
{/each}

<style>
  .input {
    padding: 0.5rem 0.5rem 0.5rem 1rem;
    border: 1.5px dashed color-mix(in srgb, var(--line-strong) 60%, transparent);
    border-radius: 10px;
    background: var(--page);
  }
  :global(body:has(.dragging)) .input {
    border-color: var(--accent);
  }
  p {
    flex: 1 1 14rem;
  }
  .hub {
    flex-basis: 100%;
    min-width: 0;
  }
  strong {
    margin-right: 0.5rem;
  }
</style>
