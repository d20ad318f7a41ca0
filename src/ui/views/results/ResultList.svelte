<script lang="ts">
  import { headline, isProbe, labelOf, titleOf, type Summary } from '../../../engine/summary.ts';
  import { direction, formatInterval, formatScore } from '../../../report/format.ts';
  import { storage } from '../../bridge/workers.ts';
  import { EXAMPLE_CAUTION, EXAMPLES } from '../../examples.ts';
  import { forgetOrigin } from '../../state/origins.ts';
  import { unstoredResults } from '../../state/requests.ts';
  import { currentRoute, href, setParams } from '../../state/route.ts';
  import Await from '../../widgets/Await.svelte';
  import DeleteButton from '../../widgets/DeleteButton.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import Pager from '../../widgets/Pager.svelte';
  import { watchSummaries } from './catalogue.svelte.ts';
  import Importer from './Importer.svelte';

  const PAGE_ROWS = 25;

  const { task: results, refresh } = watchSummaries();
  const pages = $derived(Math.ceil((results.value?.summaries.length ?? 0) / PAGE_ROWS));
  const page = $derived(Math.max(1, Math.min(pages, Math.floor(Number(currentRoute().params.page)) || 1)));

  async function remove(id: string) {
    await storage.call((service) => service.deleteResult(id));
    unstoredResults.delete(id);
    await forgetOrigin(id);
    await refresh();
  }

  const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

  function describe(summary: Summary): string {
    const { preset, seed, width } = isProbe(summary)
      ? summary.recipe
      : { preset: '', seed: undefined, width: 0 };
    return [
      summary.task.name,
      labelOf(summary),
      preset,
      width && `width ${width}`,
      seed !== undefined && `seed ${seed}`,
      when.format(Date.parse(summary.createdAt)),
    ]
      .filter(Boolean)
      .join(' · ');
  }
</script>

<PageHeading title="Results" about="Kept in this browser. Open one to read its report or to download it." />
<Importer onimported={refresh}><a class="button" href={href('compare')}>Compare them</a></Importer>

<Await task={results} label="Reading the results">
  {#snippet children({ summaries, unreadable })}
    {#each unreadable as id (id)}
      <Notice tone="warn">
        <div class="row spread">
          <p>Result {id.slice(0, 8)} is damaged, or from a newer release, and is left out of every list.</p>
          <DeleteButton
            what="result {id.slice(0, 8)}"
            consequence="If a newer release made it, that release could still open it."
            ondelete={() => remove(id)}
          />
        </div>
      </Notice>
    {/each}
    {#if summaries.length > 0}
      <ul class="rows card" aria-label="Your results">
        {#each summaries.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS) as summary (summary.id)}
          {const metric = $derived(headline(summary))}
          <li>
            <div>
              <a href={href('results', summary.id)}>{titleOf(summary)}</a>
              {#if summary.importedFrom}<span class="chip">imported</span>{/if}
              <p class="hint">{describe(summary)}</p>
            </div>
            <div class="score">
              <span class="hint" title={direction(metric)}>{metric.name}</span>
              <strong>{formatScore(metric.value, metric.unit)}</strong>
              {#if metric.interval}<p class="hint">{formatInterval(metric.interval, metric.unit)}</p>{/if}
            </div>
            <DeleteButton
              what="the result of {titleOf(summary)}"
              consequence="The report and any trained head are removed from this browser. Cached features stay."
              ondelete={() => remove(summary.id)}
            />
          </li>
        {/each}
      </ul>
      <Pager {page} {pages} onturn={(next) => setParams({ page: String(next) })} />
    {:else}
      <p class="card">
        No results yet. <a href={href('benchmark')}>Run a benchmark</a>, drop result.json files here, or open
        an example.
      </p>
    {/if}
  {/snippet}
</Await>

<section class="card stack tight" aria-label="Examples">
  <h2>Examples</h2>
  <p class="hint">{EXAMPLE_CAUTION}</p>
  <ul class="rows">
    {#each EXAMPLES as { id, title, credit } (id)}
      <li>
        <div>
          <a href={href('examples', id)}>{title}</a>
          <p class="hint">{credit}</p>
        </div>
      </li>
    {/each}
  </ul>
</section>

<style>
  a:not(.button) {
    font-weight: 600;
    text-decoration: none;
  }
  a:not(.button):hover {
    text-decoration: underline;
  }
  .score {
    font-variant-numeric: tabular-nums;
    line-height: 1.25;
    text-align: right;
  }
  @media (width < 32rem) {
    .score {
      display: flex;
      flex: 1 0 12rem;
      align-items: baseline;
      gap: 0.5rem;
    }
  }
  strong {
    font-size: 1.25rem;
  }
</style>
