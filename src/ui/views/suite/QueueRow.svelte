<script lang="ts">
  import { queue, type QueuedJob } from '../../state/queue.svelte.ts';
  import { href } from '../../state/route.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import { aboutTime } from '../benchmark/time.ts';

  let { job }: { job: QueuedJob } = $props();

  const { title, taskName, request, seconds, resultId, failure } = $derived(job);
  const { state } = $derived(queue.run);
  const running = $derived(queue.current?.key === job.key);
  const status = $derived(running ? 'Running' : resultId ? 'Done' : failure ? 'Failed' : 'Waiting');
</script>

<li>
  <div>
    <strong>
      {#if resultId}<a href={href('results', resultId)}>{title}</a>{:else}{title}{/if}
    </strong>
    <p class="hint">
      {taskName} · {request.settings.preset}{status === 'Waiting' ? ` · ${aboutTime(seconds.total)}` : ''}
    </p>
  </div>
  <span class={['chip', status]}>{status}</span>
  <button
    type="button"
    class="quiet"
    aria-label="Remove {title} from the queue"
    title="Remove"
    disabled={running}
    onclick={() => queue.remove(job)}
  >
    <Icon name="trash" size={18} />
  </button>
  {#if running && state.name === 'working'}
    <ProgressBar label="Starting" {state} />
  {:else if failure}
    <div class="wide">
      <FailureNotice {failure}>
        <button type="button" onclick={() => queue.retry(job)}>
          Queue again{failure.kind === 'badClips' ? ' without these clips' : ''}
        </button>
      </FailureNotice>
    </div>
  {/if}
</li>

<style>
  li > div:first-child {
    flex-basis: 8rem;
  }

  .wide {
    width: 100%;
  }
  .Running,
  .Done {
    background: var(--accent-soft);
    color: var(--accent);
  }
  .Failed {
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
