<script lang="ts">
  import type { Standing } from '../../../engine/suite/standings.ts';
  import { familyTable } from '../../../report/standings/families.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { standingsDocument } from '../../../report/document.ts';
  import Standings from '../../../report/standings/Standings.svelte';
  import { storage } from '../../bridge/workers.ts';
  import { markupOf, saveFile } from '../../files/save.ts';
  import { queue } from '../../state/queue.svelte.ts';
  import { href } from '../../state/route.ts';
  import { runner } from '../../state/run.svelte.ts';
  import { Task } from '../../state/task.svelte.ts';
  import Await from '../../widgets/Await.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import Queue from './Queue.svelte';
  import Submission from './Submission.svelte';

  const table = new Task<Standing[]>();
  const refresh = () => table.refresh(() => storage.call((service) => service.standings()));
  const finished = $derived([runner.task.value, ...queue.jobs.map(({ resultId }) => resultId)].join(''));
  // At first, and again whenever a run ends.
  $effect(() => {
    void finished;
    void refresh();
  });

  let shown: HTMLElement | undefined = $state();

  /** Links to reports lead nowhere outside the app. */
  function save() {
    const copy = shown?.cloneNode(true) as HTMLElement;
    for (const link of copy.querySelectorAll('a[href^="#/"]')) link.replaceWith(...link.childNodes);
    saveFile('standings.html', 'text/html', standingsDocument(markupOf(copy)));
  }

  takeDrops(() =>
    queue.missing.length > 0
      ? { title: 'Drop the files that the queue needs', receive: async (items) => queue.give(await items) }
      : undefined,
  );
</script>

<svelte:window onfocus={refresh} />

<PageHeading
  title="Suite"
  about="Queue models and tasks, leave them to run, and see where they stand among published results."
/>
<Queue />

<Await task={table} label="Reading the results">
  {#snippet children(standings)}
    <div bind:this={shown}><Standings {standings} hrefOf={({ id }) => href('results', id)} /></div>
    {#if standings.length > 0}
      {const submitted = $derived(familyTable(standings, 'SUPERB').standings)}
      <section class="card stack tight" aria-label="Downloads">
        <div class="row spread">
          <h2>Downloads</h2>
          <button type="button" onclick={save}><Icon name="download" />standings.html</button>
        </div>
        {#if submitted.length > 0}
          <p class="hint">
            A model's predict.zip holds its test predictions as the SUPERB leaderboard takes them.
          </p>
          <ul class="rows">
            {#each submitted as standing (standing.key)}<Submission {standing} />{/each}
          </ul>
        {/if}
      </section>
    {/if}
  {/snippet}
</Await>
