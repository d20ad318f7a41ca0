<script lang="ts">
  import { formatBytes } from '../../../base/format.ts';
  import type { Job } from '../../../base/job.ts';
  import { describeExport, describeImport } from '../../../engine/workspace/describe.ts';
  import { bytesOf } from '../../../engine/workspace/groups.ts';
  import type { Kind } from '../../../engine/workspace/kinds.ts';
  import type { Item } from '../../files/items.ts';
  import { saveFile } from '../../files/save.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { askToPersist } from '../../state/persistence.ts';
  import { feedOf } from '../../state/requests.ts';
  import { href } from '../../state/route.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Messages from '../../widgets/Messages.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import { transfer as task, workspace, type Contents } from './contents.svelte.ts';

  let { contents }: { contents: Contents } = $props();

  let caches = $state(false);
  let downloads = $state(false);
  const holdings = $derived([
    ...(contents.browser.value?.holdings ?? []),
    ...(contents.inFolder.value ?? []),
  ]);
  const sizeOf = (...kinds: Kind[]) =>
    formatBytes(bytesOf(holdings.filter(({ kind }) => kinds.includes(kind))));

  async function save(job: Job) {
    const name = `superb-workspace-${new Date().toISOString().slice(0, 10)}.zip`;
    // Where the browser allows, the zip goes straight to its file.
    const file = await window.showSaveFilePicker?.({ suggestedName: name });
    const { zip, ...exported } = await workspace.call(
      (service, link) => service.export({ caches, downloads }, file, link),
      job,
    );
    if (zip) saveFile(name, 'application/zip', zip);
    return { summary: describeExport(exported), hasResults: false, cautions: [], refusals: [] };
  }

  function receive(given: Item[] | Promise<Item[]>) {
    askToPersist();
    void task.follow(async (job) => {
      const items = await given;
      const imported = await contents.change(() =>
        workspace.call((service, link) => service.import(items, feedOf(items), link), job),
      );
      return { ...imported, summary: describeImport(imported), hasResults: imported.results.added > 0 };
    });
  }

  takeDrops(() => ({ title: 'Drop a workspace to import it', receive }));
</script>

<section class="card stack" aria-label="Workspace">
  <div class="stack tight">
    <h2>Back up or move your workspace</h2>
    <p class="hint">
      One zip with every result, head and stress test ({sizeOf('results', 'stress')}), for another browser or
      the command line. Importing adds to what is here, and replaces nothing.
    </p>
  </div>
  {#if task.state.name === 'working'}
    <ProgressBar label="Starting" state={task.state} oncancel={() => task.cancel()} />
  {:else}
    <div class="stack tight">
      <label>
        <input type="checkbox" bind:checked={caches} />
        Add features, search indexes and replies
        <span class="hint">{sizeOf('features', 'indexes', 'audio', 'replies')}</span>
      </label>
      <label>
        <input type="checkbox" bind:checked={downloads} />
        Add downloaded models and tasks <span class="hint">{sizeOf('models', 'tasks')}</span>
      </label>
    </div>
    <div class="row">
      <button type="button" class="primary" onclick={() => task.start(save)}>
        <Icon name="download" />Export workspace
      </button>
      <PickButton label="Import a workspace" onpick={receive}>Import a workspace</PickButton>
    </div>
  {/if}
  {#if task.failure && task.failure.kind !== 'cancelled'}
    <FailureNotice failure={task.failure} />
  {:else if task.value}
    {const { summary, hasResults, cautions, refusals } = $derived(task.value)}
    <Notice>
      <p role="status">
        {summary}
        {#if hasResults}<a href={href('results')}>See the results</a>{/if}
      </p>
    </Notice>
    <Messages tone="warn" lines={cautions} />
    <Messages tone="danger" lines={refusals} />
  {/if}
</section>

<style>
  label {
    width: fit-content;
  }
  label .hint {
    white-space: nowrap;
  }
  input {
    margin: 0 0.25rem 0 0;
  }
  .hint {
    max-width: 46rem;
  }
</style>
