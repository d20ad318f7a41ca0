<script lang="ts">
  import { formatCount, plural } from '../../../base/format.ts';
  import type { ScoringResult } from '../../../engine/scoring/details.ts';
  import { PAGE_ROWS, ROW_FILTERS, type RowPage } from '../../../engine/scoring/rows.ts';
  import Row from '../../../report/scoring/Row.svelte';
  import Section from '../../../report/widgets/Section.svelte';
  import { currentRoute, setParams } from '../../state/route.ts';
  import { Task } from '../../state/task.svelte.ts';
  import AddressSearch from '../../widgets/AddressSearch.svelte';
  import Await from '../../widgets/Await.svelte';
  import { oneOf } from './address.ts';
  import { desk } from './desk.svelte.ts';

  let { result }: { result: ScoringResult } = $props();

  const { noun } = $derived(result.details);
  const { params } = $derived(currentRoute());
  const show = $derived(oneOf(ROW_FILTERS, params.show) ?? 'wrong');
  const find = $derived(params.find ?? '');
  const page = $derived(Math.floor(Number(params.page)) || 1);
  const task = new Task<RowPage>();

  $effect(() => {
    const [{ id }, query] = [result, { show, find, page }];
    void task.refresh(() => desk.rows(id, query));
  });
</script>

<Section
  title="Row by row"
  about="The reference is above and the prediction below, after normalising. ∅ stands for nothing."
>
  <div class="filters">
    <label class="field">
      <span>Show</span>
      <select
        value={show}
        onchange={({ currentTarget }) => setParams({ show: currentTarget.value, page: undefined })}
      >
        <option value="wrong">Errors, worst first</option>
        <option value="failures">Format failures</option>
        <option value="all">Every {noun}</option>
      </select>
    </label>
    <label class="field">
      <span>Find an id or a word</span>
      <AddressSearch param="find" />
    </label>
  </div>
  <Await {task} label="Ranking the rows">
    {#snippet children({ rows, total, page: shown })}
      {const pages = $derived(Math.ceil(total / PAGE_ROWS))}
      <div class="row spread">
        <p class="r-about" role="status">
          {plural(total, noun)}{pages > 1 ? `, page ${formatCount(shown)} of ${formatCount(pages)}` : ''}
        </p>
        {#if pages > 1}
          <div class="row">
            <button
              type="button"
              disabled={shown === 1}
              onclick={() => setParams({ page: String(shown - 1) })}
            >
              Previous
            </button>
            <button
              type="button"
              disabled={shown === pages}
              onclick={() => setParams({ page: String(shown + 1) })}
            >
              Next
            </button>
          </div>
        {/if}
      </div>
      <ul class="r-list r-examples">
        {#each rows as row, index (index)}<Row {row} />{/each}
      </ul>
    {/snippet}
  </Await>
</Section>

<style>
  .filters {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 14rem), 1fr));
    gap: 0.75rem 1rem;
  }
</style>
