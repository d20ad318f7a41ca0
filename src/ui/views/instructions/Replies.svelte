<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { formatCount, plural } from '../../../base/format.ts';
  import { OUTCOMES } from '../../../engine/instructions/details.ts';
  import { OUT_OF_OPTION } from '../../../engine/instructions/rows.ts';
  import { headline } from '../../../engine/summary.ts';
  import { scoreOf } from '../../../report/instructions/tables.ts';
  import type { TaskRef } from '../../services/instruction-sources.ts';
  import type { InstructionService } from '../../services/instructions.ts';
  import { currentRoute, href, setParams } from '../../state/route.ts';
  import { Task } from '../../state/task.svelte.ts';
  import AddressSearch from '../../widgets/AddressSearch.svelte';
  import Await from '../../widgets/Await.svelte';
  import Notes from '../../widgets/Notes.svelte';
  import Pager from '../../widgets/Pager.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import { bench } from './bench.svelte.ts';
  import { hub } from './hub.svelte.ts';
  import { receive } from './receive.ts';
  import Reply from './Reply.svelte';
  import { instructions } from './worker.ts';
  import Zone from './Zone.svelte';

  const PAGE_ROWS = 50;

  let { id }: { id: string } = $props();

  const { outcome = '', q = '', page } = $derived(currentRoute().params);
  const at = $derived(Math.max(1, Math.floor(Number(page)) || 1));
  const start = $derived((at - 1) * PAGE_ROWS);
  const found = new Task<Awaited<ReturnType<InstructionService['rows']>>>();
  let list: HTMLElement | undefined = $state();

  $effect(() => {
    const query = [id, outcome, q, start, PAGE_ROWS] as const;
    untrack(() => found.refresh(() => instructions.call((service) => service.rows(...query))));
  });
  onMount(() => void hub.refresh());

  const audio = $derived.by((): TaskRef | undefined => {
    const standing = found.value?.standing;
    const open = bench.tasks.find(({ name, clips }) => name === standing?.task && clips > 0);
    if (open || !standing) return open;
    const kept = hub.kept.value?.find(({ commit, complete }) => complete && commit === standing.version);
    return kept && { name: standing.task, source: { kind: 'hub', id: kept.id, items: [] } };
  });

  function turnTo(number: number) {
    setParams({ page: number > 1 ? String(number) : undefined });
    list?.scrollIntoView();
  }
</script>

<div class="row spread">
  <a href={href('instructions', 'standings', { system: found.value?.standing.system.hash.slice(0, 12) })}>
    ← Standings
  </a>
  {#if found.value}<a class="button" href={href('results', id)}>Report</a>{/if}
</div>

<Await task={found} label="Opening the result">
  {#snippet children({ standing, outOfOption, total, rows })}
    {const { task, system, judge, metric } = $derived(standing)}
    <PageHeading
      title="Replies of {system.name}"
      about="{task}. {headline(standing).name}: {scoreOf(standing)}.{judge
        ? ` The judge, ${judge.name}, got ${judge.right} of ${judge.planted} planted answers right.`
        : ''}"
    />
    <Notes notes={standing.notes} />
    {#if !audio && rows.some(({ clips }) => clips > 0)}
      <Await task={bench.adding} label="Reading" cancellable />
      <Zone
        what="the task"
        about="To hear its clips, give {task} again."
        onpick={(items) => receive(items, true)}
      />
    {/if}
    <section bind:this={list} class="card stack" aria-label="Rows">
      <div class="row">
        <select
          aria-label="Outcome"
          value={outcome}
          onchange={({ currentTarget }) => setParams({ outcome: currentTarget.value, page: undefined })}
        >
          <option value="">All rows ({formatCount(standing.rows)})</option>
          {#each standing.outcomes as [value, count] (value)}
            <option {value}>{OUTCOMES[value]} ({formatCount(count)})</option>
          {/each}
          {#if outOfOption > 0}<option value={OUT_OF_OPTION}>
              Out of option ({formatCount(outOfOption)})
            </option>{/if}
        </select>
        <AddressSearch
          param="q"
          aria-label="Find in the rows"
          placeholder="Find an id, label, reply or instruction"
        />
      </div>
      <ul>
        {#each rows as row (row.id)}<Reply {row} {metric} {audio} />{/each}
      </ul>
      <p class="hint" role="status">{total > 0 ? plural(total, 'row') : 'No row matches.'}</p>
      <Pager page={at} pages={Math.ceil(total / PAGE_ROWS)} onturn={turnTo} />
    </section>
  {/snippet}
</Await>

<style>
  a {
    font-weight: 550;
    text-decoration: none;
  }
  select {
    width: auto;
  }

  ul {
    padding: 0;
  }
</style>
