<script lang="ts">
  import { plural } from '../../../base/format.ts';
  import type { Imported } from '../../../engine/compare/import.ts';
  import type { Item } from '../../files/items.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { askToPersist } from '../../state/persistence.ts';
  import { feedOf } from '../../state/requests.ts';
  import { Task } from '../../state/task.svelte.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Messages from '../../widgets/Messages.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import { comparer } from '../compare/worker.ts';
  import type { Snippet } from 'svelte';

  /** `onimported` gets the ids of what the files held. The children go beside the buttons. */
  let { onimported, children }: { onimported: (ids: string[]) => Promise<void>; children?: Snippet } =
    $props();

  const task = new Task<Imported>();

  async function receive(given: Item[] | Promise<Item[]>) {
    askToPersist();
    const outcome = await task.follow(async (job) => {
      const items = await given;
      return comparer.call((service, link) => service.importItems(items, feedOf(items), link), job);
    });
    await onimported(outcome ? [...outcome.added, ...outcome.known] : []);
  }

  takeDrops(() => ({ title: 'Drop result.json files, or their folders', receive }));
</script>

<div class="row spread">
  <div class="row">{@render children?.()}</div>
  <div class="row" role="group" aria-label="Import">
    <PickButton label="Import results" onpick={receive}>Import results</PickButton>
    <PickButton label="Import a folder" folder onpick={receive}>Import a folder</PickButton>
  </div>
</div>

{#if task.state.name === 'working'}
  <div class="card"><ProgressBar label="Importing" state={task.state} oncancel={() => task.cancel()} /></div>
{:else if task.failure}
  <FailureNotice failure={task.failure} />
{:else if task.value}
  {const { added, known, cautions, refusals } = $derived(task.value)}
  {#if added.length + known.length > 0}
    <Notice>
      <p role="status">
        Imported {plural(added.length, 'result')}.
        {#if known.length > 0}{plural(known.length, 'was', 'were')} here already, and left unchanged.{/if}
      </p>
    </Notice>
  {/if}
  <Messages tone="warn" lines={cautions} />
  <Messages tone="danger" lines={refusals} />
{/if}
