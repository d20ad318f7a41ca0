<script lang="ts">
  import { plural } from '../../../base/format.ts';
  import type { OpenedDataset } from '../../services/engine.ts';
  import type { Form } from '../../state/form.ts';
  import { setup } from '../../state/setup.svelte.ts';
  import TuningForm from './TuningForm.svelte';

  const PRESETS: Record<Form['preset'], [name: string, about: string]> = {
    quick: ['Quick', "The protocol's head, on a schedule scaled to the data, with early stopping."],
    official: ['Official', 'The published schedule in full, with its quirks.'],
  };
  const DEVICES = { auto: 'Fastest that agrees', wasm: 'WebAssembly', webgpu: 'WebGPU' };
  /** The first option of each is its default. */
  const CHOICES = [
    ['runtime', 'Runtime', { ...DEVICES, onnx: 'ONNX Runtime' }],
    ['trainOn', 'Train heads on frames with', { '': 'The same as the features', ...DEVICES }],
    ['probeLayers', 'Score each layer alone', { '': 'With linear heads only', yes: 'Yes', no: 'No' }],
  ] as const;
  const NUMBERS = [
    ['lr', 'Learning rates', "the preset's sweep"],
    ['steps', 'Steps', "the preset's"],
    ['width', 'Head width', "the protocol's"],
    ['seed', 'Seed', 'the default'],
    ['shares', 'Training shares, in percent', 'such as 10, 25, 50, 100'],
    ['budgetGb', 'Frame budget, in GB', 'half of the free storage, up to 50'],
  ] as const;

  let { dataset }: { dataset: OpenedDataset } = $props();

  const uid = $props.id();
  const { form } = $derived(setup);
  const choice = $derived(setup.task?.label);
  const changed = $derived(
    NUMBERS.filter(([field]) => form[field].trim()).length +
      CHOICES.filter(([field, , options]) => form[field] !== Object.keys(options)[0]).length,
  );
  const replan = () => void setup.replan();
</script>

<div class="fields">
  {#if choice}
    <div class="field">
      <label for="{uid}-label">Label to {choice.searches ? 'search by' : 'predict'}</label>
      <select id="{uid}-label" bind:value={form.label} onchange={replan}>
        {#if choice.own}<option value="">{choice.own}</option>{/if}
        {#each dataset.summary.columns as { name, classCount } (name)}
          <option value={name}>{name} ({plural(classCount, 'value')})</option>
        {/each}
      </select>
    </div>
  {/if}
  {#each Object.entries(setup.task?.options ?? {}) as [id, { name, values, hint }] (id)}
    {const choose = (value: string) => ((form.options[id] = value), replan())}
    <div class="field">
      <label for="{uid}-{id}-option">{name}</label>
      {#if values}
        <select id="{uid}-{id}-option" bind:value={() => form.options[id] ?? Object.keys(values)[0], choose}>
          {#each Object.entries(values) as [value, words] (value)}<option {value}>{words}</option>{/each}
        </select>
      {:else}
        <input
          id="{uid}-{id}-option"
          type="text"
          spellcheck="false"
          bind:value={() => form.options[id] ?? '', choose}
        />
      {/if}
      {#if hint}<p class="hint">{hint}</p>{/if}
    </div>
  {/each}
  <div class="field">
    <label for="{uid}-preset">Preset</label>
    <select id="{uid}-preset" bind:value={form.preset} onchange={replan}>
      {#each Object.entries(PRESETS) as [id, [name]] (id)}<option value={id}>{name}</option>{/each}
    </select>
    <p class="hint">{PRESETS[form.preset][1]}</p>
  </div>
</div>

{#if setup.task?.trains || form.tuning.method}
  <div class="fields" role="group" aria-label="Fine-tuning"><TuningForm /></div>
{/if}

<details>
  <summary>More settings{changed > 0 ? ` (${changed} set)` : ''}</summary>
  <div class="fields">
    {#each NUMBERS as [field, label, placeholder] (field)}
      <label class="field">
        <span>{label}</span>
        <input
          type="text"
          {placeholder}
          autocomplete="off"
          spellcheck="false"
          bind:value={form[field]}
          oninput={replan}
        />
      </label>
    {/each}
    {#each CHOICES as [field, label, options] (field)}
      <label class="field">
        <span>{label}</span>
        <select bind:value={form[field]} onchange={replan}>
          {#each Object.entries(options) as [id, name] (id)}<option value={id}>{name}</option>{/each}
        </select>
      </label>
    {/each}
  </div>
  <p class="hint">
    Setting the steps turns early stopping off. Several shares draw the score against the share of the data.
    No score depends on the frame budget.
  </p>
</details>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 15rem), 1fr));
    gap: 0.75rem 1rem;
  }
  details .fields {
    margin: 0.625rem 0;
  }
</style>
