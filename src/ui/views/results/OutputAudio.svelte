<script lang="ts">
  import { onMount } from 'svelte';
  import { WHY_NO_PESQ } from '../../../datasets/outputs/pesq.ts';
  import type { Result } from '../../../engine/result.ts';
  import type { Provenance } from '../../../engine/summary.ts';
  import { takesPesq } from '../../../engine/sounds/pesq.ts';
  import { formatScore } from '../../../report/format.ts';
  import type { Item } from '../../files/items.ts';
  import { saveFile } from '../../files/save.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { feedOf } from '../../state/requests.ts';
  import { Task } from '../../state/task.svelte.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import { comparer } from '../compare/worker.ts';

  /** `onchange` follows a change to the stored result. */
  let { result, onchange }: { result: Result & Provenance; onchange: () => Promise<unknown> } = $props();

  const task = new Task<void>();
  /** A workspace brings the audio, and a result.json does not. */
  const stored = new Task<boolean>();
  onMount(() => {
    const first = { id: result.id, predictions: result.predictions.slice(0, 1) };
    if (result.importedFrom)
      void stored.start(() => comparer.call((service) => service.hasOutputAudio(first)));
  });
  const isElsewhere = $derived(result.importedFrom !== undefined && !stored.value);
  const wantsPesq = $derived(takesPesq(result));

  const save = () =>
    task.start(async (job) => {
      const zip = await comparer.call((service, link) => service.outputAudio(result.id, link), job);
      saveFile(`${result.task.id}-audio.zip`, 'application/zip', zip);
    });

  const receive = (given: Item[] | Promise<Item[]>) =>
    task.follow(async (job) => {
      const items = await given;
      await comparer.call((service, link) => service.addPesq(result.id, items, feedOf(items), link), job);
      await onchange();
    });

  takeDrops(() => (wantsPesq ? { title: 'Drop a file of PESQ values', receive } : undefined));
</script>

<section class="card stack" aria-label="Output audio">
  <div class="row spread">
    <p>
      {#if isElsewhere}The output audio is where this result was measured.
      {:else}Every test clip’s output is kept, with its reference.{/if}
      <span role="status">
        {#if 'pesq' in result.metrics}PESQ is {formatScore(result.metrics.pesq.value)}.{/if}
      </span>
    </p>
    <div class="row">
      {#if !isElsewhere}
        <button type="button" disabled={task.working} onclick={save}>
          <Icon name="download" />Output audio (ZIP)
        </button>
      {/if}
      {#if wantsPesq}<PickButton label="Add PESQ values" onpick={receive}>Add PESQ values</PickButton>{/if}
    </div>
  </div>
  {#if wantsPesq && !('pesq' in result.metrics)}
    <p class="hint">
      {WHY_NO_PESQ} Score each file in <code>output</code> against its namesake in <code>reference</code>, and
      drop a file with lines such as <code>{result.predictions.at(0)?.predicted[0]} 2.73</code> on this page.
    </p>
  {/if}
  {#if task.state.name === 'working'}
    <ProgressBar label="Working" state={task.state} oncancel={() => task.cancel()} />
  {:else if task.failure}
    <FailureNotice failure={task.failure} />
  {/if}
</section>

<style>
  @media print {
    section {
      display: none;
    }
  }
</style>
