<script lang="ts">
  import { plural } from '../../../base/format.ts';
  import { TASK_TYPES, type ExportForm, type TaskType } from '../../../datasets/instructions/kinds.ts';
  import { OPTIONS, parseWordings } from '../../../datasets/instructions/wordings.ts';
  import { SAMPLE } from '../../files/sample.ts';
  import type { OpenedTask } from '../../services/instructions.ts';
  import { go } from '../../state/route.ts';
  import Await from '../../widgets/Await.svelte';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notes from '../../widgets/Notes.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import Step from '../benchmark/Step.svelte';
  import { bench } from './bench.svelte.ts';
  import Findings from './Findings.svelte';
  import { maker } from './maker.svelte.ts';
  import TextLines from './TextLines.svelte';
  import Zone from './Zone.svelte';

  const TYPES: Record<TaskType, string> = {
    classification: 'A class',
    regression: 'A number',
    sequence: 'Free text',
  };
  const FORMS: Record<ExportForm, string> = {
    parquet: 'Parquet, for the Hub',
    folder: 'Folder of WAV files',
    both: 'Both',
  };

  const draft = $derived(maker.draft.value);
  let form: ExportForm = $state('parquet');

  function use({ source }: OpenedTask) {
    void bench.adding.follow((job) => bench.add(source, job));
    go('instructions');
  }
</script>

{#snippet text(label: string, key: 'name' | 'subject' | 'description', value: string)}
  <label class={['field', { wide: key !== 'subject' }]}>
    <span>{label}</span>
    <input
      type="text"
      {value}
      onchange={({ currentTarget }) => maker.change({ [key]: currentTarget.value.trim() || undefined })}
    />
  </label>
{/snippet}

<Step
  number={1}
  title="Labelled audio"
  done={draft !== undefined}
  onclear={draft && (() => maker.draft.reset())}
>
  <Await task={maker.draft} label="Reading the dataset" cancellable>
    {#snippet children({ dataset })}
      <p><strong>{dataset.name}</strong> <span class="hint">{dataset.description}</span></p>
    {/snippet}
  </Await>
  {#if !draft}
    <Zone
      what="labelled audio"
      about="A folder for each class, a table, Parquet, or a corpus as it comes"
      onpick={(items) => maker.open(items)}
    />
    <div class="row">
      <span class="hint">Or:</span>
      <button type="button" onclick={() => maker.open([SAMPLE])}>Built-in sample</button>
    </div>
  {/if}
</Step>

{#if draft}
  {const { dataset, design } = $derived(draft)}
  <Step number={2} title="Question" done>
    <div class="fields">
      <label class="field">
        <span>Label</span>
        <select
          value={design.column}
          onchange={({ currentTarget }) => maker.change({ column: currentTarget.value, type: undefined })}
        >
          {#each dataset.labelColumns as column (column)}<option>{column}</option>{/each}
        </select>
      </label>
      <label class="field">
        <span>The answer is</span>
        <select bind:value={() => design.type, (type) => maker.change({ type })}>
          {#each TASK_TYPES as type (type)}<option value={type}>{TYPES[type]}</option>{/each}
        </select>
      </label>
      {@render text('What is asked for', 'subject', design.subject)}
      <label class="field">
        <span>Most rows</span>
        <input
          type="text"
          inputmode="numeric"
          value={design.mostRows}
          onchange={({ currentTarget }) =>
            maker.change({ mostRows: Number(currentTarget.value) || undefined })}
        />
      </label>
      {@render text('Name, as Task_Dataset', 'name', design.name)}
      {@render text('Description', 'description', design.description)}
    </div>
    {#if dataset.hasTest}
      <label class="row">
        <input
          type="checkbox"
          bind:checked={() => design.testOnly, (testOnly) => maker.change({ testOnly })}
        />
        Only the test split
      </label>
    {/if}
    <TextLines
      label="{plural(
        design.wordings.length,
        'instruction',
      )}, one to a line. {OPTIONS} stands for the classes."
      rows={10}
      value={design.wordings.join('\n')}
      onchange={(lines) => maker.change({ wordings: parseWordings(lines) })}
    />
    {#if maker.given.wordings}
      <div class="row">
        <button type="button" onclick={() => maker.change({ wordings: undefined })}>Draft again</button>
        <span class="hint">Your wordings stay as they are when the fields above change.</span>
      </div>
    {/if}
  </Step>

  <Step number={3} title="Check and export" done={maker.checked.value?.check.passed}>
    {#if maker.checked.state.name === 'working'}
      <ProgressBar label="Checking" state={maker.checked.state} oncancel={() => maker.checked.reset()} />
    {:else if maker.checked.value}
      {const { task, check } = $derived(maker.checked.value)}
      <p class="hint">{task.origin}</p>
      <Notes notes={task.notes} />
      <Findings {check} />
      {#if maker.saving.failure}<FailureNotice failure={maker.saving.failure} />{/if}
      {#if maker.saving.state.name === 'working'}
        <ProgressBar label="Writing" state={maker.saving.state} oncancel={() => maker.saving.reset()} />
      {:else}
        <div class="row">
          <select class="form" aria-label="Form of the export" bind:value={form}>
            {#each Object.entries(FORMS) as [value, title] (value)}<option {value}>{title}</option>{/each}
          </select>
          <button
            type="button"
            class="primary"
            disabled={!check.readable}
            onclick={() => maker.save(task, form)}
          >
            <Icon name="download" />Export
          </button>
          <button type="button" onclick={() => use(task)}>Add to the run</button>
        </div>
      {/if}
    {:else}
      {#if maker.checked.failure}<FailureNotice failure={maker.checked.failure} />{/if}
      <div class="row">
        <button type="button" class="primary" onclick={() => maker.check()}>Check the task</button>
        <span class="hint">By the official checker’s rules. Every clip is decoded.</span>
      </div>
    {/if}
  </Step>
{/if}

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 0.625rem;

    @media (width < 44rem) {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
  .wide {
    grid-column: span 2;
  }
  .form {
    width: auto;
  }
</style>
