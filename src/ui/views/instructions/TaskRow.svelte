<script lang="ts">
  import { plural } from '../../../base/format.ts';
  import type { TaskCheck } from '../../../datasets/instructions/check.ts';
  import { TASK_METRIC_IDS, TASK_METRICS } from '../../../tasks/dynamic/metrics.ts';
  import { feedOf } from '../../state/requests.ts';
  import { Task } from '../../state/task.svelte.ts';
  import Await from '../../widgets/Await.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notes from '../../widgets/Notes.svelte';
  import { bench, type Entry } from './bench.svelte.ts';
  import Findings from './Findings.svelte';
  import { instructions } from './worker.ts';

  let { task }: { task: Entry } = $props();

  const { name, rows, wordings, clips, example } = $derived(task);
  const checking = new Task<TaskCheck>();
  $effect(() => () => checking.reset());

  function check() {
    const feed = feedOf(task.source.items);
    void checking.start((job) =>
      instructions.call((service, link) => service.check(task, task.metric, feed, link), job),
    );
  }
</script>

<li>
  <div>
    <strong>{name}</strong>
    <p class="hint">
      {plural(rows, 'row')} · {plural(wordings, 'instruction')} ·
      {clips > 0 ? `${plural(clips, 'clip')} a row` : 'no audio'}
    </p>
  </div>
  <div class="row">
    <select
      aria-label="Metric of {name}"
      bind:value={() => task.metric, (metric) => bench.change(name, { metric })}
    >
      {#each TASK_METRIC_IDS as id (id)}<option value={id}>{TASK_METRICS[id].name}</option>{/each}
    </select>
    <label class="row hint" title="The system was trained on this task">
      <input
        type="checkbox"
        aria-label="Seen in training: {name}"
        bind:checked={() => task.seen, (seen) => bench.change(name, { seen })}
      />Seen
    </label>
    <button
      type="button"
      class="quiet"
      aria-label="Remove {name}"
      title="Remove"
      onclick={() => bench.remove(name)}
    >
      <Icon name="trash" size={18} />
    </button>
  </div>
  <div class="stack tight more">
    <Notes notes={task.notes} />
    <details>
      <summary>Example and check</summary>
      <div class="stack">
        <p>{example.instruction} <span class="chip">{example.label}</span></p>
        <div class="row">
          <button type="button" disabled={checking.working} onclick={check}>
            Check by the official rules
          </button>
          <span class="hint">{task.origin}</span>
        </div>
        <Await task={checking} label="Checking" cancellable>
          {#snippet children(check)}<Findings {check} />{/snippet}
        </Await>
      </div>
    </details>
  </div>
</li>

<style>
  select {
    width: auto;
  }
  .more {
    flex: 1 1 100%;
    margin-top: -0.375rem;
  }
  details > div {
    margin-top: 0.5rem;
  }
</style>
