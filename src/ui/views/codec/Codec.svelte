<script lang="ts">
  import { untrack } from 'svelte';
  import Overview from '../../../report/codec/Overview.svelte';
  import { codecsDocument } from '../../../report/document.ts';
  import { markupOf, saveFile } from '../../files/save.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { currentRoute, href, setParams } from '../../state/route.ts';
  import Await from '../../widgets/Await.svelte';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import { bench } from './bench.svelte.ts';
  import Folders from './Folders.svelte';
  import Listeners from './Listeners.svelte';

  const { sorting, scores } = bench;
  const { view, params } = $derived(currentRoute());
  const listed = $derived(params.results);
  const scored = $derived(scores.value?.results.map(({ id }) => id).join());
  let listeners: Listeners | undefined = $state();
  let overview: HTMLElement | undefined = $state();

  takeDrops(() => ({
    title: 'Drop original and resynthesised folders',
    receive(items, place) {
      if (place === 'model' || place === 'audio')
        void items.then((given) => listeners?.receive(given, place));
      else if (place !== 'system-model') void bench.add(items);
    },
  }));

  // The address names the results, so that a reload, which loses the folders, still shows them.
  $effect(() => {
    const ids = listed;
    untrack(() => ids && ids !== scored && !scores.working && bench.open(ids.split(',')));
  });
  $effect(() => {
    if (view === 'codec' && scored) setParams({ results: scored });
  });

  const save = () => saveFile('codecs.html', 'text/html', codecsDocument(markupOf(overview)));
</script>

<PageHeading
  title="Codec-SUPERB"
  about="Measure what codecs do to sound, and to the models that listen to it."
/>

<Folders />
<Await task={sorting} label="Looking at the folders" cancellable />

{#if bench.rows.length > 0}<Listeners bind:this={listeners} />{/if}

{#if scores.state.name === 'working'}
  <div class="card">
    <ProgressBar label="Starting" state={scores.state} oncancel={() => scores.cancel()} />
  </div>
{:else if bench.rows.length > 0}
  <div class="row end">
    <p class="hint" role="status">{bench.lacks}</p>
    <button type="button" class="primary" disabled={bench.lacks !== undefined} onclick={() => bench.run()}>
      Run
    </button>
  </div>
{/if}

{#if scores.failure}<FailureNotice failure={scores.failure} />{/if}
{#if scores.value}
  {const { results, stored } = $derived(scores.value)}
  {#if !stored}
    <Notice tone="warn">
      There was no room to store these results, so they last only as long as this page.
    </Notice>
  {/if}
  <div class="stack" bind:this={overview}><Overview {results} /></div>
  <section class="card stack tight" aria-label="Results">
    <div class="row spread">
      <h2>Keep and compare</h2>
      <div class="row">
        {#if stored}<a class="button" href={href('compare', undefined, { result: results[0].id })}>
            Test the differences
          </a>{/if}
        <button type="button" onclick={save}>Download this report</button>
      </div>
    </div>
    {#if stored}
      <ul class="rows">
        {#each results as { id, system, data }, index (index)}
          <li>
            <a href={href('results', id)}>{system.name} on {data.name}</a><span class="hint">
              {system.description}
            </span>
          </li>
        {/each}
      </ul>
    {/if}
  </section>
{/if}
