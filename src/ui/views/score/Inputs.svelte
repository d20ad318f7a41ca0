<script lang="ts">
  import { formatBytes } from '../../../base/format.ts';
  import type { Role } from '../../../engine/scoring/roles.ts';
  import Icon from '../../widgets/Icon.svelte';
  import LargeFolderButton from '../../widgets/LargeFolderButton.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import { desk } from './desk.svelte.ts';

  const ROLES: Record<Role, string> = {
    reference: 'Reference',
    predictions: 'Predictions',
    both: 'Both in one file',
    hotwords: 'Hotwords',
    uem: 'Regions (UEM)',
    unused: 'Not used',
  };

  let { onclear }: { onclear: () => void } = $props();
</script>

<section class="card stack tight" aria-label="Files">
  <div class="row spread">
    <h2>Files</h2>
    <div class="row">
      <PickButton label="Add files" onpick={(items) => desk.add(items)}>Add files</PickButton>
      <PickButton label="Add a folder" folder onpick={(items) => desk.add(items)}>Add a folder</PickButton>
      <LargeFolderButton onpick={(items) => desk.add(items)} />
      <button type="button" class="quiet" onclick={onclear}>Clear</button>
    </div>
  </div>
  <ul class="rows">
    {#each desk.inputs as input (input.item.key + input.path)}
      <li>
        <p>{input.path}{input.folder ? '/' : ''} <span class="hint">{formatBytes(input.bytes)}</span></p>
        <select
          aria-label="Role of {input.path}"
          value={input.role}
          onchange={({ currentTarget }) => desk.assign(input, currentTarget.value as Role)}
        >
          {#each Object.entries(ROLES) as [role, name] (role)}<option value={role}>{name}</option>{/each}
        </select>
        <button
          type="button"
          class="quiet"
          aria-label="Remove {input.path}"
          onclick={() => (desk.inputs.length > 1 ? desk.assign(input) : onclear())}
        >
          <Icon name="trash" />
        </button>
      </li>
    {/each}
  </ul>
</section>

<style>
  .rows > li {
    column-gap: 0.25rem;
    padding: 0.375rem 0;
  }
  .card.tight > .rows:last-child {
    margin-bottom: -0.375rem;
  }
  select {
    width: auto;
  }
  span {
    white-space: nowrap;
  }
</style>
