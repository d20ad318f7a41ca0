<script lang="ts">
  import { plural } from '../../../base/format.ts';
  import { isWorthRetrying } from '../../bridge/failure.ts';
  import { itemsIn } from '../../sources.ts';
  import { queue } from '../../state/queue.svelte.ts';
  import { href } from '../../state/route.ts';
  import { runner } from '../../state/run.svelte.ts';
  import { setup } from '../../state/setup.svelte.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Lines from '../../widgets/Lines.svelte';
  import LiveWeights from '../../widgets/LiveWeights.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import AddToQueue from './AddToQueue.svelte';
  import QueueNews from './QueueNews.svelte';
  import { aboutTime } from './time.ts';

  const run = $derived(runner.task.state);
  const planned = $derived(setup.lastPlan);
  /** The end of a run is shown only while the same run is set up, from the same drop. */
  const ended = $derived.by(() => {
    const { current } = runner;
    if (!planned || current?.key !== planned.key) return undefined;
    const given = itemsIn(planned.request);
    return itemsIn(current.request).every((item) => given.includes(item)) ? run : undefined;
  });
  const failure = $derived(ended?.name === 'failed' ? ended.failure : undefined);
</script>

{#if runner.busy || setup.plan.state.name !== 'idle'}
  <section class="card stack" aria-label="Run">
    {#if run.name === 'working'}
      <div class="stack tight">
        <ProgressBar label="Starting" state={run} cancelLabel="Pause" oncancel={() => runner.task.cancel()} />
        <p class="hint">{planned ? `${planned.title}. ` : ''}If this tab closes, the run can be resumed.</p>
        {#if run.progress?.head && run.progress.head.layerWeights.length > 1}
          <LiveWeights head={run.progress.head} />
        {/if}
      </div>
    {:else if queue.run.working}
      <p><a href={href('suite')}>The queue</a> is running. Pause it to set up another run.</p>
    {:else if failure?.kind === 'badClips'}
      {const count = $derived(failure.clips.length)}
      <Notice tone="danger">
        <p>
          {plural(count, 'clip')} cannot be used. Mend the files and drop them again, or go on without: the report
          will list what was left out.
        </p>
        <Lines title="Clips and causes" lines={failure.clips.map(({ reason }) => reason).sort()} open />
      </Notice>
      <div class="row end">
        <button type="button" class="primary large" onclick={() => runner.start(true)}>
          Run without {count === 1 ? 'this clip' : `these ${plural(count, 'clip')}`}
        </button>
      </div>
    {:else}
      {const fault = $derived(setup.plan.failure ?? failure)}
      {#if fault}<FailureNotice failure={fault} />{/if}
      <QueueNews />
      <div class="go row">
        <div>
          {#if planned}
            <strong>{planned.title}</strong>
            <p class="hint">
              {planned.plan.task.name}, {aboutTime(planned.plan.seconds.total)}.
              {#if ended?.name === 'done'}<a href={href('results', ended.value)}>Open its report</a>{/if}
            </p>
          {:else if setup.plan.working}
            <p class="hint">Estimating…</p>
          {/if}
        </div>
        {#if setup.plan.failure && isWorthRetrying(setup.plan.failure)}
          <button type="button" class="large" onclick={() => setup.replan()}>Try again</button>
        {:else}
          <AddToQueue />
          <button
            type="button"
            class="primary large"
            disabled={!setup.canRun || queue.adding.working}
            onclick={() => runner.start()}
          >
            <Icon name="play" />{failure && isWorthRetrying(failure) ? 'Resume' : 'Run'}
          </button>
        {/if}
      </div>
    {/if}
  </section>
{/if}

<style>
  section {
    position: sticky;
    bottom: 0.75rem;
    max-height: 70vh;
    padding-block: 0.75rem;
    overflow-y: auto;
    border-color: color-mix(in srgb, var(--accent) 55%, var(--line));
    box-shadow: 0 0.25rem 1.5rem light-dark(#0003, #000a);
  }
  .go {
    justify-content: end;
  }
  .go > div {
    flex: 1 1 16rem;
  }
  .large {
    min-width: min(9rem, 25vw);
  }
</style>
