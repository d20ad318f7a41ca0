<script lang="ts">
  import { formatCount, plural } from '../../../base/format.ts';
  import { baseName } from '../../../base/files.ts';
  import { audacityLabels, hitsCsv } from '../../../engine/find/hits.ts';
  import { saveFile } from '../../files/save.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import Alignment from './Alignment.svelte';
  import HitRow from './HitRow.svelte';
  import { MOST_HITS, search } from './search.svelte.ts';

  const PAGE = 20;

  const { ranking, searching } = $derived(search);
  const isCurrent = $derived(search.isReady && ranking !== undefined && searching.value === ranking.hits);
  const suggested = $derived(ranking?.threshold ?? 0);
  /** The user's own lasts as long as the ranking that it was set for. */
  let threshold = $state(0);
  let shown = $state(PAGE);
  let chosen = $derived(ranking?.hits[0]);
  $effect.pre(() => {
    if (ranking) [threshold, shown] = [suggested, PAGE];
  });
  const hits = $derived(ranking?.hits.filter(({ score }) => score >= threshold) ?? []);
  const files = $derived(new Set(hits.map(({ file }) => file)).size);

  function showClosest() {
    const last = ranking?.hits.slice(0, 5).at(-1);
    threshold = Math.floor(100 * (last?.score ?? 0)) / 100;
  }

  async function saveLabels() {
    const labels = audacityLabels(hits);
    if (labels.length === 1) return saveFile(baseName(labels[0].path), 'text/plain', labels[0].content);
    const { zipFolder } = await import('../../../tasks/submission/zip.ts');
    saveFile('labels.zip', 'application/zip', new Uint8Array(await zipFolder('labels', labels)));
  }
</script>

{#if searching.failure}
  <FailureNotice failure={searching.failure}>
    <button type="button" onclick={() => search.search()}>Search again</button>
  </FailureNotice>
{:else if searching.state.name === 'working' && (!ranking || searching.state.progress?.secondsLeft)}
  <div class="card">
    <ProgressBar label="Searching" state={searching.state} oncancel={() => searching.cancel()} />
  </div>
{/if}

{#if ranking}
  <section class="card stack" aria-label="Hits" aria-busy={!isCurrent} inert={!isCurrent}>
    <div class="row spread">
      <div>
        <h2 aria-live="polite">
          {#if hits.length === 0}
            No match
          {:else}
            {hits.length === MOST_HITS ? 'The best ' : ''}{plural(hits.length, 'hit')} in {plural(
              files,
              'recording',
            )}
          {/if}
        </h2>
        <p class="hint">
          With {ranking.title}.{ranking.earlier
            ? ` Arrows show the change from ${ranking.earlier.title}.`
            : ''}
        </p>
      </div>
      <div class="row">
        <button
          type="button"
          disabled={hits.length === 0}
          onclick={() => saveFile('hits.csv', 'text/csv', hitsCsv(hits))}
        >
          <Icon name="download" />CSV
        </button>
        <button type="button" disabled={hits.length === 0} onclick={saveLabels}>
          <Icon name="download" />Audacity labels
        </button>
      </div>
    </div>
    <div class="row hint">
      <label class="row">
        Threshold <input type="range" min="0" max="1" step="0.01" bind:value={threshold} />
      </label>
      <span>{threshold.toFixed(2)}{threshold === suggested ? ' (suggested)' : ''}</span>
      {#if threshold !== suggested}
        <button type="button" class="quiet reset" onclick={() => (threshold = suggested)}>
          Back to {suggested.toFixed(2)}
        </button>
      {/if}
    </div>

    {#if ranking.hits.length === 0}
      <Notice><p>Nothing in these recordings could be aligned with the query. Try a shorter one.</p></Notice>
    {:else if hits.length === 0}
      <Notice>
        <p>
          The closest sound scores {ranking.hits[0].score.toFixed(2)}, which is under the threshold. Another
          example of the same words may find what this query missed.
        </p>
        <div class="row"><button type="button" onclick={showClosest}>Show the closest anyway</button></div>
      </Notice>
    {:else}
      {const hit = $derived(chosen && hits.includes(chosen) ? chosen : hits[0])}
      <div class="columns">
        <div class="stack">
          <ol aria-label="Hits, best first">
            {#each hits.slice(0, shown) as one, index (one)}
              <HitRow
                hit={one}
                rank={index + 1}
                earlier={ranking.earlier?.hits}
                isWeak={one.score < suggested}
                isChosen={one === hit}
                onchoose={() => (chosen = one)}
              />
            {/each}
          </ol>
          {#if hits.length > shown}
            <button type="button" onclick={() => (shown *= 3)}>
              Show more of the {formatCount(hits.length)}
            </button>
          {/if}
        </div>
        <Alignment {ranking} {hit} rank={hits.indexOf(hit) + 1} {isCurrent} />
      </div>
    {/if}
  </section>
{/if}

<style>
  [inert] {
    opacity: 0.5;
    transition: opacity 0.15s 0.15s;
  }
  .reset {
    min-height: 0;
    padding-block: 0;
  }
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
    align-items: start;
    gap: 1.5rem;

    @media (width < 48rem) {
      grid-template-columns: minmax(0, 1fr);
    }
  }
  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }
</style>
