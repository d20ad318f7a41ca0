<script lang="ts">
  import { untrack } from 'svelte';
  import { formatCount, plural } from '../../../base/format.ts';
  import type { Choice, ErrorPage, Selection } from '../../../engine/compare/errors.ts';
  import { headline, isProbe, titleOf, type Summary } from '../../../engine/summary.ts';
  import { formatScore } from '../../../report/format.ts';
  import { saveFile } from '../../files/save.ts';
  import type { CompareService, ErrorSources } from '../../services/compare.ts';
  import ResultFiles from '../../sound/ResultFiles.svelte';
  import { currentRoute, href, setParams, type Params } from '../../state/route.ts';
  import { Task } from '../../state/task.svelte.ts';
  import AddressSearch from '../../widgets/AddressSearch.svelte';
  import Await from '../../widgets/Await.svelte';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import Pager from '../../widgets/Pager.svelte';
  import { comparer } from '../compare/worker.ts';
  import { sourceOf } from '../results/catalogue.svelte.ts';
  import ErrorRow from './ErrorRow.svelte';

  const SELECTIONS: Record<Selection, string> = {
    wrong: 'Wrong',
    right: 'Right',
    disagree: 'They disagree',
    worse: 'A is worse',
    better: 'A is better',
    both: 'Both wrong',
    all: 'All',
  };

  interface Props {
    summary: Summary;
    /** The results on its test set, with their names by id. */
    alike: Summary[];
    names: Map<string, string>;
    audioId: string;
  }
  let { summary, alike, names, audioId }: Props = $props();

  const { against, show, class: label, speaker, q: text, page } = $derived(currentRoute().params);
  const filter = $derived({ show, label, speaker, text, page: Number(page) });
  const others = $derived(alike.filter(({ id }) => id !== summary.id));
  const nameOf = (one: Summary) => names.get(one.id) ?? titleOf(one);
  const scoreOf = (one: Summary) => formatScore(headline(one).value, headline(one).unit);

  const opening = new Task<Awaited<ReturnType<CompareService['openErrors']>> & { sources: ErrorSources }>();
  const listing = new Task<ErrorPage>();
  const saving = new Task<void>();
  $effect(() => {
    const ids = [summary.id, ...(against ? [against] : [])];
    untrack(() => {
      listing.reset();
      void opening.start(async () => {
        const [own, other] = await Promise.all(ids.map(sourceOf));
        const sources: ErrorSources = [own, other];
        return { sources, ...(await comparer.call((service) => service.openErrors(sources))) };
      });
    });
  });
  $effect(() => {
    const [opened, asked] = [opening.value, filter];
    if (opened)
      void listing.refresh(() => comparer.call((service) => service.errorPage(opened.sources, asked)));
  });

  const narrow = (changes: Params) => setParams({ ...changes, page: undefined });
  const save = (sources: ErrorSources) =>
    saving.start(async () => {
      saveFile(
        'errors.csv',
        'text/csv',
        await comparer.call((service) => service.errorsCsv(sources, filter)),
      );
    });

  let top: HTMLElement | undefined = $state();
  function turn(next: number) {
    setParams({ page: String(next) });
    top?.scrollIntoView({ block: 'start' });
  }
</script>

{#snippet chooser(name: string, param: string, value: string | undefined, choices: Choice[])}
  {#if choices.length > 1 || value}
    <label class="field">
      <span>{name}</span>
      <select value={value ?? ''} onchange={({ currentTarget }) => narrow({ [param]: currentTarget.value })}>
        <option value="">Any</option>
        {#if value && !choices.some((choice) => choice.name === value)}<option {value}>{value}</option>{/if}
        {#each choices as { name: own, selected, cases } (own)}
          <option value={own}>
            {own} ({selected === cases ? '' : `${formatCount(selected)} of `}{formatCount(cases)})
          </option>
        {/each}
      </select>
    </label>
  {/if}
{/snippet}

<div class="row spread">
  <a href={href('results', summary.id)}>← Its report</a>
  <a
    href={href('compare', undefined, {
      result: summary.id,
      a: summary.id,
      b: against,
      examples: alike.some(({ id, isExample }) => isExample && [summary.id, against].includes(id))
        ? 'yes'
        : undefined,
    })}
  >
    {against ? 'Test the difference' : 'Compare it'} →
  </a>
</div>
<PageHeading
  title="Errors"
  about="{titleOf(summary)}: {headline(summary).name} {scoreOf(summary)}. The {against
    ? 'widest gaps'
    : 'worst'} come first."
/>
{#if isProbe(summary)}<ResultFiles resultId={audioId} />{/if}

<section class="card filters" aria-label="Filters">
  {#if others.length > 0 || against}
    <label class="field">
      <span>Against</span>
      <select
        value={against ?? ''}
        onchange={({ currentTarget }) => narrow({ against: currentTarget.value, show: undefined })}
      >
        <option value="">Nothing</option>
        {#each others as other (other.id)}
          <option value={other.id}>
            {nameOf(other)}{other.isExample ? ', example' : ''}: {scoreOf(other)}
          </option>
        {/each}
      </select>
    </label>
  {/if}
  {@render chooser('Class', 'class', label, opening.value?.labels ?? [])}
  {@render chooser('Speaker', 'speaker', speaker, opening.value?.speakers ?? [])}
  <label class="field">
    <span>Search</span>
    <AddressSearch param="q" placeholder="A name, or words" />
  </label>
</section>

<Await task={opening} label="Reading the predictions">
  {#snippet children({ kind, sources })}
    {#if listing.failure}<FailureNotice failure={listing.failure} />
    {:else if listing.value}
      {const { show: shown, counts, rows, pages, page: at } = $derived(listing.value)}
      {const count = $derived(counts.find(([one]) => one === shown)?.[1] ?? 0)}
      {const other = $derived(others.find(({ id }) => id === against))}
      <section class="card stack" aria-label="List" bind:this={top}>
        {#if counts.length > 1}
          <div class="choices" role="radiogroup" aria-label="Show">
            {#each counts as [selection, size] (selection)}
              <label>
                <input
                  type="radio"
                  name="show"
                  checked={selection === shown}
                  onchange={() => narrow({ show: selection })}
                />
                {SELECTIONS[selection]} ({formatCount(size)})
              </label>
            {/each}
          </div>
        {/if}
        <div class="row spread">
          <p class="hint">
            <strong role="status">{plural(count, ...kind.noun)}.</strong>
            {#if other}A is {nameOf(summary)}, and B is {nameOf(other)}.{/if}
            {#if kind.tokens}Under each error is what was given, and ∅ stands for nothing.{/if}
            {#if rows[0]?.own.turns}The reference is pale and above, and what was found is solid and below.{/if}
          </p>
          <button type="button" class="quiet" disabled={count === 0} onclick={() => save(sources)}>
            <Icon name="download" />errors.csv
          </button>
        </div>
        {#if saving.failure}<FailureNotice failure={saving.failure} />{/if}
        {#if rows.length > 0}
          <div class="report">
            <ul class="r-list" aria-label={kind.noun[1]}>
              {#each rows as row, index (index)}
                <ErrorRow {...row} {kind} audioId={isProbe(summary) ? audioId : undefined} />
              {/each}
            </ul>
          </div>
        {:else}
          <p>Nothing here. Choose {counts.length > 1 ? 'another list above, or ' : ''}wider filters.</p>
        {/if}
        <Pager page={at} {pages} onturn={turn} />
      </section>
    {/if}
  {/snippet}
</Await>

<style>
  a {
    font-weight: 550;
    text-decoration: none;
  }
  .filters {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(45%, 12rem), 1fr));
    gap: 0.5rem 1rem;
  }
  .choices {
    grid-template-columns: repeat(auto-fill, minmax(min(45%, 10.5rem), 1fr));
  }
</style>
