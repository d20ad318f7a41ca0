<script lang="ts">
  import { onMount } from 'svelte';
  import { groupBy } from '../../../base/collections.ts';
  import { compareText } from '../../../base/files.ts';
  import { plural } from '../../../base/format.ts';
  import { LISTED_TASKS, searchTasks, type ListedTask } from '../../../tasks/dynamic/catalogue.ts';
  import { currentRoute, setParams } from '../../state/route.ts';
  import AddressSearch from '../../widgets/AddressSearch.svelte';
  import TokenField from '../library/TokenField.svelte';
  import { hub } from './hub.svelte.ts';
  import HubAction from './HubAction.svelte';

  const OPEN_UP_TO = 25;
  const TYPES: Record<ListedTask['type'], string> = {
    classification: 'Classification',
    regression: 'Regression',
    sequence: 'Answered in free text',
    audio: 'Answered in audio, so it cannot be scored here',
  };

  const { q = '', phase = '' } = $derived(currentRoute().params);
  const found = $derived(searchTasks(q, Number(phase) || undefined));
  const groups = $derived(
    [...groupBy(found, (task) => `Phase ${task.phase} · ${task.group.replace('/', ' · ')}`)].sort(
      ([a], [b]) => compareText(a, b),
    ),
  );
  /** What was typed, if it could be a Hub id. */
  const typed = $derived(/^\S+\/\S+$/.test(q.trim()) ? q.trim() : undefined);
  const kept = $derived(hub.kept.value ?? []);
  const nameOf = (id: string) => LISTED_TASKS.find(({ hubId }) => hubId === id)?.name ?? id;

  onMount(() => void hub.refresh());
</script>

<section class="card stack" aria-label="Find a task">
  <div class="row">
    <AddressSearch
      param="q"
      aria-label="Search the tasks, or give a Hub dataset’s owner/name"
      placeholder="Search, or give a Hub dataset’s owner/name"
    />
    <select
      aria-label="Phase"
      value={phase}
      onchange={({ currentTarget }) => setParams({ phase: currentTarget.value })}
    >
      <option value="">Both phases</option>
      <option value="1">Phase 1</option>
      <option value="2">Phase 2</option>
    </select>
  </div>
  {#if typed}
    <ul class="rows">
      <li><strong>{typed}</strong><HubAction id={typed} name={typed} /></li>
    </ul>
  {/if}
  <p class="hint">
    The Hub is asked only when you press a button: first for the size, then for the files, which are kept for
    offline use. Phase 2’s list is that of September 2024, and its areas are model-labelled.
  </p>
  <TokenField />
</section>

{#if kept.length > 0 && !q}
  <section class="card stack tight" aria-label="On this device">
    <h2>On this device</h2>
    <ul class="rows">
      {#each kept as { id } (id)}
        <li><strong>{nameOf(id)}</strong><HubAction {id} name={nameOf(id)} /></li>
      {/each}
    </ul>
  </section>
{/if}

{#if !typed}
  <section class="card stack tight" aria-label="Official tasks">
    <h2><span role="status">{plural(found.length, 'official task')}</span></h2>
    {#each groups as [title, tasks] (title)}
      <details open={found.length <= OPEN_UP_TO}>
        <summary>{title} <span class="chip">{tasks.length}</span></summary>
        <ul class="rows">
          {#each tasks as { name, hubId, type, tuned } (name)}
            <li>
              <div>
                {name}
                <p class="hint">{TYPES[type]}{tuned ? ' · seen by the tuned baselines' : ''}</p>
              </div>
              {#if type !== 'audio'}<HubAction id={hubId} {name} />{/if}
            </li>
          {/each}
        </ul>
      </details>
    {:else}
      <p class="hint">Try fewer words, or the other phase.</p>
    {/each}
  </section>
{/if}

<style>
  select {
    width: auto;
  }
  details + details {
    border-top: 1px solid var(--line);
  }
  summary {
    width: auto;
    padding: 0.5rem 0;
    color: var(--text);
    font-size: inherit;
    font-weight: 550;
  }
  details > ul {
    padding-left: 1rem;
  }
</style>
