<script lang="ts">
  import { listSome } from '../../../base/format.ts';
  import type { Item } from '../../files/items.ts';
  import { isWaiting, queue } from '../../state/queue.svelte.ts';
  import { href } from '../../state/route.ts';
  import { runner } from '../../state/run.svelte.ts';
  import { setup } from '../../state/setup.svelte.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Pickers from '../../widgets/Pickers.svelte';
  import { aboutTime } from '../benchmark/time.ts';
  import QueueRow from './QueueRow.svelte';

  const { jobs, missing } = $derived(queue);
  const waiting = $derived(jobs.filter(isWaiting));
  const done = $derived(jobs.filter(({ resultId }) => resultId));
  const failed = $derived(jobs.length - waiting.length - done.length);
  const status = $derived(
    [
      `${done.length} of ${jobs.length} done`,
      failed > 0 && `${failed} failed`,
      waiting.length > 0 && `${aboutTime(queue.secondsLeft)} left`,
    ]
      .filter(Boolean)
      .join(' · '),
  );
  const needed = $derived(listSome([...new Set(missing.map(({ name }) => name))], 12));
  const onpick = (items: Item[]) => queue.give(items);

  async function runAll() {
    await queue.runAll();
    // More is cached now, so the estimate has changed.
    await setup.replan();
  }
</script>

<section class="card stack" aria-label="Queue">
  <div class="row">
    <h2>Queue</h2>
    {#if jobs.length > 0}<p class="hint">{status}</p>{/if}
    {#if done.length > 0}
      <button type="button" class="quiet" onclick={() => queue.remove(...done)}>Clear finished</button>
    {/if}
    {#if queue.run.working}
      <button type="button" onclick={() => queue.run.cancel()}>Pause</button>
    {:else if waiting.length > 0}
      <button type="button" class="primary" disabled={runner.busy || queue.adding.working} onclick={runAll}>
        <Icon name="play" />Run all
      </button>
    {/if}
  </div>
  {#if queue.run.failure}<FailureNotice failure={queue.run.failure} />{/if}
  {#if needed && !queue.run.working}
    <Notice>
      <div class="row">
        <p class="needed">
          {missing.every(({ handle }) => handle)
            ? 'The browser may ask before it reads these again, unless you drop them here'
            : 'Drop or choose these again before you run the queue'}: {needed}.
        </p>
        <Pickers what="for the queue" {onpick} />
      </div>
    </Notice>
  {/if}
  {#if jobs.length > 0}
    <ul class="rows">
      {#each jobs as job (job.key)}<QueueRow {job} />{/each}
    </ul>
  {:else}
    <span class="hint">
      Nothing is queued. <a href={href('benchmark')}>Set up a benchmark</a>, and add it to the queue.
    </span>
  {/if}
</section>

<style>
  p {
    flex: 1 1 10rem;
  }
  .needed {
    flex-basis: 18rem;
  }

  ul {
    margin-block: -0.75rem;
  }
</style>
